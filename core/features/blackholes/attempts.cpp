#include "core/features/blackholes/attempts.h"

#include "core/features/blackholes/settings.h"
#include "core/features/blackholes/submitters.h"

#include <algorithm>

namespace faultline::blackholes {
namespace {

std::optional<Attempt::End> endOf(const Job& job, Duration quick) {
    if (!job.start || !job.end || job.nodes.empty() || *job.end < *job.start) {
        return std::nullopt;
    }
    const bool brief = *job.end - *job.start <= quick;
    const bool stepDied = job.state == "COMPLETED" && (job.exitCode > 0 || job.signal > 0);
    // A job goes straight back to the queue when its node cannot start it.
    if (stepDied || job.state == "FAILED" || job.state == "BOOT_FAIL" || (job.state == "REQUEUED" && brief)) {
        return brief ? Attempt::End::diedQuickly : Attempt::End::diedLate;
    }
    const bool ran = !brief && !job.state.empty() && !job.unfinished() && job.state != "NODE_FAIL";
    return job.state == "COMPLETED" || ran ? std::optional(Attempt::End::lived) : std::nullopt;
}

class Numbering {
public:
    std::uint32_t operator()(std::string_view name) {
        const auto [entry, added] = numbers_.try_emplace(name, static_cast<std::uint32_t>(names.size()));
        if (added) {
            names.push_back(name);
        }
        return entry->second;
    }

    std::vector<std::string_view> names;

private:
    std::unordered_map<std::string_view, std::uint32_t> numbers_;
};

/// Sets Attempt::streak. A user who is debugging submits the same failing job again and again.
void countStreaks(Attempts& attempts) {
    constexpr std::chrono::hours longestPause(1);
    std::vector<const Attempt*> last(attempts.users.size());
    for (auto& attempt : attempts.all) {
        const auto* before = std::exchange(last[attempt.user], &attempt);
        if (before != nullptr && before->died() &&
            (attempt.period.start - before->period.end < longestPause ||
             before->job->nodes[0] == attempt.job->nodes[0])) {
            attempt.streak = before->streak + 1;
        }
    }
}

void indexByNode(Attempts& attempts) {
    attempts.byNode.resize(attempts.snapshot->nodeCount());
    for (AttemptAt at = 0; at < attempts.all.size(); ++at) {
        const auto& nodes = attempts.all[at].job->nodes;
        std::ranges::for_each(nodes, [&](NodeId node) { attempts.byNode[indexOf(node)].add(at); });
        attempts.allocations += nodes.size();
    }
}

} // namespace

void DeathCounts::add(const Attempt& attempt, double sign) {
    const double weight = sign * attempt.weight;
    all += weight;
    died += attempt.died() ? weight : 0;
    quickly += attempt.end == Attempt::End::diedQuickly ? weight : 0;
}

const Attempt* Attempts::nextOn(NodeId node, Time time) const {
    const auto next = on(node).partitionPoint([&](AttemptAt at) { return all[at].period.start <= time; });
    return next == on(node).end() ? nullptr : &all[*next];
}

Attempts attemptsOf(std::shared_ptr<const Snapshot> snapshot, const Settings& settings) {
    const auto quick = durationOfSeconds(settings.number(setting::quickFailure));
    Attempts attempts{std::move(snapshot)};
    Numbering users;
    Numbering queues;
    Numbering arrays;
    std::vector<std::size_t> tasks;
    for (const auto& job : attempts.snapshot->records().jobs) {
        const auto end = endOf(job, quick);
        if (!end) {
            continue;
        }
        auto& attempt = attempts.all.emplace_back(Attempt{.job = &job,
                                                          .period = {*job.start, *job.end},
                                                          .user = users(job.user),
                                                          .queue = queues(job.queue),
                                                          .end = *end});
        attempts.knowsUsers = attempts.knowsUsers || !job.user.empty();
        if (const auto mark = job.id.find('_'); mark != std::string::npos) {
            attempt.array = arrays(std::string_view(job.id).substr(0, mark));
            tasks.resize(arrays.names.size());
            ++tasks[attempt.array];
        }
    }
    attempts.users = std::move(users.names);
    attempts.ofUser.resize(attempts.users.size());
    attempts.ofQueue.resize(queues.names.size());
    attempts.ofArray.resize(tasks.size());
    for (auto& attempt : attempts.all) {
        if (attempt.array != Attempt::noArray) {
            attempt.weight = 1 / static_cast<float>(tasks[attempt.array]);
            attempts.ofArray[attempt.array].add(attempt);
        }
        for (auto* deaths :
             {&attempts.overall, &attempts.ofUser[attempt.user], &attempts.ofQueue[attempt.queue]}) {
            deaths->add(attempt);
        }
    }
    countStreaks(attempts);
    markBatches(attempts.all);
    indexByNode(attempts);
    return attempts;
}

DeathModel::DeathModel(const Attempts& attempts)
    : attempts_(&attempts), overall_(attempts.overall), ofUser_(attempts.ofUser), ofQueue_(attempts.ofQueue),
      ofArray_(attempts.ofArray) {}

/// By copying, so that no rounding error builds up.
void DeathModel::restoreCounts(NodeId node) {
    overall_ = attempts_->overall;
    for (const auto at : attempts_->on(node)) {
        const auto& attempt = attempts_->all[at];
        ofUser_[attempt.user] = attempts_->ofUser[attempt.user];
        ofQueue_[attempt.queue] = attempts_->ofQueue[attempt.queue];
        if (attempt.array != Attempt::noArray) {
            ofArray_[attempt.array] = attempts_->ofArray[attempt.array];
        }
    }
}

void DeathModel::selectNode(NodeId node) {
    if (const auto previous = std::exchange(selected_, node)) {
        restoreCounts(*previous);
    }
    for (const auto at : attempts_->on(node)) {
        const auto& attempt = attempts_->all[at];
        for (auto* deaths : {&overall_, &ofUser_[attempt.user], &ofQueue_[attempt.queue]}) {
            deaths->add(attempt, -1);
        }
        if (attempt.array != Attempt::noArray) {
            ofArray_[attempt.array].add(attempt, -1);
        }
    }
}

double DeathModel::usualChance(const Attempt& attempt, Attempt::End least) const {
    // The prior counts as this many jobs, so that a user with few jobs stays near the overall rate.
    constexpr double priorJobs = 4;
    constexpr double leastJobs = 10;
    const auto shrunk = [&](const DeathCounts& deaths, double prior) {
        return (deaths.of(least) + (priorJobs * prior)) / (deaths.all + priorJobs);
    };
    const double common = (overall_.of(least) + 1) / (overall_.all + 2);
    const double usual = shrunk(ofUser_[attempt.user], common);
    if (ofQueue_[attempt.queue].all < leastJobs) {
        // A queue that runs nowhere else, such as one for debugging, can be compared only with itself.
        return std::max(usual, shrunk(attempts_->ofQueue[attempt.queue], common));
    }
    return std::min(1.0, usual * std::max(1.0, shrunk(ofQueue_[attempt.queue], common) / common));
}

double DeathModel::chance(const Attempt& attempt, Attempt::End least) const {
    double chance =
        std::max(usualChance(attempt, least), chanceAfterDeaths(attempt.namesUser() ? attempt.streak : 0));
    if (attempt.array != Attempt::noArray) {
        chance = std::max(chance,
                          ofArray_[attempt.array].of(least) / (ofArray_[attempt.array].all + attempt.weight));
    }
    constexpr double leastChance = 0.005;
    return std::clamp(chance, leastChance, 1.0);
}

} // namespace faultline::blackholes
