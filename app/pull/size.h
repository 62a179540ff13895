#pragma once

#include "core/cluster/pulled.h"
#include "core/present/figure.h"
#include "core/present/table.h"

#include <map>

namespace faultline::pull {

/// How much a pull would bring, as the server counts it. What the case already holds is not counted.
struct Size {
    Engine engine = Engine::prometheus;
    Period span;
    Duration width;
    /// By the start of each bin.
    std::map<Time, double> bins = {};
    /// How many metrics or queries were asked.
    std::size_t queries = 0;
    /// The server's reason, if it would not count some of it.
    std::string uncounted = {};

    /// Of the bins that start in `part`, or reach into it.
    std::uint64_t items(Period part) const;
};

/// "sample" or "line".
std::string_view itemOf(Engine engine);

/// "about 1,200,000 new samples of 31 metrics"
std::string inWords(const Size& size, Period part);
Table binTable(const Size& size);
Figure binFigure(const Size& size);

} // namespace faultline::pull
