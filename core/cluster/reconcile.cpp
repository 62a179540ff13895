#include "core/cluster/reconcile.h"

#include "core/base/ranges.h"
#include "core/base/text.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

namespace faultline {
namespace {

/// Accounting rounds to seconds, and the controller logs a moment after it acts.
constexpr std::chrono::seconds loggingDelay(2);
/// Records are sorted by time, so a duplicate is near. The limit keeps an endlessly requeued job linear.
constexpr std::ptrdiff_t twinsWithin = 64;

bool nearInTime(Time a, Time b) {
    return std::chrono::abs(a - b) <= loggingDelay;
}

/// An export with JobIDRaw alone calls 4713 what others call 4711_2.
void preferUsersIds(std::vector<Job>& jobs) {
    std::unordered_multimap<std::string_view, const Job*> byRawId;
    for (const auto& job : jobs) {
        if (!job.rawId.empty() && job.start && !contains(job.id, "[")) {
            byRawId.emplace(job.rawId, &job);
        }
    }
    for (auto& job : jobs) {
        if (!job.rawId.empty() || !job.start) {
            continue;
        }
        const auto [first, last] = byRawId.equal_range(job.id);
        const auto twin = std::find_if(
            first, last, [&](const auto& entry) { return nearInTime(*entry.second->start, *job.start); });
        if (twin != last) {
            job.rawId = std::exchange(job.id, twin->second->id);
        }
    }
}

/// Both have one id. `later` does not start before `earlier`, and lacks a start if `earlier` does.
bool sameAttempt(const Job& earlier, const Job& later) {
    const bool oneSource = earlier.evidence.source == later.evidence.source;
    const bool logged = earlier.inferred || later.inferred;
    const bool elsewhere = !earlier.nodes.empty() && !later.nodes.empty() && earlier.nodes != later.nodes;
    if (logged ? oneSource : elsewhere) {
        return false;
    }
    if (later.start) {
        // Accounting restarts the clock once the nodes have booted, and sacct -T cuts a job at midnight.
        const bool overlap = logged && earlier.end && *later.start + loggingDelay < *earlier.end;
        const bool goesOn = earlier.state == "RUNNING" && earlier.end == later.start;
        return earlier.start == later.start || overlap || goesOn ||
               (logged && nearInTime(*earlier.start, *later.start));
    }
    if (later.inferred) {
        return !earlier.start || earlier.start <= later.end;
    }
    if (earlier.end && later.end) {
        return nearInTime(*earlier.end, *later.end);
    }
    if (earlier.submit && later.submit) {
        return earlier.submit == later.submit && (!oneSource || earlier.state == later.state);
    }
    return !oneSource && (earlier.state == later.state || earlier.unfinished() || later.unfinished());
}

void mergeAttempt(Job& kept, Job other) {
    const auto worth = [](const Job& job) {
        return std::tuple(!job.unfinished(), !job.inferred, job.start.has_value(), !job.nodes.empty(),
                          job.end);
    };
    const auto firstStart = kept.inferred ? std::nullopt : kept.start;
    if (worth(other) > worth(kept)) {
        std::swap(kept, other);
    }
    kept.start = firstStart ? firstStart : kept.start;
    for (const auto text : {&Job::rawId, &Job::name, &Job::user, &Job::queue}) {
        // A cell that sacct cut short ends in a plus.
        if ((kept.*text).empty() || ((kept.*text).ends_with('+') && !(other.*text).empty())) {
            kept.*text = std::move(other.*text);
        }
    }
    const auto fill = [&](auto field) { kept.*field = kept.*field ? kept.*field : other.*field; };
    fill(&Job::submit);
    fill(&Job::start);
    fill(&Job::cpus);
    fill(&Job::gpus);
    if (!other.unfinished()) {
        kept.state = kept.state.empty() ? other.state : kept.state;
        fill(&Job::end);
        fill(&Job::exitCode);
        fill(&Job::signal);
        // Only a record with steps knows that a completed job's work died.
        if (kept.state == "COMPLETED" && other.state == "COMPLETED") {
            kept.exitCode = std::max(kept.exitCode, other.exitCode);
            kept.signal = std::max(kept.signal, other.signal);
        }
    }
    if (kept.nodes.empty()) {
        kept.nodes = std::move(other.nodes);
    }
}

/// Jobs are too large to swap, or even to load for each comparison. So their positions are sorted by a small
/// key, and `less` only breaks ties.
template <typename KeyOf, typename Less>
auto positionsBy(const std::vector<Job>& jobs, KeyOf keyOf, Less less) {
    std::vector<std::pair<std::invoke_result_t<KeyOf, const Job&>, std::size_t>> keyed;
    keyed.reserve(jobs.size());
    for (const auto& job : jobs) {
        keyed.emplace_back(keyOf(job), keyed.size());
    }
    std::ranges::stable_sort(keyed, [&](const auto& a, const auto& b) {
        return a.first != b.first ? a.first < b.first : less(jobs[a.second], jobs[b.second]);
    });
    return keyed;
}

/// Puts `jobs[from[n]]` at n, without room for a second copy of them all.
void rearrange(std::vector<Job>& jobs, std::vector<std::size_t> from) {
    for (std::size_t first = 0; first < jobs.size(); ++first) {
        if (from[first] == first) {
            continue;
        }
        auto displaced = std::move(jobs[first]);
        auto at = first;
        for (; from[at] != first; at = std::exchange(from[at], at)) {
            jobs[at] = std::move(jobs[from[at]]);
        }
        jobs[at] = std::move(displaced);
        from[at] = at;
    }
}

bool sameDowntime(const Downtime& a, const Downtime& b) {
    if (a.origin != b.origin) {
        return false;
    }
    const bool endsAgree = !a.end || !b.end || nearInTime(*a.end, *b.end);
    if (a.origin == Downtime::Origin::scheduler && a.evidence.source != b.evidence.source) {
        return a.kind == b.kind && endsAgree;
    }
    return a.start == b.start && a.kind == b.kind && a.cause == b.cause && a.category == b.category &&
           endsAgree;
}

/// `open` are the positions in `kept` of one node's downtimes that have no end.
void applyReturn(const Downtime& back, std::vector<Downtime>& kept, std::vector<std::size_t>& open) {
    std::erase_if(open, [&](std::size_t at) {
        auto& out = kept[at];
        // A node that comes back up stays drained.
        const bool lifts = out.kind != Downtime::Kind::drain || back.kind == Downtime::Kind::drain;
        if (!out.end && lifts && out.origin == back.origin && out.evidence.source != back.evidence.source) {
            out.end = back.start;
        }
        return out.end.has_value();
    });
}

/// Drops a result that may linger if the last failure of its check had the same value, and no pass has come
/// since. The checks must be in order of time.
void dropLingering(std::vector<CheckResult>& checks) {
    if (std::ranges::none_of(checks, &CheckResult::mayLinger)) {
        return;
    }
    std::map<std::tuple<NodeId, std::string, std::string, Part>, std::optional<double>> lastValues;
    std::erase_if(checks, [&](const CheckResult& result) {
        const auto value = result.outcome == CheckResult::Outcome::failed ? result.value : std::nullopt;
        const auto last =
            std::exchange(lastValues[{result.node, result.tool, result.check, result.part}], value);
        return result.mayLinger && last == value;
    });
}

} // namespace

void reconcileJobs(std::vector<Job>& jobs, const SourceOrder& order) {
    for (auto& job : jobs) {
        sortUnique(job.nodes);
    }
    preferUsersIds(jobs);
    const auto place = [&](const Job& job) {
        return std::tuple(!job.start, job.start, order.at(job.evidence.source), job.evidence.line);
    };
    const auto byId = [&](const Job& a, const Job& b) {
        return a.id != b.id ? a.id < b.id : place(a) < place(b);
    };

    std::vector<bool> merged(jobs.size());
    std::vector<std::size_t> ofThisId;
    std::size_t hashOfThisId = 0;
    const auto hashOfId = [](const Job& job) { return std::hash<std::string>()(job.id); };
    for (const auto& [hash, at] : positionsBy(jobs, hashOfId, byId)) {
        if (std::exchange(hashOfThisId, hash) != hash ||
            (!ofThisId.empty() && jobs[ofThisId.back()].id != jobs[at].id)) {
            ofThisId.clear();
        }
        const auto last = ofThisId.rbegin() + std::min(std::ssize(ofThisId), twinsWithin);
        const auto twin = std::find_if(ofThisId.rbegin(), last,
                                       [&](std::size_t kept) { return sameAttempt(jobs[kept], jobs[at]); });
        if (twin != last) {
            mergeAttempt(jobs[*twin], std::move(jobs[at]));
            merged[at] = true;
        } else {
            ofThisId.push_back(at);
        }
    }

    const auto byUsersId = [&](const Job& a, const Job& b) {
        return a.id != b.id ? naturalLess(a.id, b.id) : place(a) < place(b);
    };
    std::erase_if(jobs, [&](const Job& job) { return merged[static_cast<std::size_t>(&job - jobs.data())]; });
    std::vector<std::size_t> from;
    from.reserve(jobs.size());
    for (const auto& [start, at] :
         positionsBy(jobs, [](const Job& job) { return job.start.value_or(Time::min()); }, byUsersId)) {
        from.push_back(at);
    }
    rearrange(jobs, std::move(from));
}

void reconcileDowntimes(std::vector<Downtime>& downtimes, const SourceOrder& order) {
    const auto place = [&](const Downtime& d) {
        return std::pair(order.at(d.evidence.source), d.evidence.line);
    };
    std::ranges::stable_sort(downtimes, [&](const Downtime& a, const Downtime& b) {
        return a.node != b.node || a.start != b.start ? std::tie(a.node, a.start) < std::tie(b.node, b.start)
                                                      : place(a) < place(b);
    });
    std::vector<Downtime> kept;
    std::vector<std::size_t> open;
    for (auto& next : downtimes) {
        if (!kept.empty() && kept.back().node != next.node) {
            open.clear();
        }
        if (next.isReturn) {
            applyReturn(next, kept, open);
            continue;
        }
        const auto last = std::find_if(
            kept.rbegin(), kept.rbegin() + std::min(std::ssize(kept), twinsWithin),
            [&](const Downtime& d) { return d.node != next.node || !nearInTime(d.start, next.start); });
        const auto twin =
            std::find_if(kept.rbegin(), last, [&](const Downtime& d) { return sameDowntime(d, next); });
        if (twin != last) {
            twin->end = twin->end ? twin->end : next.end;
            // sinfo and sacctmgr cut reasons short.
            twin->cause = next.cause.size() > twin->cause.size() ? next.cause : twin->cause;
        } else {
            open.push_back(kept.size());
            kept.push_back(std::move(next));
        }
    }
    std::ranges::stable_sort(kept, {}, &Downtime::start);
    downtimes = std::move(kept);
}

void reconcileChecks(std::vector<CheckResult>& checks) {
    using Key = std::tuple<NodeId, std::string, std::string, std::string, std::string, std::string>;
    struct Copies {
        std::map<SourceId, std::size_t> bySource;
        std::size_t kept = 0;
    };
    std::map<Key, Copies> ofMoment;
    std::vector<CheckResult> kept;
    for (auto& result : checks) {
        if (!kept.empty() && kept.back().time != result.time) {
            ofMoment.clear();
        }
        if (result.time && result.node != noNode && result.outcome == CheckResult::Outcome::failed) {
            auto& copies = ofMoment[{result.node, result.tool, result.check, result.part.name, result.detail,
                                     result.job}];
            if (++copies.bySource[result.evidence.source] <= copies.kept) {
                continue;
            }
            ++copies.kept;
        }
        kept.push_back(std::move(result));
    }
    checks = std::move(kept);
    dropLingering(checks);
}

} // namespace faultline
