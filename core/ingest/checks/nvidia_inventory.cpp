#include "core/ingest/checks/nvidia_inventory.h"

#include "core/base/number.h"
#include "core/ingest/checks/gpu_listing.h"

#include <algorithm>

namespace faultline::ingest {

std::optional<NvidiaInventory::Field> NvidiaInventory::fieldOf(std::string_view heading) {
    using enum Field;
    static const std::map<std::string_view, Field> fields = {{"index", index},
                                                             {"pci.bus_id", bus},
                                                             {"gpu_bus_id", bus},
                                                             {"name", model},
                                                             {"gpu_name", model},
                                                             {"power.limit [W]", powerLimit},
                                                             {"serial", serial},
                                                             {"gpu_serial", serial},
                                                             {"uuid", uuid},
                                                             {"gpu_uuid", uuid},
                                                             {"driver_version", driver},
                                                             {"vbios_version", vbios},
                                                             {"ecc.mode.current", eccMode},
                                                             {"mig.mode.current", migMode}};
    const auto found = fields.find(heading);
    return found == fields.end() ? std::nullopt : std::optional(found->second);
}

NvidiaInventory::NvidiaInventory(std::span<const std::string> header) {
    for (std::size_t column = 0; column < header.size(); ++column) {
        if (const auto field = fieldOf(header[column])) {
            columns_.at(indexOf(*field)) = column;
        }
    }
}

bool NvidiaInventory::isColumn(std::string_view heading) {
    return fieldOf(heading).has_value();
}

bool NvidiaInventory::identifiesOrSetsUp() const {
    return std::any_of(columns_.begin() + indexOf(Field::powerLimit), columns_.end(),
                       [](const auto& column) { return column.has_value(); });
}

void NvidiaInventory::add(Parse& file, NodeId node, std::span<const std::string> cells, LineNumber line,
                          std::optional<Time> seen) const {
    // What a GPU cannot tell is "[N/A]", "[Not Supported]" or the like.
    const auto cell = [&](Field field) {
        const auto column = columns_.at(indexOf(field));
        return !column || cells[*column].starts_with('[') || cells[*column] == "N/A" ? std::string()
                                                                                     : cells[*column];
    };
    const auto id = [&](Field field) { return tellsGpusApart(cell(field)) ? cell(field) : ""; };
    describeGpu(file, node,
                {.line = line,
                 .index = parseInteger(cell(Field::index)),
                 .bus = cell(Field::bus),
                 .model = cell(Field::model),
                 .vbios = cell(Field::vbios),
                 .serial = id(Field::serial),
                 .uuid = id(Field::uuid),
                 .powerLimit = powerLimitIn(cell(Field::powerLimit)),
                 .eccMode = cell(Field::eccMode),
                 .migMode = cell(Field::migMode)},
                cell(Field::driver), seen);
}

} // namespace faultline::ingest
