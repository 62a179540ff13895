#include "core/findings/ledger.h"

#include "core/findings/closing.h"
#include "core/findings/settings.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace faultline::findings {
namespace {

using catalog::FaultClass;
using Observations = std::span<const Observation* const>;

/// Observations with the same key are sightings of one fault.
auto faultKeyOf(const Observation* observation) {
    return std::tie(observation->fault->id, observation->subject.part, observation->check);
}

/// What has no time may be the newest, so it comes last. Names break ties, so that no order of imports shows.
auto timeKeyOf(const Observation* observation) {
    const auto& when = observation->when;
    const auto* source = when.source;
    return std::tuple((observation->effect == Effect::opens ? when.end() : when.time).value_or(Time::max()),
                      source != nullptr ? source->jobNumber : std::nullopt,
                      source != nullptr ? std::string_view(source->path) : std::string_view(), when.line,
                      observation->effect);
}

/// Sightings first, fault by fault; then the rest. Each in order of time.
bool comesFirst(const Observation* a, const Observation* b) {
    const bool opens = a->effect == Effect::opens;
    if (opens != (b->effect == Effect::opens)) {
        return opens;
    }
    return opens && faultKeyOf(a) != faultKeyOf(b) ? faultKeyOf(a) < faultKeyOf(b)
                                                   : timeKeyOf(a) < timeKeyOf(b);
}

Closers closersAmong(NodeId node, Observations own, const Population& population, const Rules& rules) {
    const auto others = std::ranges::partition_point(
        own, [](const Observation* each) { return each->effect == Effect::opens; });
    return {node, {others, own.end()}, population, rules};
}

std::uint32_t recentBurstsOf(const Episode& episode, const Rules& rules) {
    const auto last = episode.last().when.end();
    std::uint32_t bursts = 0;
    for (const auto* each : episode.sightings) {
        bursts += !last || *last - *each->when.end() <= rules.quiet ? each->bursts : 0;
    }
    return bursts;
}

/// Cuts the sightings of one fault into episodes, wherever something closed it in between.
void addEpisodes(Observations sightings, Closers& closers, const Rules& rules,
                 std::vector<Episode>& episodes) {
    std::uint32_t returns = 0;
    for (std::size_t first = 0, next = 1; next <= sightings.size(); ++next) {
        const auto* recurrence = next < sightings.size() ? sightings[next] : nullptr;
        Episode episode{sightings.subspan(first, next - first), sightings[0]->fault->faultClass, returns};
        closers.settle(episode, recurrence);
        if (recurrence == nullptr || episode.closing) {
            episode.bursts = episode.faultClass == FaultClass::warning ? recentBurstsOf(episode, rules) : 0;
            returns = episode.replacement != nullptr ? 0 : returns + 1;
            first = next;
            episodes.push_back(episode);
        }
    }
}

/// How often each node shows each fault, to tell what is usual for its kind.
class Frequencies {
public:
    /// Only the nodes that `canShow` count as like nodes.
    Frequencies(const Population& population, bool (*canShow)(const Population::Node&))
        : population_(&population) {
        for (const auto& node : population.nodes) {
            sizes_.resize(std::max<std::size_t>(sizes_.size(), node.kind + 1));
            sizes_[node.kind] += canShow(node) ? 1 : 0;
        }
    }

    /// Episodes must come node by node.
    void add(const Episode& episode, std::uint32_t count) {
        auto& group = groups_[keyOf(episode)];
        if (std::exchange(group.lastNode, episode.subject().node) != episode.subject().node) {
            group.counts.push_back(0);
        }
        group.counts.back() = std::max(group.counts.back(), count);
    }

    void sort() {
        std::ranges::for_each(groups_,
                              [](auto& group) { std::ranges::sort(group.second.counts, std::greater()); });
    }

    /// The upper quartile among the other like nodes, or with 2 `parts` their median, for a node that is
    /// above it.
    double usualBeside(const Episode& episode, std::size_t parts = 4) const {
        const auto found = groups_.find(keyOf(episode));
        const auto like = sizes_[std::get<0>(keyOf(episode))];
        const auto place = (like / parts) + 1;
        return found != groups_.end() && place < found->second.counts.size() ? found->second.counts[place]
                                                                             : 0;
    }

private:
    using Key = std::tuple<std::uint32_t, std::string_view, std::string_view>;
    struct Group {
        std::vector<std::uint32_t> counts;
        NodeId lastNode = noNode;
    };

    Key keyOf(const Episode& episode) const {
        return {population_->nodes[indexOf(episode.subject().node)].kind, episode.fault().id,
                episode.last().check};
    }

    const Population* population_;
    std::vector<std::size_t> sizes_;
    std::map<Key, Group> groups_;
};

void weighWarnings(std::span<Episode> episodes, const Population& population, const Rules& rules) {
    const auto needsRepeats = [](const Episode& episode) {
        return episode.faultClass == FaultClass::warning && !episode.fault().countsOnce;
    };
    if (std::ranges::none_of(episodes, needsRepeats)) {
        return;
    }
    Frequencies frequencies(population, [](const Population::Node& node) { return node.hasLog; });
    for (const auto& episode : episodes) {
        if (needsRepeats(episode) && episode.isOpen()) {
            frequencies.add(episode, episode.bursts);
        }
    }
    frequencies.sort();
    for (auto& episode : episodes) {
        if (needsRepeats(episode)) {
            // Several nodes may be as bad. A flood counts while half of the like nodes are spared.
            const bool floods = episode.bursts >= rules.leastBursts * 10;
            episode.counts =
                episode.bursts >= rules.leastBursts &&
                episode.bursts >= rules.aboveLikeNodes * frequencies.usualBeside(episode, floods ? 2 : 4);
        }
    }
}

/// The latest episodes of faults that came back more often than on like nodes.
std::vector<Episode*> wornOutAmong(std::span<Episode> episodes, const Population& population,
                                   const Rules& rules) {
    const auto wears = [](const Episode& episode) {
        return episode.fault().wearsOut &&
               (episode.faultClass == FaultClass::unusable || episode.faultClass == FaultClass::failedTest);
    };
    std::vector<Episode*> returned;
    for (std::size_t at = 0; at < episodes.size(); ++at) {
        auto& episode = episodes[at];
        if (episode.returns > 0 && wears(episode) &&
            (at + 1 == episodes.size() || episodes[at + 1].subject().node != episode.subject().node ||
             faultKeyOf(&episodes[at + 1].last()) != faultKeyOf(&episode.last()))) {
            returned.push_back(&episode);
        }
    }
    if (returned.empty()) {
        return returned;
    }
    Frequencies frequencies(population, [](const Population::Node&) { return true; });
    for (const auto& episode : episodes) {
        if (wears(episode)) {
            frequencies.add(episode, episode.returns + 1);
        }
    }
    frequencies.sort();
    std::erase_if(returned, [&](const Episode* episode) {
        return episode->returns + 1 < rules.aboveLikeNodes * frequencies.usualBeside(*episode);
    });
    return returned;
}

std::optional<NodeAction> actionWhileOpen(const Episode& episode) {
    const bool replaced = episode.replacement != nullptr && !episode.subject().part.isNode();
    switch (episode.faultClass) {
    case FaultClass::wornOut: return episode.replacement != nullptr ? NodeAction::retest : NodeAction::drain;
    case FaultClass::unusable:
        return replaced || episode.restart != nullptr ? NodeAction::retest : NodeAction::drain;
    case FaultClass::failedTest: return replaced ? NodeAction::retest : NodeAction::drain;
    case FaultClass::doubt:
    case FaultClass::down: return NodeAction::retest;
    case FaultClass::warning:
    case FaultClass::configuration: return NodeAction::monitor;
    case FaultClass::application: break;
    }
    return std::nullopt;
}

std::optional<NodeAction> actionOf(const Episode& episode, const Population& population, const Rules& rules) {
    const auto ifOpen = episode.counts ? actionWhileOpen(episode) : std::nullopt;
    if (!ifOpen || episode.isOpen()) {
        return ifOpen;
    }
    const auto& [by, time, observation] = *episode.closing;
    if (by == Closing::By::quiet || by == Closing::By::age ||
        episode.faultClass == FaultClass::configuration) {
        return std::nullopt;
    }
    // A node that was last seen coming back from a crash has not been seen to stay up.
    const auto until = by == Closing::By::life
                           ? population.nodes[indexOf(episode.subject().node)].watchedUntil
                           : population.now;
    return !time || until < *time + rules.monitored ? std::optional(NodeAction::monitor) : std::nullopt;
}

bool isStronger(const Episode& a, const Episode& b) {
    const auto rankOf = [](const Episode& episode) {
        return std::tuple(episode.action.value_or(NodeAction::notTested), !episode.isOpen(),
                          episode.faultClass, ~episode.bursts, timeKeyOf(&episode.first()),
                          faultKeyOf(&episode.last()));
    };
    return rankOf(a) < rankOf(b);
}

Duration daysOf(double days) {
    return durationOfSeconds(days * 86'400);
}

} // namespace

Rules::Rules(const Settings& settings)
    : monitored(daysOf(settings.number(setting::monitorDays))),
      quiet(daysOf(settings.number(setting::quietDays))), stale(daysOf(settings.number(setting::staleDays))),
      workTime(daysOf(settings.number(setting::workHours) / 24)),
      workJobs(static_cast<std::size_t>(settings.number(setting::workJobs))),
      leastBursts(static_cast<std::size_t>(settings.number(setting::leastBursts))),
      aboveLikeNodes(settings.number(setting::aboveLikeNodes)) {}

std::span<const Episode> Ledger::episodesOf(NodeId node) const {
    const auto at = indexOf(node);
    return std::span(episodes_).subspan(firstEpisode_[at], firstEpisode_[at + 1] - firstEpisode_[at]);
}

std::span<const Observation* const> Ledger::observationsOf(NodeId node) const {
    const auto at = indexOf(node);
    return std::span(observations_)
        .subspan(firstObservation_[at], firstObservation_[at + 1] - firstObservation_[at]);
}

Ledger fold(std::span<const std::span<const Observation>> observations, const Population& population,
            const Rules& rules) {
    Ledger ledger;
    auto& firsts = ledger.firstObservation_;
    firsts.resize(population.nodes.size() + 1);
    for (const auto list : observations) {
        std::ranges::for_each(list, [&](const Observation& each) { ++firsts[indexOf(each.subject.node)]; });
    }
    std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
    ledger.observations_.resize(firsts.back());
    for (const auto list : observations) {
        for (auto each = list.rbegin(); each != list.rend(); ++each) {
            ledger.observations_[--firsts[indexOf(each->subject.node)]] = &*each;
        }
    }

    auto& episodes = ledger.episodes_;
    episodes.reserve(std::min(ledger.observations_.size(), population.nodes.size()));
    for (std::size_t at = 0; at < population.nodes.size(); ++at) {
        ledger.firstEpisode_.push_back(static_cast<std::uint32_t>(episodes.size()));
        const auto own = std::span(ledger.observations_).subspan(firsts[at], firsts[at + 1] - firsts[at]);
        std::ranges::sort(own, comesFirst);
        auto closers = closersAmong(idAt<NodeId>(at), own, population, rules);
        for (auto first = own.begin(); first != own.end() && (*first)->effect == Effect::opens;) {
            const auto end = std::find_if(first + 1, own.end(), [&](const Observation* each) {
                return each->effect != Effect::opens || faultKeyOf(each) != faultKeyOf(*first);
            });
            addEpisodes({first, end}, closers, rules, episodes);
            first = end;
        }
    }
    ledger.firstEpisode_.push_back(static_cast<std::uint32_t>(episodes.size()));

    weighWarnings(episodes, population, rules);
    for (auto* episode : wornOutAmong(episodes, population, rules)) {
        const auto node = episode->subject().node;
        episode->faultClass = FaultClass::wornOut;
        closersAmong(node, ledger.observationsOf(node), population, rules).settle(*episode, nullptr);
    }
    for (auto& episode : episodes) {
        episode.action = actionOf(episode, population, rules);
    }
    for (std::size_t at = 0; at < population.nodes.size(); ++at) {
        std::sort(episodes.begin() + ledger.firstEpisode_[at],
                  episodes.begin() + ledger.firstEpisode_[at + 1], isStronger);
    }
    return ledger;
}

} // namespace faultline::findings
