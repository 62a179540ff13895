#include "core/cluster/job_files.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/pods.h"
#include "core/cluster/rank_map.h"

#include <map>
#include <set>
#include <unordered_map>

namespace faultline {
namespace {

/// What one source holds.
struct Member {
    const Source* source = nullptr;
    OutputName name;
    const OutputFile* output = nullptr;
    const RankDump* dump = nullptr;
    std::vector<const RankPlace*> places = {};
    std::vector<const RasFinding*> ras = {};
    /// Set for a container's log. Its pod is null unless the case lists that, and its gang unless the pods
    /// were one parallel job.
    std::optional<ContainerInPath> container = {};
    const Pod* pod = nullptr;
    const Gang* gang = nullptr;

    /// It is an extra to a job's main output.
    bool isAttachment() const { return output == nullptr || !name.process.empty(); }

    /// Empty unless the file certainly has this job number. An array's task has another in Slurm's own lines.
    std::string certainId() const {
        if (container) {
            const auto& space = pod != nullptr ? pod->space : container->space;
            return gang != nullptr ? gang->record.id : (space.empty() ? "" : space + "/") + container->pod;
        }
        const auto stated = output != nullptr ? output->jobId : "";
        const bool isOfArray =
            !stated.empty() && contains(name.number, "_") && !name.number.ends_with("_" + stated);
        // Ranks, sizes and seeds are smaller.
        constexpr std::size_t digitsOfJob = 5;
        const bool isLong = stated.empty() && name.number.size() >= digitsOfJob &&
                            !name.number.ends_with("000") && (name.isStream || isAttachment());
        return name.isSchedulersName || isOfArray || isLong ? name.number : stated;
    }
};

std::vector<Member> membersOf(std::span<const Source> sources, const Records& records) {
    std::unordered_map<SourceId, Member> bySource;
    std::ranges::for_each(records.outputs,
                          [&](auto& each) { bySource[each.evidence.source].output = &each; });
    std::ranges::for_each(records.dumps, [&](auto& each) { bySource[each.evidence.source].dump = &each; });
    std::ranges::for_each(records.ras,
                          [&](auto& each) { bySource[each.evidence.source].ras.push_back(&each); });
    for (const auto& place : records.rankPlaces) {
        if (const auto found = bySource.find(place.evidence.source); found != bySource.end()) {
            found->second.places.push_back(&place);
        }
    }
    std::vector<Member> members;
    for (const auto& source : sources) {
        if (const auto found = bySource.find(source.id); found != bySource.end()) {
            auto& member = members.emplace_back(std::move(found->second));
            member.source = &source;
            member.name = outputNameOf(source.path);
            if (member.dump != nullptr && member.name.process.empty()) {
                // The prefix of a dump's name is the user's choice, and the number after it is the rank.
                auto path = source.path;
                path.insert(path.find_last_not_of("0123456789", path.find_last_of("0123456789")) + 1,
                            "_rank");
                member.name = outputNameOf(path);
            }
        }
    }
    return members;
}

/// A file is a pod's if it lies where the kubelet puts that pod's logs, or is named after a listed pod.
void findPods(std::span<Member> members, const Records& records) {
    const PodIndex pods(records.pods);
    for (auto& member : members) {
        const auto file = member.source->name();
        const auto stem = file.substr(0, std::min(file.rfind(".log"), file.rfind('.')));
        member.container = containerInPath(member.source->path);
        member.pod = member.container ? pods.find(member.container->space, member.container->pod)
                                      : pods.find("", stem);
        if (member.output == nullptr || (!member.container && member.pod == nullptr)) {
            member.container.reset();
            continue;
        }
        member.container = member.container.value_or(ContainerInPath{.pod = std::string(stem)});
        // "worker-3" in a pod's name is no rank.
        member.name = {.folder = member.name.folder, .stem = member.source->path, .isStream = true};
    }
}

/// The pods of one owner may as well be tasks that have nothing to do with each other. Ranks show that they
/// are one job.
void findParallelJobs(std::span<Member> members, std::span<const Gang> gangs) {
    std::map<std::string, const Gang*> gangOfPod;
    for (const auto& gang : gangs) {
        std::ranges::for_each(gang.pods, [&](const Pod* pod) { gangOfPod[pod->id()] = &gang; });
    }
    std::set<const Gang*> parallel;
    for (auto& member : members) {
        if (member.container && member.pod != nullptr) {
            member.gang = gangOfPod[member.pod->id()];
            parallel.insert(member.output->ranks > 1 ? member.gang : nullptr);
        }
    }
    for (auto& member : members) {
        member.gang = parallel.contains(member.gang) ? member.gang : nullptr;
    }
}

/// Numbers the logs of each container's runs so that the last ones of all containers have the same number.
void numberRestarts(std::span<const Member* const> members, std::span<JobFiles::Output> outputs) {
    std::map<std::pair<std::string, std::string>, std::set<int>> runs;
    const auto runsOf = [&](const Member* member) -> std::set<int>& {
        return runs[{member->container->pod, member->container->container}];
    };
    const auto logs = filtered(members, [](const Member* member) { return member->container.has_value(); });
    std::ranges::for_each(logs, [&](const Member* log) { runsOf(log).insert(log->container->restarts); });
    const auto most = maxOf(runs, [](const auto& entry) { return std::ssize(entry.second); });
    for (const auto* log : logs) {
        const auto later = std::distance(runsOf(log).find(log->container->restarts), runsOf(log).end());
        std::ranges::find(outputs, log->output, &JobFiles::Output::file)->attempt =
            static_cast<int>(most - later);
    }
}

/// Sets of members, which grow together when they share a key.
class Sets {
public:
    explicit Sets(std::size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

    std::size_t rootOf(std::size_t member) {
        while (parents_[member] != member) {
            member = parents_[member] = parents_[parents_[member]];
        }
        return member;
    }
    void join(std::size_t a, std::size_t b) {
        const auto rootOfA = rootOf(a);
        const auto rootOfB = rootOf(b);
        parents_[std::max(rootOfA, rootOfB)] = std::min(rootOfA, rootOfB);
    }
    void joinByKey(std::size_t member, const std::string& key) {
        join(member, firstWithKey_.try_emplace(key, member).first->second);
    }

private:
    std::vector<std::size_t> parents_;
    std::unordered_map<std::string, std::size_t> firstWithKey_;
};

std::string parentOf(std::string_view folder) {
    return std::string(folder.substr(0, folder.size() < 2 ? 0 : folder.rfind('/', folder.size() - 2) + 1));
}

/// Some sites send a job's two streams to two folders.
std::string withoutStreamFolder(const std::string& folder) {
    static const std::set<std::string, std::less<>> streams = {"out/",    "err/",   "stdout/",  "stderr/",
                                                               "output/", "error/", "outputs/", "errors/"};
    const auto parent = parentOf(folder);
    return streams.contains(std::string_view(folder).substr(parent.size())) ? parent : folder;
}

std::optional<Time> lastTimeOf(const RankDump& dump) {
    return maxOf(dump.operations, &RankDump::Operation::time);
}

void joinByNames(std::span<const Member> members, Sets& sets) {
    for (std::size_t at = 0; at < members.size(); ++at) {
        const auto& member = members[at];
        const auto place = withoutStreamFolder(member.name.folder) + "\n" + member.name.stem;
        if (member.source->superseded) {
            // A later job has written over it.
            sets.joinByKey(at, place + "\n" + formatTime(member.source->imported));
            continue;
        }
        sets.joinByKey(at, place);
        if (const auto id = member.certainId(); !id.empty()) {
            // Each try of a gang has the same id.
            sets.joinByKey(at, member.gang != nullptr ? "\n" + member.gang->pods[0]->id() : id);
        }
        // The same dumps, as pickles and as JSON.
        if (const auto time = member.dump != nullptr ? lastTimeOf(*member.dump) : std::nullopt) {
            sets.joinByKey(at, std::to_string(member.dump->rank) + "@" + std::to_string(microsOf(*time)));
        }
    }
}

/// Files of single ranks that name no job belong to the one job whose output is in their folder or just
/// above.
void joinAttachments(std::span<const Member> members, Sets& sets) {
    constexpr int mostFoldersUp = 2;
    std::map<std::string, std::set<std::size_t>> jobsInFolder;
    std::set<std::size_t> settled;
    for (std::size_t at = 0; at < members.size(); ++at) {
        if (!members[at].isAttachment()) {
            jobsInFolder[members[at].name.folder].insert(sets.rootOf(at));
        }
        if (!members[at].isAttachment() || !members[at].certainId().empty() ||
            members[at].source->superseded) {
            settled.insert(sets.rootOf(at));
        }
    }
    // A job has one set of dumps. Of several, none is known to be its own.
    std::map<std::size_t, std::vector<std::size_t>> dumpsOfJob;
    std::vector<std::pair<std::size_t, std::size_t>> joins;
    for (std::size_t at = 0; at < members.size(); ++at) {
        if (!settled.insert(sets.rootOf(at)).second) {
            continue;
        }
        auto folder = members[at].name.folder;
        for (int up = 0; up < mostFoldersUp && !jobsInFolder.contains(folder); ++up) {
            folder = parentOf(folder);
        }
        const auto jobs = jobsInFolder.find(folder);
        if (jobs == jobsInFolder.end() || jobs->second.size() != 1) {
            continue;
        }
        if (members[at].dump != nullptr) {
            dumpsOfJob[*jobs->second.begin()].push_back(at);
        } else {
            joins.emplace_back(at, *jobs->second.begin());
        }
    }
    for (const auto& [job, dumps] : dumpsOfJob) {
        joins.emplace_back(dumps.size() == 1 ? dumps[0] : job, job);
    }
    std::ranges::for_each(joins, [&](const auto& pair) { sets.join(pair.first, pair.second); });
}

std::string idOf(std::span<const Member* const> members) {
    for (const auto* member : members) {
        if (auto id = member->certainId(); !id.empty()) {
            return id;
        }
    }
    const auto& name = (*std::ranges::min_element(members, {}, &Member::isAttachment))->name;
    if (name.isStream && !name.number.empty()) {
        return name.number;
    }
    // A name that many jobs share says less than its folder.
    static const std::set<std::string, std::less<>> common = {"",    "job",   "log",  "train",
                                                              "run", "slurm", "nohup"};
    const auto folder = name.folder.substr(parentOf(name.folder).size());
    if (name.process.empty() && (folder.empty() || !common.contains(name.stem))) {
        return name.stem.empty() ? std::string(members[0]->source->name()) : name.stem;
    }
    return folder.empty() ? std::string(members[0]->source->name()) : folder.substr(0, folder.size() - 1);
}

JobFiles jobOf(std::span<const Member* const> members) {
    JobFiles job{idOf(members)};
    std::map<int, const RankDump*> dumps;
    for (const auto* member : members) {
        job.sources.push_back(member->source->id);
        if (member->output != nullptr) {
            job.outputs.push_back(
                {member->output, member->name.process, member->name.attempt, member->places});
        }
        if (member->container && member->pod != nullptr) {
            job.outputs.back().node = member->pod->node;
            job.servesNode = member->pod->servesNode;
            job.gang = member->gang != nullptr ? std::optional(member->gang->record) : std::nullopt;
        }
        if (member->dump != nullptr) {
            auto& known = dumps.try_emplace(member->dump->rank, member->dump).first->second;
            known = lastTimeOf(*member->dump) > lastTimeOf(*known) ? member->dump : known;
        }
        append(job.ras, member->ras);
    }
    job.dumps = valuesOf(dumps);
    numberRestarts(members, job.outputs);
    return job;
}

} // namespace

bool JobFiles::tasksHoldRanks() const {
    return std::ranges::any_of(outputs, [](const Output& each) { return each.file->tasksHoldRanks; });
}

std::vector<const RankPlace*> JobFiles::places() const {
    std::vector<const RankPlace*> all;
    std::ranges::for_each(outputs, [&](const Output& each) { append(all, each.places); });
    return all;
}

std::vector<JobFiles> groupJobFiles(std::span<const Source> sources, const Records& records) {
    auto members = membersOf(sources, records);
    const auto gangs = findGangs(records);
    findPods(members, records);
    findParallelJobs(members, gangs);
    Sets sets(members.size());
    joinByNames(members, sets);
    joinAttachments(members, sets);
    std::map<std::size_t, std::vector<const Member*>> byRoot;
    for (std::size_t at = 0; at < members.size(); ++at) {
        byRoot[sets.rootOf(at)].push_back(&members[at]);
    }
    return mapped(byRoot, [](const auto& entry) { return jobOf(entry.second); });
}

void placeOutputLines(std::span<const JobFiles> jobs, std::vector<LogFile>& logs) {
    std::unordered_map<SourceId, LogFile*> logOf;
    std::ranges::for_each(logs, [&](LogFile& log) { logOf[log.source] = &log; });
    for (const auto& job : jobs) {
        const RankMap map(job.places());
        const bool tasksAreRanks = !job.tasksHoldRanks();
        const auto nodeOf = [&](const ProcessLabel& process) {
            const auto number = process.task.value_or(process.rank.value_or(-1));
            const auto own = process.task ? map.ofTask(number) : map.ofRank(number);
            const auto other = process.task ? map.ofRank(number) : map.ofTask(number);
            return own == noNode && tasksAreRanks ? other : own;
        };
        for (const auto& output : job.outputs) {
            if (const auto found = logOf.find(output.file->evidence.source); found != logOf.end()) {
                auto& log = *found->second;
                log.isJobOutput = true;
                log.hosts.at(0) = nodeOf(output.process);
                for (const auto& [host, process] : log.processes) {
                    log.hosts.at(host) = nodeOf(process);
                }
                std::ranges::replace(log.hosts, noNode, output.node);
            }
        }
    }
}

} // namespace faultline
