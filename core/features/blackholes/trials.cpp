#include "core/features/blackholes/trials.h"

#include "core/features/blackholes/settings.h"
#include "core/features/blackholes/submitters.h"

#include <algorithm>
#include <numeric>

namespace faultline::blackholes {
namespace {

std::optional<Trial::End> endOf(const Job& job, Duration quick) {
    if (!job.start || !job.end || job.nodes.empty() || *job.end < *job.start) {
        return std::nullopt;
    }
    const bool brief = *job.end - *job.start <= quick;
    const bool stepDied = job.state == "COMPLETED" && (job.exitCode > 0 || job.signal > 0);
    // A job goes straight back to the queue when its node cannot start it.
    if (stepDied || job.state == "FAILED" || job.state == "BOOT_FAIL" || (job.state == "REQUEUED" && brief)) {
        return brief ? Trial::End::diedQuickly : Trial::End::diedLate;
    }
    const bool ran = !brief && !job.state.empty() && !job.unfinished() && job.state != "NODE_FAIL";
    return job.state == "COMPLETED" || ran ? std::optional(Trial::End::lived) : std::nullopt;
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

/// Sets Trial::streak. A user who is debugging submits the same failing job again and again.
void countStreaks(Trials& trials) {
    constexpr std::chrono::hours longestPause(1);
    std::vector<const Trial*> last(trials.users.size());
    for (auto& trial : trials.all) {
        const auto* before = std::exchange(last[trial.user], &trial);
        if (before != nullptr && before->died() &&
            (trial.period.start - before->period.end < longestPause ||
             before->job->nodes[0] == trial.job->nodes[0])) {
            trial.streak = before->streak + 1;
        }
    }
}

void indexByNode(Trials& trials) {
    trials.firsts.assign(trials.snapshot->nodeCount() + 1, 0);
    for (const auto& trial : trials.all) {
        std::ranges::for_each(trial.job->nodes, [&](NodeId node) { ++trials.firsts[indexOf(node) + 1]; });
    }
    std::partial_sum(trials.firsts.begin(), trials.firsts.end(), trials.firsts.begin());
    trials.byNode.resize(trials.firsts.back());
    auto next = trials.firsts;
    for (TrialAt at = 0; at < trials.all.size(); ++at) {
        std::ranges::for_each(trials.all[at].job->nodes,
                              [&](NodeId node) { trials.byNode[next[indexOf(node)]++] = at; });
    }
}

} // namespace

void DeathCounts::add(const Trial& trial, double sign) {
    const double weight = sign * trial.weight;
    all += weight;
    died += trial.died() ? weight : 0;
    quickly += trial.end == Trial::End::diedQuickly ? weight : 0;
}

Trials trialsOf(std::shared_ptr<const Snapshot> snapshot, const Settings& settings) {
    const auto quick = durationOfSeconds(settings.number(setting::quickFailure));
    Trials trials{std::move(snapshot)};
    Numbering users;
    Numbering queues;
    Numbering arrays;
    std::vector<std::size_t> tasks;
    for (const auto& job : trials.snapshot->records().jobs) {
        const auto end = endOf(job, quick);
        if (!end) {
            continue;
        }
        auto& trial = trials.all.emplace_back(Trial{.job = &job,
                                                    .period = {*job.start, *job.end},
                                                    .user = users(job.user),
                                                    .queue = queues(job.queue),
                                                    .end = *end});
        trials.knowsUsers = trials.knowsUsers || !job.user.empty();
        if (const auto mark = job.id.find('_'); mark != std::string::npos) {
            trial.array = arrays(std::string_view(job.id).substr(0, mark));
            tasks.resize(arrays.names.size());
            ++tasks[trial.array];
        }
    }
    trials.users = std::move(users.names);
    trials.ofUser.resize(trials.users.size());
    trials.ofQueue.resize(queues.names.size());
    trials.ofArray.resize(tasks.size());
    for (auto& trial : trials.all) {
        if (trial.array != Trial::noArray) {
            trial.weight = 1 / static_cast<float>(tasks[trial.array]);
            trials.ofArray[trial.array].add(trial);
        }
        for (auto* deaths : {&trials.overall, &trials.ofUser[trial.user], &trials.ofQueue[trial.queue]}) {
            deaths->add(trial);
        }
    }
    countStreaks(trials);
    markBatches(trials.all);
    indexByNode(trials);
    return trials;
}

DeathModel::DeathModel(const Trials& trials)
    : trials_(&trials), overall_(trials.overall), ofUser_(trials.ofUser), ofQueue_(trials.ofQueue),
      ofArray_(trials.ofArray) {}

void DeathModel::selectNode(NodeId node) {
    // The previous node's counts are restored by copying, so that no rounding error builds up.
    overall_ = trials_->overall;
    for (const auto at : std::exchange(own_, trials_->on(node))) {
        const auto& trial = trials_->all[at];
        ofUser_[trial.user] = trials_->ofUser[trial.user];
        ofQueue_[trial.queue] = trials_->ofQueue[trial.queue];
        if (trial.array != Trial::noArray) {
            ofArray_[trial.array] = trials_->ofArray[trial.array];
        }
    }
    for (const auto at : own_) {
        const auto& trial = trials_->all[at];
        for (auto* deaths : {&overall_, &ofUser_[trial.user], &ofQueue_[trial.queue]}) {
            deaths->add(trial, -1);
        }
        if (trial.array != Trial::noArray) {
            ofArray_[trial.array].add(trial, -1);
        }
    }
}

double DeathModel::usualChance(const Trial& trial, Trial::End least) const {
    // The prior counts as this many jobs, so that a user with few jobs stays near the overall rate.
    constexpr double priorJobs = 4;
    constexpr double leastJobs = 10;
    const auto shrunk = [&](const DeathCounts& deaths, double prior) {
        return (deaths.of(least) + (priorJobs * prior)) / (deaths.all + priorJobs);
    };
    const double common = (overall_.of(least) + 1) / (overall_.all + 2);
    const double usual = shrunk(ofUser_[trial.user], common);
    if (ofQueue_[trial.queue].all < leastJobs) {
        // A queue that runs nowhere else, such as one for debugging, can be compared only with itself.
        return std::max(usual, shrunk(trials_->ofQueue[trial.queue], common));
    }
    return std::min(1.0, usual * std::max(1.0, shrunk(ofQueue_[trial.queue], common) / common));
}

double DeathModel::chance(const Trial& trial, Trial::End least) const {
    double chance =
        std::max(usualChance(trial, least), chanceAfterDeaths(trial.namesUser() ? trial.streak : 0));
    if (trial.array != Trial::noArray) {
        chance =
            std::max(chance, ofArray_[trial.array].of(least) / (ofArray_[trial.array].all + trial.weight));
    }
    constexpr double leastChance = 0.005;
    return std::clamp(chance, leastChance, 1.0);
}

} // namespace faultline::blackholes
