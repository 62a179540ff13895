#pragma once

#include "core/features/outliers/grade.h"
#include "core/present/control.h"

namespace faultline::outliers {

/// The lines that the user can move for this test, with ranges that suit its values.
std::vector<Control> controlsOf(const Grading& test);

/// The value that the setting `key` takes when its line is dragged to `position` on the value axis.
double settingAt(const Grading& test, std::string_view key, double position);

} // namespace faultline::outliers
