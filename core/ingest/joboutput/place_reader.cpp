#include "core/ingest/joboutput/place_reader.h"

#include "core/base/error.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/cluster/text_chunk.h"
#include "core/ingest/limits.h"

namespace faultline::ingest {
namespace {

using Of = RankPlace::Of;

std::optional<int> rankOf(std::optional<std::int64_t> number) {
    return number && *number >= 0 && *number <= mostRanks ? std::optional(static_cast<int>(*number))
                                                          : std::nullopt;
}

/// A list that a torn line cut short names no node for certain.
std::vector<std::string> hostsOfList(std::string_view hostlist) {
    constexpr std::size_t mostOfJob = 100'000;
    try {
        auto hosts = expandHostlist(hostlist);
        return hosts.size() <= mostOfJob ? hosts : std::vector<std::string>();
    } catch (const Error&) {
        return {};
    }
}

} // namespace

void PlaceReader::read(LineNumber firstLine, std::string_view lines) {
    const bool isColoured = contains(lines, "\x1B");
    std::string cleaned;
    for (line_ = firstLine; !lines.empty(); ++line_) {
        auto line = lines.substr(0, lines.find('\n'));
        lines.remove_prefix(std::min(line.size() + 1, lines.size()));
        if (isColoured && contains(line, "\x1B")) {
            line = cleaned = cleanedLine(line);
        }
        Stamp ignored;
        linesOfContainer_ += takeContainerStamp(line, ignored) ? 1 : 0;
        while (!line.empty()) {
            readMessage(takeMessage(line));
        }
    }
}

void PlaceReader::readMessage(std::string_view text) {
    auto line = splitOutputLine(text);
    line.host = line.host.empty() ? std::string_view(container_.pod) : line.host;
    readPrefixes(line);
    ras_.read(line.message, line_);
    if (const auto match = catalog::placePatterns().match(line.message); match.pattern != nullptr) {
        readStatement(line, match);
    }
}

void PlaceReader::readPrefixes(const OutputLine& line) {
    const auto& process = line.process;
    file_.doublesRanks = file_.doublesRanks || line.doublesRank;
    file_.tasksHoldRanks = file_.tasksHoldRanks || process.localRank ||
                           (process.task && process.rank && process.task != process.rank);
    file_.ranks = std::max(file_.ranks, process.rank.value_or(-1) + 1);
    highestTask_ = std::max(highestTask_, process.task.value_or(-1));
    linesWithTask_ += process.task ? 1 : 0;
    // pdsh's label is known for a host's by the prefix after it.
    if (line.host.empty() ||
        (line.hostIsGuess && !line.isOfParallelJob && !contains(line.message.substr(0, 24), "[launch.py:"))) {
        return;
    }
    if (process.pid) {
        if (lastWriter_ == linesByWriter_.end() || lastWriter_->first.second != process.pid ||
            lastWriter_->first.first != line.host) {
            lastWriter_ = linesByWriter_.size() < maxHosts
                              ? linesByWriter_.try_emplace({std::string(line.host), *process.pid}).first
                              : linesByWriter_.begin();
        }
        // Its first line has said all that its prefix can.
        if (++lastWriter_->second > 1 && !process.rank) {
            return;
        }
    }
    if (process.task) {
        add(line.host, Of::tasks, {*process.task, *process.task});
    } else if (process.rank) {
        add(line.host, Of::ranks, {*process.rank, *process.rank});
    } else {
        add(line.host);
    }
}

void PlaceReader::readStatement(const OutputLine& line, const catalog::PlacePatterns::Match& match) {
    const auto found = catalog::placePatterns().captures(match, line.message);
    file_.jobId = file_.jobId.empty() ? std::string(found["job"]) : file_.jobId;
    file_.tasksHoldRanks = file_.tasksHoldRanks || match.pattern->nested || !found["local"].empty();
    if (!found["heading"].empty()) {
        headings_[line.process.task] = nodeNameOf(found["heading"]);
    }
    for (const auto& each : hostsOfList(found["hosts"])) {
        add(nodeNameOf(each));
    }
    const auto host = found["host"].empty() ? line.host : nodeNameOf(found["host"]);
    for (const auto& range : parseRankRanges(found["tasks"])) {
        add(host, match.pattern->scheduled ? Of::scheduledTasks : Of::tasks, range);
    }
    if (!found["rank"].empty()) {
        readRank(line, found, host);
    } else if (!found["host"].empty()) {
        add(host);
    }
}

void PlaceReader::readRank(const OutputLine& line, const catalog::PatternSet::Captures& found,
                           std::string_view host) {
    const auto rank = rankOf(found.number("rank"));
    const auto local = rankOf(found.number("local"));
    const auto outOf = rankOf(found.number("of"));
    if (!rank || local > rank) {
        return;
    }
    const auto heading = local ? std::exchange(headings_[line.process.task], "") : "";
    host = heading.empty() ? host : heading;
    // The ranks of a node are numbered without gaps, from local rank 0.
    add(host, Of::ranks, {*rank - local.value_or(0), *rank}, outOf.value_or(0));
    if (const auto task = line.process.task; task && local) {
        add(host, Of::tasks, {*task, *task});
    }
    file_.ranks = std::max(file_.ranks, outOf.value_or(*rank + 1));
}

void PlaceReader::add(std::string_view host, Of of, std::pair<int, int> range, int outOf) {
    constexpr std::size_t mostPlaces = 2'000'000;
    if (host.empty() || places_.size() >= mostPlaces) {
        return;
    }
    const bool isNew = !hosts_.contains(host) && hosts_.emplace(host).second;
    const bool hasMoved =
        of != Of::job && std::exchange(lastHosts_[{of, range.first, range.second, outOf}], host) != host;
    if (isNew || hasMoved) {
        places_.push_back({std::string(host),
                           {noNode, of, range.first, range.second, outOf, {file_.evidence.source, line_}}});
    }
}

/// A process has one host. If it seems to have two, and one name ends in the other, a line was torn.
std::set<std::string> PlaceReader::tornNames() const {
    std::map<int, std::vector<std::pair<std::size_t, std::string>>> namesByPid;
    for (const auto& [writer, lines] : linesByWriter_) {
        namesByPid[writer.second].emplace_back(lines, writer.first);
    }
    std::set<std::string> torn;
    std::set<std::string> whole;
    for (auto& [pid, names] : namesByPid) {
        constexpr std::size_t mostCompared = 64;
        std::ranges::sort(names, std::greater());
        for (const auto& entry : names) {
            const auto& name = entry.second;
            const bool isTorn = std::ranges::any_of(firstOf(names, mostCompared), [&](const auto& other) {
                return other.first > entry.first &&
                       (other.second.ends_with(name) || name.ends_with(other.second));
            });
            (isTorn ? torn : whole).insert(name);
        }
    }
    std::erase_if(torn, [&](const auto& name) { return whole.contains(name); });
    return torn;
}

void PlaceReader::finish(RecordBuilder& out) {
    const auto torn = tornNames();
    // A few lines that start like srun's label are a program's own.
    const bool hasLabels = linesWithTask_ * 4 >= line_;
    const bool isOfContainer = !container_.pod.empty() || linesOfContainer_ * 10 > (line_ - 1) * 9;
    for (auto& [host, stated] : places_) {
        if (!torn.contains(host)) {
            stated.node = out.node(isOfContainer ? spellingInContainer(container_.space, host) : host);
            highestTask_ =
                std::max(highestTask_, hasLabels && stated.of == Of::scheduledTasks ? stated.last : -1);
            out.records.rankPlaces.push_back(stated);
        }
    }
    file_.ranks = std::max(file_.ranks, hasLabels && !file_.tasksHoldRanks ? highestTask_ + 1 : 0);
    out.records.outputs.push_back(file_);
    append(out.records.ras, ras_.finish());
}

} // namespace faultline::ingest
