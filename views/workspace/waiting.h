#pragma once

#include "core/base/progress.h"

#include <QString>

#include <functional>

namespace faultline::views {

/// Does work off the GUI thread that the window cannot go on without, and returns or throws as it does.
/// If it takes more than a moment, a dialog shows its progress and can cancel it.
void waitFor(const QString& label, const std::function<void(Progress&)>& work);

} // namespace faultline::views
