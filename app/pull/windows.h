#pragma once

#include "app/pull/feed.h"

namespace faultline::pull {

/// A stretch of time to ask for in one go.
struct Window {
    Period span;
    /// What the server counted in just this stretch, if it did.
    std::optional<std::uint64_t> counted = {};
    /// Its share of the progress.
    std::uint64_t weight = 1;
};

/// A round width that gives the span about a hundred bins. It is a multiple of `step`, unless that is zero.
Duration binWidthFor(Period span, Duration step);

/// Covers `span` with as few windows as the limits allow. `bins` is absent if the server would not count.
std::vector<Window> windowsOf(Period span, const std::optional<std::map<Time, double>>& bins, Duration width,
                              Feed::Limits limits);

} // namespace faultline::pull
