#include "core/features/work_list.h"

#include "core/base/ranges.h"
#include "core/base/text.h"

namespace faultline {
namespace {

/// Where no source gives racks, the leaf switches stand in for them. Nobody can walk to those.
std::string rackOfWork(const WorkItem& item, const Snapshot& snapshot) {
    const auto& topology = snapshot.topology();
    const auto rack = item.node == noNode ? std::nullopt : topology.rackOf(item.node);
    return rack && !topology.levels()[*topology.rackLevel()].starts_with("switch") ? topology.shortName(*rack)
                                                                                   : "";
}

} // namespace

void sortWork(std::vector<WorkItem>& items, const Snapshot& snapshot) {
    std::ranges::stable_sort(items, naturalLess, [&](const WorkItem& item) {
        return std::to_string(indexOf(item.action)) + " " + rackOfWork(item, snapshot) + " " +
               item.place.text();
    });
}

Table workTable(std::span<const WorkItem> items, const Snapshot& snapshot) {
    auto table = tableOf("Work list",
                         {{"action", "Action"},
                          {"rack", "Rack"},
                          {"place", "Node or switch"},
                          {"port", "Slot or port"},
                          {"serial", "Serial"},
                          {"problem", "Problem"},
                          {"to_do", "To do"}},
                         mapped(items, [&](const WorkItem& item) {
                             return Value::List{termOf(item.action),
                                                textOrNull(rackOfWork(item, snapshot)),
                                                item.place,
                                                item.port.empty() ? Value() : Value(item.port),
                                                textOrNull(item.serial),
                                                item.problem,
                                                item.advice};
                         }));
    table.columns.back().look = Column::Look::stretched;
    for (auto& column : table.columns) {
        const bool isEmpty =
            indexesWhere(table.rows, [&](std::size_t row) { return !column.cell(row).isNull(); }).empty();
        column.audience = isEmpty && table.rows > 0 ? Audience::programs : column.audience;
    }
    table.ref = [nodes = mapped(items, &WorkItem::node)](std::size_t row) {
        return nodes[row] == noNode ? Ref() : Ref(nodes[row]);
    };
    return table;
}

} // namespace faultline
