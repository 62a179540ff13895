#include "app/cli/inputs.h"
#include "app/cli/output.h"
#include "app/cli/verbs.h"
#include "core/base/error.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/parts/feature.h"
#include "core/features/parts/present/describe.h"

namespace faultline::cli {

int runParts(Call& call) {
    std::string serial;
    call.option("--serial", serial, "ID",
                "Only the card with this serial, UUID or GUID, with its whole life");
    Output output(call);
    Gate gate(call);
    Inputs inputs(call);
    call.parse();

    const auto opened = inputs.open();
    const auto& scope = opened.request.scope;
    const auto found = parts::partsFor(opened.request);
    if (found->inventory->unknownGpus == 0 && found->drift->all.empty() && found->slowdowns->empty() &&
        parts::shownOf(*found, {}).empty()) {
        fail("{}: it gives no serial or version of a node's GPUs or adapters. Add the output of nvidia-smi "
             "-q or ibstat, "
             "with --host if it names no node",
             opened.title);
    }
    const auto shown = filtered(parts::shownOf(*found, scope), [&](parts::CardAt each) {
        return serial.empty() || equalsIgnoringCase(each.card().serial, serial) ||
               equalsIgnoringCase(each.card().uuid, serial);
    });
    if (!serial.empty() && shown.empty()) {
        fail("{}: it shows no card {}", opened.title, serial);
    }
    const auto work = parts::workOf(*found, scope);
    constexpr std::size_t mostListed = 200;
    output.print(
        {[&] {
             if (!serial.empty()) {
                 return mapped(shown, [&](parts::CardAt each) { return parts::describeCard(*found, each); });
             }
             auto sections = parts::describe(found, scope, mostListed);
             if (!work.empty()) {
                 sections[0].blocks.emplace_back(workTable(work, found->snapshot()).cutTo(mostListed));
             }
             return sections;
         },
         [&] { return parts::toValue(found, shown, scope); },
         [&] { return parts::cardTable(found, shown); }});
    const bool differs =
        std::ranges::any_of(found->drift->all, [](const auto& each) { return !each.others().empty(); });
    return gate.status(std::ranges::count(work, NodeAction::drain, &WorkItem::action) > 0,
                       !work.empty() || differs);
}

} // namespace faultline::cli
