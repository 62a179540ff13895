#pragma once

#include "core/base/value.h"
#include "core/cluster/scope.h"

// A selection in the form that a case stores.
namespace faultline {

Value::Record selectionRecord(const Scope& scope, const LineFilter& filter);
Scope scopeIn(const Value& record);
LineFilter lineFilterIn(const Value& record);

} // namespace faultline
