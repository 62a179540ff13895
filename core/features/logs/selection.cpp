#include "core/features/logs/selection.h"

#include "core/base/parallel.h"
#include "core/base/ranges.h"
#include "core/features/logs/sieve.h"
#include "core/present/node_rows.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>

namespace faultline::logs {
namespace {

/// More than a plot has pixels for would only be slower.
constexpr std::size_t mostHeatRows = 256;
constexpr std::size_t spareRows = 64;
constexpr std::size_t binsPerPart = TimeBins::count / Selection::sparkBins;

/// A template is unusually frequent at twice its rate elsewhere, if chance gives that once in 1,000 times.
constexpr double leastRatio = 2;
constexpr double leastSurprise = 10.83 / 2;

std::vector<NodeRow> heatRows(const Log& log, const Sieve& sieve) {
    auto nodes =
        filtered(log.nodesInOrder, [&](NodeId node) { return sieve.nodes[Sieve::slotOf(node)] != 0; });
    return nodeRows(*log.snapshot, nodes, mostHeatRows - 1);
}

/// One pass over the selected time, in parts that need no lock.
class Pass {
public:
    Pass(Selection& selection, const Sieve& sieve, bool hasNodeless)
        : selection_(&selection), sieve_(&sieve), levelsOfBins_(selection.bins ? TimeBins::count : 0),
          shown_(sieve.everyLine ? Rows::Bits() : Rows::noneOf(selection.log())) {
        auto& heat = selection.heat;
        heat.rows = heatRows(selection.log(), sieve);
        if (hasNodeless) {
            heat.rows.push_back({"no node", {}, !heat.rows.empty()});
        }
        heat.columns = selection.bins ? TimeBins::count : 0;
        heat.counts.resize(heat.rows.size() * heat.columns);
        heat.tones.resize(heat.counts.size());
        // The rows past the last take the lines that have none. There are several, since counting into one
        // place would make each line wait for the last.
        for (std::size_t slot = 0; slot < sieve.nodes.size(); ++slot) {
            heatRowOfSlot_.push_back(static_cast<std::uint16_t>(mostHeatRows + (slot % spareRows)));
        }
        if (hasNodeless) {
            heatRowOfSlot_[Sieve::slotOf(noNode)] = static_cast<std::uint16_t>(heat.rows.size() - 1);
        }
        for (std::size_t row = 0; row < heat.rows.size(); ++row) {
            for (const auto node : heat.rows[row].nodes) {
                heatRowOfSlot_[Sieve::slotOf(node)] = static_cast<std::uint16_t>(row);
            }
        }
    }

    /// `bin` is absent for the lines off the clock. It adds to the count of each line's template.
    void count(RowRange range, std::optional<std::size_t> bin, std::uint32_t* counts) {
        std::array<LevelCounts, mostHeatRows + spareRows> cells{};
        const auto* heatRowOf = heatRowOfSlot_.data();
        for (std::size_t word = range.first / Rows::perWord; word * Rows::perWord < range.last; ++word) {
            const RowRange own{
                static_cast<LogRow>(std::max<std::size_t>(word * Rows::perWord, range.first)),
                static_cast<LogRow>(std::min<std::size_t>((word + 1) * Rows::perWord, range.last))};
            std::uint64_t bits = 0;
            sieve_->sift(own, [&](LogRow row, Sieve::Kind kind, std::uint32_t slot) {
                const auto shown = static_cast<std::uint32_t>(kind.shown);
                ++counts[kind.phrase];
                cells[heatRowOf[slot]][kind.level] += shown;
                bits |= std::uint64_t{shown} << (row % Rows::perWord);
            });
            if (!shown_.empty()) {
                // Two parts may meet inside a word.
                std::atomic_ref(shown_[word]).fetch_or(bits, std::memory_order_relaxed);
            }
        }
        if (bin) {
            fillColumn(*bin, cells);
        }
    }

    std::vector<LevelCounts> takeLevelsOfBins() { return std::move(levelsOfBins_); }
    Rows takeRows(RowRange range) { return shown_.empty() ? Rows(range) : Rows(std::move(shown_)); }

private:
    void fillColumn(std::size_t bin, std::span<const LevelCounts> cells) {
        auto& heat = selection_->heat;
        for (std::size_t row = 0; row < heat.rows.size(); ++row) {
            const auto [others, warnings, errors] = cells[row];
            heat.counts[(bin * heat.rows.size()) + row] = others + warnings + errors;
            heat.tones[(bin * heat.rows.size()) + row] = worstTone(cells[row]);
        }
        auto& sums = levelsOfBins_[bin];
        for (const auto& cell : cells) {
            std::ranges::transform(sums, cell, sums.begin(), std::plus());
        }
    }

    Selection* selection_;
    const Sieve* sieve_;
    std::vector<LevelCounts> levelsOfBins_;
    /// Empty where every line is shown.
    Rows::Bits shown_;
    std::vector<std::uint16_t> heatRowOfSlot_;
};

std::optional<TimeBins> binsOf(const Scope& scope, const Backdrop& backdrop) {
    if (!backdrop.bins) {
        return std::nullopt;
    }
    const auto from = scope.since.value_or(std::min(backdrop.bins->from, scope.until.value_or(Time::max())));
    return TimeBins{from,
                    std::max(scope.until.value_or(backdrop.bins->to), from + std::chrono::milliseconds(1))};
}

/// Has `count` fill in a count for each template, for each part. Only the counts that are not 0 are kept,
/// since nearly every line may have a template of its own.
std::vector<LinesOfTemplates> countInParts(const Log& log, std::size_t parts, const auto& count) {
    std::vector<LinesOfTemplates> found(parts);
    parallelFor(parts, [&](std::size_t part) {
        std::vector<std::uint32_t> counts(log.templates.size());
        count(part, counts.data());
        for (std::size_t id = 0; id < counts.size(); ++id) {
            if (counts[id] > 0) {
                found[part].emplace_back(idAt<TemplateId>(id), counts[id]);
            }
        }
        found[part].shrink_to_fit();
    });
    return found;
}

std::vector<std::uint32_t> totalsOf(std::span<const LinesOfTemplates> parts, const Log& log) {
    std::vector<std::uint32_t> totals(log.templates.size());
    for (const auto& [id, lines] : parts | std::views::join) {
        totals[indexOf(id)] += lines;
    }
    return totals;
}

/// The selection's share of all the time of all the nodes.
double exposureOf(const Selection& selection, const Sieve& sieve) {
    const auto& whole = selection.backdrop->bins;
    if (!whole) {
        return 1;
    }
    const auto time = std::min(selection.bins->to, whole->to) - std::max(selection.bins->from, whole->from);
    const auto& all = selection.log().nodesInOrder;
    const auto chosen =
        std::ranges::count_if(all, [&](NodeId node) { return sieve.nodes[Sieve::slotOf(node)] != 0; });
    return std::max(static_cast<double>(time.count()), 1.0) /
           static_cast<double>((whole->to - whole->from).count()) *
           (all.empty() ? 1 : static_cast<double>(chosen) / static_cast<double>(all.size()));
}

void countTemplates(Selection& selection, const LinesOfTemplates& linesOffClock,
                    std::span<const std::uint32_t> totals) {
    const auto onClock = totalsOf(selection.sparks, selection.log());
    const auto offClock = totalsOf({&linesOffClock, 1}, selection.log());
    selection.templates.reserve(countIf(onClock, [](auto lines) { return lines > 0; }) +
                                linesOffClock.size());
    for (std::size_t id = 0; id < onClock.size(); ++id) {
        if (const auto count = onClock[id] + offClock[id]; count > 0) {
            selection.templates.push_back(
                {idAt<TemplateId>(id), count, onClock[id], totals[id] - onClock[id]});
        }
    }
    const auto rank = [&](const TemplateCount& entry) {
        const auto [trend, ratio, surprise] = selection.compareWithRest(entry);
        return std::pair(trend, trend == RateComparison::Trend::usual ? entry.count : surprise);
    };
    // With all of the case selected, the order of the ids is already the right one.
    if (auto& all = selection.templates; !std::ranges::is_sorted(all, std::greater(), rank)) {
        const auto ranks = mapped(all, rank);
        all = mapped(sortedIndexes(all.size(), std::greater(), [&](auto at) { return ranks[at]; }),
                     [&](auto at) { return all[at]; });
    }
}

} // namespace

std::array<std::uint32_t, Selection::sparkBins> Selection::sparkOf(TemplateId id) const {
    std::array<std::uint32_t, sparkBins> counts{};
    std::ranges::transform(sparks, counts.begin(), [&](const LinesOfTemplates& bin) {
        const auto found = std::ranges::lower_bound(bin, std::pair(id, std::uint32_t{0}));
        return found != bin.end() && found->first == id ? found->second : 0;
    });
    return counts;
}

RateComparison Selection::compareWithRest(const TemplateCount& entry) const {
    if (exposure >= 1 || entry.onClock == 0) {
        return {};
    }
    const auto total = entry.onClock + entry.elsewhere;
    const auto term = [&](double seen, double share) {
        return seen > 0 ? seen * std::log(seen / (total * share)) : 0;
    };
    const double surprise = term(entry.onClock, exposure) + term(entry.elsewhere, 1 - exposure);
    if (entry.elsewhere == 0) {
        return {RateComparison::Trend::isNew, std::nullopt, surprise};
    }
    const double ratio = (entry.onClock / exposure) / (entry.elsewhere / (1 - exposure));
    const bool isFrequent = ratio >= leastRatio && surprise >= leastSurprise;
    return {isFrequent ? RateComparison::Trend::frequent : RateComparison::Trend::usual, ratio, surprise};
}

SelectionPtr withFirstTemplates(const Selection& selection, std::size_t count) {
    const auto first = firstOf(selection.templates, count);
    auto ids = mapped(first, &TemplateCount::id);
    std::ranges::sort(ids);
    auto sparks = mapped(selection.sparks, [&](const LinesOfTemplates& bin) {
        return filtered(bin, [&](const auto& lines) { return std::ranges::binary_search(ids, lines.first); });
    });
    return std::make_shared<const Selection>(Selection{selection.query,
                                                       selection.backdrop,
                                                       selection.rows,
                                                       selection.bins,
                                                       selection.heat,
                                                       {first.begin(), first.end()},
                                                       std::move(sparks),
                                                       selection.exposure});
}

std::optional<TimeBins> extentOf(const Log& log) {
    using namespace std::chrono_literals;
    const auto onClock = log.rowsOnClock().last;
    if (onClock == 0) {
        return std::nullopt;
    }
    const auto tail = onClock / 200;
    const auto low = log.clockTime(tail);
    const auto high = log.clockTime(onClock - 1 - tail);
    const auto reach = std::max<std::chrono::microseconds>(4 * (high - low), 24h);
    const auto rows = log.between(low - reach, high + reach);
    const auto from = log.clockTime(rows.first);
    return TimeBins{from, std::max(log.clockTime(rows.last - 1), from + 1s)};
}

Query backdropQuery(Query query) {
    query.scope.since = query.scope.until = std::nullopt;
    return query;
}

Backdrop backdropOf(const Query& query) {
    const auto& log = *query.log;
    Backdrop backdrop{extentOf(log), {}, std::vector<std::uint32_t>(log.templates.size())};
    if (!backdrop.bins) {
        return backdrop;
    }
    const Sieve sieve(query);
    const auto edges = edgesOf(log, *backdrop.bins, log.rows());
    backdrop.counts.resize(TimeBins::count);
    std::atomic<bool> hasNodeless = false;
    const auto parts = countInParts(log, Selection::sparkBins, [&](std::size_t part, std::uint32_t* own) {
        for (auto bin = part * binsPerPart; bin < (part + 1) * binsPerPart; ++bin) {
            // Sums, since counting into one place in memory would make each row wait for the last.
            std::uint32_t all = 0;
            std::uint32_t warnings = 0;
            std::uint32_t errors = 0;
            std::uint32_t nodeless = 0;
            sieve.sift({edges[bin], edges[bin + 1]}, [&](LogRow, Sieve::Kind kind, std::uint32_t slot) {
                ++own[kind.phrase];
                const auto shown = static_cast<std::uint32_t>(kind.shown);
                all += shown;
                nodeless += slot == 0 ? shown : 0;
                warnings += shown & kind.level;
                errors += shown & (kind.level >> 1U);
            });
            backdrop.counts[bin] = {all - warnings - errors, warnings, errors};
            if (nodeless > 0) {
                hasNodeless = true;
            }
        }
    });
    backdrop.hasNodeless = hasNodeless;
    backdrop.totals = totalsOf(parts, log);
    return backdrop;
}

Selection select(Query query, std::shared_ptr<const Backdrop> backdrop, const Backdrop& everyNode) {
    const Sieve sieve(query);
    const auto bins = binsOf(query.scope, everyNode);
    Selection selection{std::move(query), std::move(backdrop), {}, bins};
    const auto& log = selection.log();
    const auto range = log.between(selection.query.scope.since, selection.query.scope.until);
    const auto edges = bins ? edgesOf(log, *bins, range) : std::vector{range.first};

    const bool hasNodeless = everyNode.hasNodeless && sieve.everyNode;
    Pass pass(selection, sieve, hasNodeless);
    const auto partsOnClock = bins ? Selection::sparkBins : 0;
    selection.sparks = countInParts(log, partsOnClock + 1, [&](std::size_t part, std::uint32_t* counts) {
        if (part == partsOnClock) {
            pass.count({edges.back(), range.last}, std::nullopt, counts);
            return;
        }
        for (auto bin = part * binsPerPart; bin < (part + 1) * binsPerPart; ++bin) {
            pass.count({edges[bin], edges[bin + 1]}, bin, counts);
        }
    });
    const auto offClock = std::move(selection.sparks.back());
    selection.sparks.pop_back();
    if (!selection.backdrop) {
        selection.backdrop = std::make_shared<const Backdrop>(
            Backdrop{everyNode.bins, pass.takeLevelsOfBins(), totalsOf(selection.sparks, log), hasNodeless});
    }
    selection.exposure = exposureOf(selection, sieve);
    countTemplates(selection, offClock, everyNode.totals);
    selection.rows = pass.takeRows(range);
    return selection;
}

} // namespace faultline::logs
