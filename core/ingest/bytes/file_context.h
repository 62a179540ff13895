#pragma once

#include "core/base/time.h"

namespace faultline::ingest {

/// What the bundle, report or capture around a file says of it.
struct FileContext {
    /// The node on which it was gathered.
    std::string host;
    /// That of its times, as a name or an offset.
    std::string zone;
    /// When it was gathered.
    std::optional<Time> time;
    /// As in ReadOptions.
    std::optional<Time> boot;
    bool onlyHost = false;
    bool isExcerpt = false;
    /// It was swept up with many others, and is left out in silence unless a tool's reader takes it.
    bool mayBeAnything = false;

    /// With what it lacks taken from the bundle that holds its report.
    FileContext within(const FileContext& outer) const {
        auto whole = *this;
        whole.host = host.empty() ? outer.host : host;
        whole.zone = zone.empty() ? outer.zone : zone;
        whole.time = time ? time : outer.time;
        return whole;
    }
};

} // namespace faultline::ingest
