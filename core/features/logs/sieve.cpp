#include "core/features/logs/sieve.h"

#include <algorithm>
#include <unordered_set>

namespace faultline::logs {

Sieve::Sieve(const Query& query) : log_(query.log.get()), hits_(query.hits) {
    const auto& filter = query.filter;
    if (!filter.file.empty()) {
        const bool isPath = std::ranges::count(log_->snapshot->sources(), filter.file, &Source::path) > 0;
        Hits inFile{log_->ordinalsIn([&](const Source& source) {
            return isPath ? source.path == filter.file : filter.passesFile(source.path);
        })};
        if (hits_) {
            std::ranges::transform(inFile.bits, hits_->bits, inFile.bits.begin(), std::bit_and());
        }
        hits_ = std::make_shared<const Hits>(std::move(inFile));
    }
    const std::unordered_set<std::string_view> chosen(filter.templates.begin(), filter.templates.end());
    const std::unordered_set<std::string_view> hidden(filter.hidden.begin(), filter.hidden.end());
    kinds.reserve(log_->kinds.size());
    for (const auto& kind : log_->kinds) {
        const auto text =
            chosen.empty() && hidden.empty() ? "" : log_->templates[indexOf(kind.phrase)].text();
        const auto* known = kind.signature;
        const bool counted =
            kind.severity >= filter.leastSeverity && (hidden.empty() || !hidden.contains(text)) &&
            (filter.signature.empty() ||
             (known != nullptr && (known->id == filter.signature || known->component == filter.signature)));
        const int level =
            kind.severity < Severity::warning ? 0 : (kind.severity == Severity::warning ? 1 : 2);
        kinds.push_back({static_cast<std::uint32_t>(kind.phrase), static_cast<std::uint8_t>(level), counted,
                         counted && (chosen.empty() || chosen.contains(text))});
    }

    const ScopeFilter scope(query.scope, *log_->snapshot);
    everyNode = scope.hasEveryNode();
    nodes.push_back(everyNode ? 1 : 0);
    nodes.insert(nodes.end(), scope.nodes().begin(), scope.nodes().end());
    everyLine = everyNode && hits_ == nullptr && std::ranges::all_of(kinds, &Kind::shown);
}

Rows rowsOf(const Query& query) {
    const Sieve sieve(query);
    const auto range = query.log->between(query.scope.since, query.scope.until);
    if (sieve.everyLine) {
        return Rows(range);
    }
    auto bits = Rows::noneOf(*query.log);
    sieve.sift(range, [&](LogRow row, Sieve::Kind kind, std::uint32_t) {
        bits[row / Rows::perWord] |= std::uint64_t{kind.shown ? 1U : 0U} << (row % Rows::perWord);
    });
    return Rows(std::move(bits));
}

std::vector<LogRow> edgesOf(const Log& log, const TimeBins& bins, RowRange range) {
    const auto last = std::min(range.last, log.rowsOnClock().last);
    std::vector<LogRow> edges = {range.first};
    for (std::size_t bin = 1; bin < TimeBins::count; ++bin) {
        edges.push_back(std::clamp(log.between(bins.start(bin), std::nullopt).first, edges.back(), last));
    }
    edges.push_back(last);
    return edges;
}

} // namespace faultline::logs
