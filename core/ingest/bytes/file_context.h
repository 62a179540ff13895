#pragma once

#include "core/base/time.h"

namespace faultline::ingest {

/// What the bundle, bug report or capture that holds a file says about it.
struct FileContext {
    /// The node on which it was gathered.
    std::string host;
    /// The time zone of its times, as a name or an offset.
    std::string zone;
    /// When it was gathered.
    std::optional<Time> time;
    /// These three mean the same as in ReadOptions.
    std::optional<Time> boot;
    bool onlyHost = false;
    bool isExcerpt = false;
    /// It was collected in bulk, so it is dropped without a warning unless it is a known tool's output.
    bool mayBeAnything = false;

    /// A copy whose missing fields come from the enclosing bundle's context.
    FileContext within(const FileContext& outer) const {
        auto whole = *this;
        whole.host = host.empty() ? outer.host : host;
        whole.zone = zone.empty() ? outer.zone : zone;
        whole.time = time ? time : outer.time;
        return whole;
    }
};

} // namespace faultline::ingest
