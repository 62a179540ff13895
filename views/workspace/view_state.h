#pragma once

#include "core/cluster/scope.h"
#include "core/cluster/settings.h"
#include "core/cluster/snapshot.h"

namespace faultline::views {

/// The part of the selection that only highlights. It holds names, so it outlives any snapshot.
struct Focus {
    Ref::Kind kind = Ref::Kind::none;
    /// For a group.
    std::string level;
    std::string name;
    /// Those that were pointed at, each by its node and its start. They are not kept in the case.
    std::vector<std::pair<std::string, Time>> outages = {};

    bool operator==(const Focus&) const = default;

    static Focus on(Ref ref, const Snapshot& snapshot);
    /// None if the snapshot has no such thing.
    Ref in(const Snapshot& snapshot) const;
};

/// As Snapshot::hostsOf(), and none for a row or a mark that has outlived its snapshot.
std::vector<std::string> hostsOf(Ref ref, const Snapshot& snapshot);

/// All that the user can undo.
struct ViewState {
    Settings settings;
    Scope scope;
    Focus focus;
    LineFilter lines;
    /// Verdicts leave out the evidence after this. No zoom or brush sets it.
    std::optional<Time> asOf;

    bool operator==(const ViewState&) const = default;
};

/// All but the settings, to keep in the case.
Value selectionToValue(const ViewState& state);
void selectionFromValue(const Value& value, ViewState& state);

} // namespace faultline::views
