#pragma once

#include "core/features/outliers/grade.h"
#include "core/findings/observed.h"

namespace faultline::outliers {

using findings::Context;
using findings::Observed;

/// A node's passes are given only if it failed the same test, or awaits a pass.
void observeGrades(const Context& context, const Result& grades, const findings::TestQuery& query,
                   Observed& out);

} // namespace faultline::outliers
