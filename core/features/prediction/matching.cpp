#include "core/features/prediction/matching.h"

#include "core/base/ranges.h"

#include <algorithm>

namespace faultline::prediction {
namespace {

/// Repeats within this time are skipped, so that a storm of a million lines makes few matches.
constexpr Duration repeatPause = std::chrono::seconds(5);

/// A chain's steps from the last to the first, so that a line which fits two of them advances only one.
std::vector<Place> placesIn(std::span<const Chain> chains) {
    std::vector<Place> places;
    for (std::uint32_t chain = 0; chain < chains.size(); ++chain) {
        for (auto step = chains[chain].steps.size(); step-- > 0;) {
            places.push_back({chain, static_cast<std::uint8_t>(step)});
        }
    }
    return places;
}

} // namespace

Matcher::Matcher(std::span<const Chain> chains)
    : chains_(chains), places_(placesIn(chains)),
      outlines_(mapped(places_, [&](Place place) { return chains[place.chain].steps[place.step].outline; })) {
}

std::vector<Place> Matcher::placesOf(std::string_view shape) const {
    return mapped(outlines_.find(shape), [&](auto at) { return places_[at]; });
}

std::uint8_t Matcher::advance(NodeId node, Place place, Time time) {
    const auto key = (std::uint64_t{indexOf(node)} << 32U) | place.chain;
    return progress_.try_emplace(key, chains_[place.chain]).first->second.advance(place.step, time);
}

std::uint8_t ChainProgress::advance(std::size_t step, Time time) {
    auto& own = steps_[step];
    // A live log's lines may come a little out of order, and a node's clock may be set back.
    const Period recent{time - window_, time + window_};
    std::uint8_t matched = 1;
    own.starts[0] = time;
    for (std::size_t length = 1; length <= step; ++length) {
        auto latest = Time::min();
        for (auto earlier = length - 1; earlier < step; ++earlier) {
            const auto start = steps_[earlier].starts[length - 1];
            latest = recent.has(start) ? std::max(latest, start) : latest;
        }
        own.starts[length] = latest;
        if (latest != Time::min()) {
            ++matched;
        }
    }
    if (matched <= own.reportedLength && Period{time - repeatPause, time}.has(own.reported)) {
        return 0;
    }
    own.reported = time;
    own.reportedLength = matched;
    return matched;
}

std::vector<Match> findMatches(const Log& log, const Period& period, std::span<const Chain> chains,
                               std::span<const NodeId> services) {
    if (chains.empty()) {
        return {};
    }
    std::vector<bool> isService(log.snapshot->nodeCount());
    std::ranges::for_each(services, [&](NodeId node) { isService[indexOf(node)] = true; });
    Matcher matcher(chains);
    std::vector<std::optional<std::vector<Place>>> placesOfShape(log.shapes.size());
    std::vector<Match> matches;
    for (const auto row :
         log.between(period.start - std::ranges::max(chains, {}, &Chain::window).window, period.end)) {
        const auto& kind = log.kind(row);
        const auto node = log.node(row);
        if (!kind.isMessageOfSystem() || node == noNode) {
            continue;
        }
        auto& places = placesOfShape[kind.shape];
        if (!places) {
            places = matcher.placesOf(log.shapes[kind.shape]);
        }
        for (const auto place : *places) {
            if (chains[place.chain].forServices && !isService[indexOf(node)]) {
                continue;
            }
            const auto matched = matcher.advance(node, place, log.clockTime(row));
            if (matched > 0 && log.clockTime(row) >= period.start) {
                matches.push_back({row, place.chain, place.step, matched});
            }
        }
    }
    return matches;
}

std::vector<LogRow> linesOf(const Log& log, const Match& match, const Chain& chain) {
    const Matcher matcher(std::span(&chain, 1));
    std::vector<bool> said(chain.steps.size());
    std::vector<LogRow> lines;
    for (auto row = log.between(log.clockTime(match.row) - chain.window, std::nullopt).first; row < match.row;
         ++row) {
        if (log.node(row) != log.node(match.row) || !log.kind(row).isMessageOfSystem()) {
            continue;
        }
        for (const auto place : matcher.placesOf(log.shape(row))) {
            if (place.step < match.step && !said[place.step]) {
                said[place.step] = true;
                lines.push_back(row);
                break;
            }
        }
    }
    lines.push_back(match.row);
    return lines;
}

} // namespace faultline::prediction
