#include "core/ingest/logs/log_reading.h"

#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/pods.h"
#include "core/cluster/text_chunk.h"
#include "core/ingest/format.h"
#include "core/ingest/limits.h"
#include "core/ingest/line_reader.h"
#include "core/ingest/logs/host_in_path.h"

#include <algorithm>
#include <map>
#include <utility>

namespace faultline::ingest {
namespace {

void tellOf(Source& source, const PeerOutlier& outlier, std::string_view what) {
    if (outlier.count > 0) {
        source.warnings.push_back(fmt::format(
            "{}:{}: {}{}", source.path, outlier.first, what,
            outlier.count > 1 ? fmt::format(" ({} in all)", counted(outlier.count, "line")) : ""));
    }
}

/// A hash of a log's first lines. Empty if the log is too short to be recognised by them.
std::string openingOf(std::string_view text) {
    constexpr int lines = 8;
    std::size_t size = 0;
    for (int line = 0; line < lines; ++line) {
        const auto end = text.find('\n', size);
        if (end == std::string_view::npos) {
            return {};
        }
        size = end + 1;
    }
    return hashOf(text.substr(0, size));
}

bool isLocalhost(std::string_view host) {
    return host == "localhost" || host.starts_with("localhost.") || host == "(none)";
}

} // namespace

void LogReading::add(std::string_view lines, OrderedPool& pool, store::PendingImport& pending) {
    // A block takes whole pieces, and one of this size cannot give it more than the most lines that it may
    // have.
    constexpr std::size_t pieceBytes = store::maxBlockLines / 2;
    while (!lines.empty()) {
        const auto piece = lines.substr(0, std::min(lines.find('\n', pieceBytes), lines.size() - 1) + 1);
        lines.remove_prefix(piece.size());
        if (firstLine_ > 1) {
            text_.reserve(store::blockBytes + (2 * pieceBytes));
        }
        text_ += piece;
        lines_ += countLineEnds(piece);
        if (lines_ >= store::blockLines || text_.size() >= store::blockBytes) {
            flush(pool, pending);
        }
    }
}

void LogReading::flush(OrderedPool& pool, store::PendingImport& pending) {
    auto lines = std::exchange(text_, {});
    if (lines.empty()) {
        return;
    }
    const auto firstLine = std::exchange(firstLine_, firstLine_ + std::exchange(lines_, 0));
    if (firstLine == 1) {
        opening_ = openingOf(lines);
    }
    const auto bytes = lines.size();
    BlockStart start{firstLine, relay_, hostMayBeInPath_};
    const bool remembers = relay_.relay() != Relay::none && relay_.relay() != Relay::prefixes;
    for (const auto line : remembers ? split(withoutLineEnd(lines), '\n') : std::vector<std::string_view>()) {
        const auto cleaned = contains(line, "\x1B") ? cleanedLine(line) : std::string();
        auto text = withoutLineEnd(cleaned.empty() ? line : cleaned);
        relay_.take(text);
    }
    pool.submit(bytes,
                [self = shared_from_this(), firstLine, start = std::move(start), text = std::move(lines),
                 &pending]() mutable -> OrderedPool::Result {
                    auto block = readBlock(text, start, self->parser_, self->vocabulary_);
                    auto packed = store::packLines(std::move(text), block.heads, block.columns);
                    return [self, firstLine, &pending, block = std::move(block), packed = std::move(packed)] {
                        self->absorb(block);
                        pending.addLogChunk(self->source_, firstLine, packed);
                    };
                });
}

void LogReading::absorb(const Block& block) {
    for (const auto kind :
         {&PeerOutliers::timeless, &PeerOutliers::junk, &PeerOutliers::salvaged, &PeerOutliers::folded}) {
        (peerOutliers_.*kind).add((block.peerOutliers.*kind).first, (block.peerOutliers.*kind).count);
    }
    const auto& columns = block.columns;
    for (std::size_t line = 0; line < columns.kinds.size(); ++line) {
        const bool timed = columns.kinds[line] > Stamp::Kind::continues;
        messages_ += timed ? 1 : 0;
        withoutHost_ += timed && columns.hosts[line] == 0 ? 1 : 0;
    }
    dates_.add(columns);
}

void LogReading::settleHost(Source& source, const Origin& origin) {
    hosts_ = vocabulary_.hosts();
    // Every node calls itself localhost until it has its name, so those lines are not all one node's.
    const bool nameless = std::ranges::any_of(hosts_, isLocalhost);
    const bool namesOthers =
        (!source.options.onlyHost || source.options.host.empty()) &&
        std::ranges::any_of(hosts_, [](const auto& host) { return !host.empty() && !isLocalhost(host); });
    if (namesOthers && (withoutHost_ == 0 || source.options.host.empty())) {
        return;
    }
    source.host = source.options.host;
    // The path of an answer names a server, and that of a list of events a cluster.
    if (source.provenance.pulled) {
        source.warnings.push_back(source.path +
                                  ": its lines name no node. Remove it, and pull it again with its "
                                  "label or column for nodes mapped to the role node");
    } else if (source.host.empty() && hostMayBeInPath_ && peerOutliers_.folded.count == 0 &&
               source.name() != sectionOfEvents) {
        source.host = hostOfPath(origin);
        if (!source.host.empty() || !nameless) {
            source.warnings.push_back(source.path + ": " + warningOfHostByPath(source.host));
        }
    }
    for (auto& host : hosts_) {
        host = !source.host.empty() && (host.empty() || !namesOthers) ? source.host : host;
    }
}

/// A job prints what it likes, so lines without a time or with odd bytes call for no warning.
void LogReading::concludeJobOutput(Source& source, const Records& records) {
    source.records = isOnlyJobOutput(source) ? source.lines : source.records;
    hosts_ = vocabulary_.hosts();
    std::map<std::string_view, std::string_view> placed;
    std::ranges::for_each(records.hosts, [&](const auto& host) { placed[hostInSpelling(host)] = host; });
    for (auto& host : hosts_) {
        if (!processOfPlaceholder(host)) {
            host = placed.contains(host) ? placed.at(host) : "";
        }
    }
}

void LogReading::conclude(Source& source, const Origin& origin, const Records& records) {
    if (!records.outputs.empty()) {
        concludeJobOutput(source, records);
        return;
    }
    const auto tell = [&](const std::string& note) { source.warnings.push_back(source.path + ": " + note); };
    tellOf(source, peerOutliers_.junk, "not text: kept as it is, with the message before it");
    tellOf(source, peerOutliers_.salvaged, "holds bytes that are not text; the message beside them was read");
    tellOf(source, peerOutliers_.timeless, "has no time, and is kept with the message before it");
    tellOf(source, peerOutliers_.folded,
           "stands under a banner of several nodes, and is kept once, without a node. Gather it without "
           "clush -b or dshbak -c");
    source.skippedLines += peerOutliers_.junk.count;
    source.records = source.lines - std::min(source.lines, source.skippedLines);
    source.status = source.skippedLines > 0 ? SourceStatus::partial : source.status;
    if (vocabulary_.overflowed()) {
        tell(fmt::format("it has over {} of distinct messages, or over {}: further ones share the template "
                         "<*>, or have no node",
                         formatBytes(maxShapeBytes), counted(maxHosts, "host")));
    }
    if (messages_ == 0) {
        tell("no line of it has a time, so it is off the clock");
    } else if (dates_.hasUptimes && !source.options.boot) {
        tell(fmt::format("it counts from the node's boot, so it is off the clock until that is given: --set "
                         "'clock.{}.boot=TIME'",
                         source.name()));
    }
    if (dates_.uptimeRestarts) {
        tell(
            "its uptimes start again, as over several boots, and one boot time cannot be right for them all");
    }
    if (dates_.hasStrays) {
        tell("some of its lines are dated months from those around them, as by a host with a wrong clock");
    }
    if (dates_.lacksZone && source.options.zone.empty()) {
        tell("its times name no zone, and were read as UTC. --tz sets another");
    }
    // Without dates, equal lines need not be the same ones: every boot starts alike.
    source.provenance.opening = dates_.dated || dates_.yearless ? opening_ : "";
    settleHost(source, origin);
}

void LogReading::store(store::PendingImport& pending) const {
    pending.finishLog(source_, hosts_, vocabulary_.shapes());
}

void dateLogs(std::span<const FinishedLog> logs, std::vector<std::pair<Time, Time>> dated,
              store::PendingImport& pending) {
    std::vector<UndatedLog> withoutYear;
    for (const auto& log : logs) {
        if (log.dates.dated) {
            dated.push_back(*log.dates.dated);
        }
        if (log.dates.yearless) {
            withoutYear.push_back({log.source, *log.dates.yearless, log.dates.dated});
        }
    }
    // Thousands of jobs leave files of the same few days.
    for (auto& [first, last] : dated) {
        first = std::chrono::floor<std::chrono::days>(first);
        last = std::chrono::ceil<std::chrono::days>(last);
    }
    sortUnique(dated);
    const auto guesses = settleYears(withoutYear, dated, now());
    auto guess = guesses.begin();
    for (const auto& log : logs) {
        auto& source = *log.source;
        LogFile file{source.id};
        if (log.dates.dated) {
            std::tie(file.earliest, file.latest) = *log.dates.dated;
        }
        if (const auto& span = log.dates.yearless) {
            source.provenance.year = file.year = guess->year;
            file.earliest = std::min(span->earliest.from(file.year), file.earliest.value_or(Time::max()));
            file.latest = std::max(span->latest.from(file.year), file.latest.value_or(Time::min()));
            if (!guess->note.empty()) {
                source.warnings.push_back(source.path + ": " + guess->note);
            }
            ++guess;
        }
        pending.updateSource(source);
        pending.dateLog(file, {Zone(source.options.zone), file.year, {}, source.options.boot}, log.sizes);
    }
}

} // namespace faultline::ingest
