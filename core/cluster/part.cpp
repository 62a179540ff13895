#include "core/cluster/part.h"

#include "core/base/ranges.h"
#include "core/base/text.h"

#include <algorithm>

namespace faultline {

std::string labelOf(std::span<const Part> parts) {
    if (parts.size() > 3) {
        return counted(parts.size(), parts[0].kind == Part::Kind::gpu ? "GPU" : "port");
    }
    const auto labels = mapped<std::string>(parts, &Part::label);
    return join(labels, ", ");
}

} // namespace faultline
