#pragma once

#include "core/features/logs/rows.h"
#include "core/logstore/log.h"
#include "core/logstore/text_matcher.h"
#include "core/present/time_bins.h"

#include <array>

// Which lines a selection holds, counted in the ways that the page draws. Only the log's columns are read.
namespace faultline::logs {

/// All that a selection of lines is a function of.
struct Query {
    std::shared_ptr<const Log> log;
    Scope scope;
    LineFilter filter;
    /// Those of the filter's text; null if it has none.
    std::shared_ptr<const Hits> hits;

    bool operator==(const Query&) const = default;
};

/// The time that a log covers, without the few lines that a wrong clock puts far from all others.
std::optional<TimeBins> extentOf(const Log& log);

/// Lines below warning, at warning, and at error or worse.
using LevelCounts = std::array<std::uint32_t, 3>;

/// What a selection of time is seen against. It stays as it is while time is brushed.
struct Backdrop {
    std::optional<TimeBins> bins;
    /// The lines of the selected nodes in each bin.
    std::vector<LevelCounts> counts;
    /// For each template, its lines on the clock that pass the filter, on the selected nodes.
    std::vector<std::uint32_t> totals;
    /// Some of the counted lines name no node.
    bool hasNodeless = false;
};
/// The query without what a backdrop does not depend on.
Query backdropQuery(Query query);
Backdrop backdropOf(const Query& query);

/// One template's lines in a selection.
struct TemplateCount {
    TemplateId id{};
    std::uint32_t count = 0;
    /// Those of `count` that have a time.
    std::uint32_t onClock = 0;
    /// Outside the selected time and nodes.
    std::uint32_t elsewhere = 0;
};

/// A template's rate in a selection, set against its rate elsewhere.
struct RateComparison {
    enum class Trend : std::uint8_t { usual, frequent, isNew };

    Trend trend = Trend::usual;
    /// The one over the other. Absent where there is no "elsewhere".
    std::optional<double> ratio;
    /// The log-likelihood ratio of that difference.
    double surprise = 0;
};

/// The lines of each template that has any in some stretch of time, in the order of the ids.
using LinesOfTemplates = std::vector<std::pair<TemplateId, std::uint32_t>>;

struct Selection {
    static constexpr std::size_t sparkBins = 24;

    Query query;
    std::shared_ptr<const Backdrop> backdrop;
    Rows rows;
    std::optional<TimeBins> bins;
    /// Without its axis.
    HeatMap heat;
    /// New ones first, then unusually frequent ones, then the commonest. Choosing templates leaves it whole.
    std::vector<TemplateCount> templates;
    /// One for each of the `sparkBins`; none without `bins`.
    std::vector<LinesOfTemplates> sparks;
    /// Its share of all the time of all the nodes.
    double exposure = 1;

    const Log& log() const { return *query.log; }
    std::array<std::uint32_t, sparkBins> sparkOf(TemplateId id) const;
    RateComparison compareWithRest(const TemplateCount& entry) const;
};
using SelectionPtr = std::shared_ptr<const Selection>;

/// A copy without the other templates, for figures and tables that are kept: there may be millions.
SelectionPtr withFirstTemplates(const Selection& selection, std::size_t count);

/// The query's lines in each of the bins, whatever time is selected.
std::vector<LevelCounts> countsIn(const Query& query, const TimeBins& bins);
/// The selection's heat map in other bins.
HeatMap heatIn(const Selection& selection, const TimeBins& bins);
inline Tone worstTone(const LevelCounts& counts) {
    return counts[2] > 0 ? Tone::bad : (counts[1] > 0 ? Tone::warning : Tone::plain);
}

/// `everyNode` is the backdrop of the same query without its scope: the rest, that templates are set against.
/// A query of all the time needs no `backdrop`, since its own pass counts the same lines.
Selection select(Query query, std::shared_ptr<const Backdrop> backdrop, const Backdrop& everyNode);

} // namespace faultline::logs
