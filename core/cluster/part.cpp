#include "core/cluster/part.h"

#include "core/base/text.h"

#include <algorithm>

namespace faultline {

std::string labelOf(std::span<const Part> parts) {
    if (parts.size() > 3) {
        return counted(parts.size(), parts[0].kind == Part::Kind::gpu ? "GPU" : "port");
    }
    std::vector<std::string> labels;
    std::ranges::transform(parts, std::back_inserter(labels), &Part::label);
    return join(labels, ", ");
}

} // namespace faultline
