#pragma once

#include "core/cluster/pulled.h"
#include "core/cluster/source.h"

#include <algorithm>

namespace faultline::pull {

inline constexpr std::string_view usualTokenVariable = "FAULTLINE_TOKEN";

/// How to reach a server. It says where the token is, and never holds it.
struct Connection {
    Engine engine = Engine::prometheus;
    std::string url;
    /// With neither, the token is that of usualTokenVariable, if that is set.
    std::string tokenVariable = {};
    std::string tokenFile = {};
    /// The token is then this user's password.
    std::string user = {};
    /// The X-Scope-OrgID of Loki, Mimir and Cortex.
    std::string tenant = {};
    /// Certificates to trust in place of the system's.
    std::string caFile = {};
    /// How long the server may stay silent.
    std::chrono::seconds timeout{60};
};

/// What the user asks of a server.
struct Wanted {
    Connection connection;
    Period span;
    /// Empty for all.
    std::vector<std::string> nodes = {};
    /// With none, the server is asked what it holds.
    std::vector<std::string> queries = {};
    /// Only for metrics.
    Duration step = std::chrono::minutes(1);
    /// Only for logs.
    Severity severity = Severity::debug;
    /// Only for ClickHouse.
    std::string table = {};
    /// The column or label of each role, where its name is not a usual one.
    std::vector<Assignment> map = {};

    /// Empty unless `map` has the role.
    std::string mapped(std::string_view role) const {
        const auto found = std::ranges::find(map, role, &Assignment::role);
        return found == map.end() ? "" : found->column;
    }
};

} // namespace faultline::pull
