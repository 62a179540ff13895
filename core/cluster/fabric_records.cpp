#include "core/cluster/fabric_records.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline {

bool FabricListing::isSound() const {
    const auto exists = [&](const Port& port) { return port.device < devices.size(); };
    return std::ranges::all_of(
               links,
               [&](const Link& link) { return exists(link.port) && (!link.peer || exists(*link.peer)); }) &&
           std::ranges::all_of(counted, exists) && std::ranges::all_of(counts, exists, &Count::port) &&
           std::ranges::all_of(notes, exists, &Note::port);
}

std::string_view nameOf(FabricListing::Tool tool) {
    static constexpr auto names =
        std::to_array<std::string_view>({"ibnetdiscover", "iblinkinfo", "ibdiagnet", "ibqueryerrors",
                                         "an exporter", "ibstat", "sysfs", "mlxlink", "perfquery"});
    return names.at(indexOf(tool));
}

std::string idOfDevice(Subject::Kind kind, std::uint64_t guid) {
    const char other = kind == Subject::Kind::router ? 'R' : 'H';
    return fmt::format("{}-{:016x}", kind == Subject::Kind::networkSwitch ? 'S' : other, guid);
}

} // namespace faultline
