#include "core/base/version.h"

namespace faultline {

std::string_view version() {
    return FAULTLINE_VERSION;
}

} // namespace faultline
