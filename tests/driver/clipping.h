#pragma once

#include <string>
#include <vector>

class QWidget;

namespace faultline::testing {

/// A few words on each thing in the window that is cut off: a label or a button too small for its text, a
/// control outside its parent, or a page that must be scrolled. With `mayScrollDown`, a page may be too high.
std::vector<std::string> clippedIn(const QWidget& window, bool mayScrollDown = false);

} // namespace faultline::testing
