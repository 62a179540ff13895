#pragma once

#include "core/cluster/ids.h"

#include <string>

namespace faultline {

/// A source line, quoted with its place.
struct Quote {
    Evidence evidence;
    std::string path;
    std::string text;
};

} // namespace faultline
