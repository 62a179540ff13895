#include "core/base/ranges.h"
#include "core/features/correlation/steps.h"
#include "core/stats/counts.h"

#include <cmath>
#include <map>
#include <queue>

namespace faultline::correlation {
namespace {

using namespace std::chrono_literals;

/// A possible incident: failures that share one thing, each within the window of the one before.
struct Candidate {
    std::vector<OutageAt> outages;
    Incident::Kind kind = Incident::Kind::place;
    /// The fraction of all nodes that are in the shared group or job.
    double share = 1;
    std::optional<JobAt> job;
    /// Minus the log probability that chance produces it.
    double surprise = 0;

    bool operator<(const Candidate& other) const {
        // On a tie, as for a job that fills a rack, the job wins over the group.
        return std::tie(surprise, other.kind, other.outages) < std::tie(other.surprise, kind, outages);
    }
};

/// Assigns each failure to the possible incident that is least likely to be chance.
class IncidentFinder {
public:
    IncidentFinder(const Correlation& correlation, const ObservedTime& observed)
        : correlation_(&correlation), all_(correlation.outages().all), taken_(all_.size()),
          burstSize_(all_.size()) {
        // The rate is taken over a day at least, or a log of only the incident would make it look ordinary.
        const double inADay = static_cast<double>(correlation.failureCount()) / secondsOf(24h);
        rate_ = observed.rate() > 0 ? std::min(observed.rate(), inADay) : inADay;
    }

    std::vector<Incident> run() {
        takeSharedEvents();
        for (const auto& burst : bursts()) {
            std::ranges::for_each(burst.outages, [&](OutageAt at) { burstSize_[at] = burst.outages.size(); });
        }
        offerJobs();
        offerGroups();
        while (!offers_.empty()) {
            const auto best = offers_.top();
            offers_.pop();
            if (std::ranges::any_of(best.outages, [&](OutageAt at) { return taken_[at]; })) {
                offer(best);
            } else {
                take(best);
            }
        }
        std::ranges::for_each(bursts(), [&](const Candidate& burst) { take(burst); });
        std::ranges::sort(incidents_, {}, [](const Incident& incident) {
            return std::pair(incident.period.start, incident.outages[0]);
        });
        return std::move(incidents_);
    }

private:
    const std::vector<OutageAt>& inScope() const { return correlation_->reliability->failures; }
    double shareOf(std::size_t nodes) const {
        return std::min(1.0,
                        static_cast<double>(nodes) / static_cast<double>(correlation_->reliability->nodes));
    }
    std::size_t nodesIn(const Candidate& candidate) const {
        auto nodes =
            mapped(candidate.outages, [&](OutageAt at) { return static_cast<std::uint32_t>(all_[at].node); });
        return distinctCount(std::move(nodes));
    }
    /// The log probability that so many other nodes fail within the candidate's duration plus `more`.
    double logChanceOf(const Candidate& candidate, Duration more) const {
        const auto length = all_[candidate.outages.back()].start - all_[candidate.outages[0]].start;
        return stats::logPoissonTail(
            nodesIn(candidate) - 1,
            rate_ * candidate.share * secondsOf(length + std::max(more, correlation_->reliability->grain)));
    }

    /// Splits the failures not yet in an incident at gaps over the window. Lone failures are dropped.
    std::vector<Candidate> candidatesOf(const Candidate& sharers) const {
        std::vector<Candidate> candidates;
        Candidate candidate{{}, sharers.kind, sharers.share, sharers.job};
        const auto close = [&] {
            if (candidate.outages.size() > 1) {
                candidates.push_back(candidate);
            }
            candidate.outages.clear();
        };
        for (const auto at : sharers.outages) {
            if (!taken_[at]) {
                if (!candidate.outages.empty() &&
                    all_[at].start - all_[candidate.outages.back()].start > correlation_->window) {
                    close();
                }
                candidate.outages.push_back(at);
            }
        }
        close();
        return candidates;
    }

    std::vector<Candidate> bursts() const {
        auto candidates = candidatesOf({inScope(), Incident::Kind::burst});
        std::erase_if(candidates, [&](const Candidate& candidate) {
            return nodesIn(candidate) < 3 || logChanceOf(candidate, 1min) > std::log(0.001);
        });
        return candidates;
    }

    /// In a burst all over the machine, some nodes share a rack by chance. This tests for more than that.
    bool standsOutOfItsBurst(const Candidate& candidate) const {
        const auto burst = burstSize_[candidate.outages[0]];
        const auto size = candidate.outages.size();
        return size * 2 > burst ||
               stats::binomialTail(size - 1, burst - 1, candidate.share) * static_cast<double>(burst) <
                   0.01 * static_cast<double>(size);
    }

    void offer(const Candidate& sharers) {
        // If failures are so frequent that each has a close neighbour, a candidate would run on for days.
        constexpr double mostOrdinary = 0.2;
        for (auto& candidate : candidatesOf(sharers)) {
            if (logChanceOf(candidate, correlation_->window) < std::log(mostOrdinary) &&
                standsOutOfItsBurst(candidate)) {
                candidate.surprise = -logChanceOf(candidate, 1min);
                offers_.push(std::move(candidate));
            }
        }
    }

    /// Visits the jobs on the failed node within the window, except those that ended before a later job that
    /// ran for five minutes.
    template <typename Visitor>
    void forEachJobOf(OutageAt at, Visitor visit) const {
        const auto failed = all_[at].start;
        auto movedOn = Time::min();
        correlation_->outages().activity->wideJobs.during(
            all_[at].node, {failed - correlation_->window, failed},
            [&](const failures::JobIndex::Allocation& allocation) {
                if (allocation.period.end > movedOn) {
                    visit(allocation.job);
                    movedOn = std::min(failed, allocation.period.end) - allocation.period.start >= 5min
                                  ? std::max(movedOn, allocation.period.start)
                                  : movedOn;
                }
            });
    }

    void offerJobs() {
        std::map<JobAt, std::vector<OutageAt>> ofJob;
        for (const auto at : inScope()) {
            forEachJobOf(at, [&](JobAt job) { ofJob[job].push_back(at); });
        }
        for (auto& [job, outages] : ofJob) {
            offer({std::move(outages), Incident::Kind::job,
                   shareOf(correlation_->snapshot().records().jobs[job].nodes.size()), job});
        }
    }

    void offerGroups() {
        const auto& topology = correlation_->snapshot().topology();
        auto ofGroup = failures::outagesOfEachGroup(correlation_->outages(), inScope());
        for (std::size_t group = 0; group < ofGroup.size(); ++group) {
            // A group with most of the machine in it explains nothing.
            if (const auto size = topology.groups()[group].nodes.size();
                size * 2 <= correlation_->snapshot().nodeCount()) {
                offer({std::move(ofGroup[group]), Incident::Kind::place, shareOf(size)});
            }
        }
    }

    void takeSharedEvents() {
        using Kind = failures::SharedEvent::Kind;
        std::map<std::uint32_t, std::vector<OutageAt>> ofEvent;
        for (const auto at : inScope()) {
            if (all_[at].event) {
                ofEvent[*all_[at].event].push_back(at);
            }
        }
        for (auto& [event, outages] : ofEvent) {
            const auto kind = correlation_->outages().events[event].kind;
            const auto followed =
                kind == Kind::cascade ? Incident::Kind::cascade : Incident::Kind::fileSystem;
            if (outages.size() > 1) {
                take({std::move(outages), kind == Kind::group ? Incident::Kind::wholeGroup : followed});
            }
        }
    }

    std::optional<JobAt> jobOfAll(const Candidate& candidate) const {
        std::map<JobAt, std::size_t> runners;
        for (const auto at : candidate.outages) {
            forEachJobOf(at, [&](JobAt job) { ++runners[job]; });
        }
        const auto common =
            std::ranges::find(runners, candidate.outages.size(), [](const auto& job) { return job.second; });
        return common == runners.end() ? std::nullopt : std::optional(common->first);
    }

    void take(const Candidate& candidate) {
        Incident incident{.kind = candidate.kind,
                          .outages = candidate.outages,
                          .period = {all_[candidate.outages[0]].start, all_[candidate.outages.back()].start},
                          .job = candidate.job ? candidate.job : jobOfAll(candidate)};
        if (candidate.kind == Incident::Kind::cascade) {
            const auto origin = *correlation_->outages().eventOf(all_[candidate.outages[0]])->origin;
            incident.period.start = std::min(incident.period.start, all_[origin].start);
        }
        for (const auto at : candidate.outages) {
            taken_[at] = true;
            incident.nodes.push_back(all_[at].node);
        }
        sortUnique(incident.nodes);
        const auto& topology = correlation_->snapshot().topology();
        for (std::size_t level = 0; level < topology.levels().size(); ++level) {
            const auto group = topology.groupOf(incident.nodes[0], level);
            if (group && std::ranges::all_of(incident.nodes, [&](NodeId node) {
                    return topology.groupOf(node, level) == group;
                })) {
                incident.groups.push_back(*group);
            }
        }
        if (incident.job &&
            (incident.kind == Incident::Kind::place || incident.kind == Incident::Kind::burst)) {
            incident.kind = Incident::Kind::job;
        }
        incidents_.push_back(std::move(incident));
    }

    const Correlation* correlation_;
    std::span<const failures::Outage> all_;
    /// Failures per second.
    double rate_ = 0;
    std::vector<bool> taken_;
    std::vector<std::size_t> burstSize_;
    std::priority_queue<Candidate> offers_;
    std::vector<Incident> incidents_;
};

} // namespace

std::vector<Incident> findIncidents(const Correlation& correlation, const ObservedTime& observed) {
    return IncidentFinder(correlation, observed).run();
}

} // namespace faultline::correlation
