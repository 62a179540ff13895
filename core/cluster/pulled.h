#pragma once

#include "core/base/period.h"
#include "core/base/value.h"
#include "core/cluster/signature.h"

#include <array>

namespace faultline {

enum class Engine : std::uint8_t { prometheus, loki, clickhouse };
inline constexpr std::array allEngines = {Engine::prometheus, Engine::loki, Engine::clickhouse};

Term termOf(Engine engine);
std::optional<Engine> engineNamed(std::string_view key);

/// Some nodes, by name, during some time.
struct Slice {
    Period span;
    /// Sorted. Empty for all nodes but those in `except`.
    std::vector<std::string> nodes = {};
    std::vector<std::string> except = {};

    bool operator==(const Slice&) const = default;
};

/// What a server was asked for, for a source that is its answer.
struct Pulled {
    Engine engine = Engine::prometheus;
    /// It holds no user name, password or token.
    std::string address;
    /// A metric, an expression or a table, before it was narrowed to the slice.
    std::string query;
    /// Zero for a log.
    Duration step = {};
    /// Lines that state a lower severity were left out.
    Severity severity = Severity::debug;
    Slice slice = {};
    /// How many samples or lines came.
    std::uint64_t items = 0;
    /// Why the answer may lack some; empty if it is whole.
    std::vector<std::string> shortfalls = {};

    /// Whether the two differ only in their slice and in what came.
    bool asksSameAs(const Pulled& other) const;
    /// The source's path: the address, the query and the slice. Pulls that differ in any of them get
    /// different paths.
    std::string path() const;
};

Value toValue(const Pulled& pulled);
/// Absent for null, or for an engine that this release does not know.
std::optional<Pulled> pulledFrom(const Value& value);

} // namespace faultline
