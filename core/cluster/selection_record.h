#pragma once

#include "core/cluster/scope.h"
#include "core/base/value.h"

// A selection as a case keeps it.
namespace faultline {

Value::Record selectionRecord(const Scope& scope, const LineFilter& filter);
Scope scopeIn(const Value& record);
LineFilter lineFilterIn(const Value& record);

} // namespace faultline
