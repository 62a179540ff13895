#include "views/workspace/view_state.h"

#include "core/cluster/selection_record.h"

#include <algorithm>

namespace faultline::views {
namespace {

constexpr std::array<std::string_view, 4> kindNames = {"", "node", "group", "run"};

} // namespace

Focus Focus::on(Ref ref, const Snapshot& snapshot) {
    const auto& topology = snapshot.topology();
    // A plot may outlive its snapshot by a moment.
    const std::array counts = {std::size_t{0}, snapshot.nodeCount(), topology.groups().size(),
                               snapshot.records().ncclRuns.size()};
    if (ref.id >= counts.at(indexOf(ref.kind))) {
        return {};
    }
    return {ref.kind,
            ref.kind == Ref::Kind::group ? topology.levels()[topology.group(idAt<GroupId>(ref.id)).level]
                                         : "",
            snapshot.name(ref)};
}

Ref Focus::in(const Snapshot& snapshot) const {
    if (const auto node = kind == Ref::Kind::node ? snapshot.findNode(name) : std::nullopt) {
        return *node;
    }
    if (const auto group = kind == Ref::Kind::group ? snapshot.topology().find(level, name) : std::nullopt) {
        return *group;
    }
    const auto& runs = snapshot.records().ncclRuns;
    for (std::size_t run = 0; kind == Ref::Kind::run && run < runs.size(); ++run) {
        if (name.starts_with(snapshot.source(runs[run].evidence.source).path) &&
            snapshot.name(idAt<RunId>(run)) == name) {
            return idAt<RunId>(run);
        }
    }
    return {};
}

std::vector<std::string> hostsOf(Ref ref, const Snapshot& snapshot) {
    return Focus::on(ref, snapshot).kind == Ref::Kind::none ? std::vector<std::string>()
                                                            : snapshot.hostsOf(ref);
}

Value selectionToValue(const ViewState& state) {
    auto record = selectionRecord(state.scope, state.lines);
    record.emplace_back("focus", Value::Record{{"kind", kindNames.at(indexOf(state.focus.kind))},
                                               {"level", state.focus.level},
                                               {"name", state.focus.name}});
    record.emplace_back("as_of", state.asOf);
    return record;
}

void selectionFromValue(const Value& value, ViewState& state) {
    state.scope = scopeIn(value);
    state.lines = lineFilterIn(value);
    state.asOf = parseTime(value["as_of"].text());
    const auto& focus = value["focus"];
    const auto* kind = std::ranges::find(kindNames, focus["kind"].text());
    state.focus = {kind == kindNames.end() ? Ref::Kind::none : idAt<Ref::Kind>(kind - kindNames.begin()),
                   focus["level"].text(), focus["name"].text()};
}

} // namespace faultline::views
