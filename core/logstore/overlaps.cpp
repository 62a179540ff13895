#include "core/logstore/overlaps.h"

#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace faultline {
namespace {

/// An index into Log::files.
using FileNumber = std::uint32_t;

class OverlapFinder {
public:
    OverlapFinder(const Log& log, std::vector<std::size_t> prints)
        : log_(&log), prints_(std::move(prints)), shared_(prints_.size()), masked_(prints_.size()),
          spans_(log.files.size()) {
        FileNumber file = 0;
        for (const auto row : log.rows()) {
            const auto ordinal = log.ordinal(row);
            file = log.files[file].holds(ordinal) ? file : log.fileAt(ordinal);
            if (const auto time = log.time(row)) {
                spans_[file] = {std::min(spans_[file].first, *time), *time};
            }
            if (isVague(row)) {
                auto& last = lastVague_[{file, log.node(row)}];
                last = std::max(last, ordinal);
            }
        }
    }

    void pairUp(std::span<const LogRow> group) {
        members_.clear();
        for (const auto row : group) {
            const auto file = log_->fileAt(log_->ordinal(row));
            members_.push_back({prints_[log_->ordinal(row)], ~log_->files[file].lines, file, row});
        }
        std::ranges::sort(members_, std::less());
        std::size_t repeat = 0;
        for (std::size_t at = 0; at < members_.size(); ++at) {
            const auto& member = members_[at];
            const bool sameText = at > 0 && members_[at - 1].print == member.print;
            repeat = sameText && members_[at - 1].file == member.file ? repeat + 1 : 0;
            originals_.resize(sameText ? originals_.size() : 0);
            if (repeat == originals_.size()) {
                originals_.push_back(member);
            } else {
                addCopy(member, originals_[repeat]);
            }
            if (sameText && originals_[0].file != member.file) {
                shared_[log_->ordinal(member.row)] = true;
            }
        }
    }

    /// For each ordinal.
    std::vector<bool> masked() {
        for (const auto& [files, overlap] : overlaps_) {
            if (!isReal(files, overlap)) {
                continue;
            }
            std::ranges::for_each(overlap.copies, [&](Ordinal copy) { masked_[copy] = true; });
            maskCutEnds(overlap.first, overlap.last);
            maskCutEnds({overlap.first.second, overlap.first.first},
                        {overlap.last.second, overlap.last.first});
        }
        return std::move(masked_);
    }

    std::vector<LogStorage::Copy> copies() const {
        const auto importOf = [&](FileNumber file) {
            return log_->snapshot->source(log_->files[file].source).imported;
        };
        std::vector<LogStorage::Copy> found;
        for (const auto& [files, overlap] : overlaps_) {
            if (isReal(files, overlap)) {
                found.push_back({overlap.first.second, overlap.last.second, log_->files[files.ofCopy].source,
                                 importOf(files.ofCopy) < importOf(files.ofOriginal), overlap.originals});
            }
        }
        return found;
    }

private:
    /// Sorts equal lines together, those of the longest file first.
    struct Member {
        std::size_t print = 0;
        std::uint32_t shortness = 0;
        FileNumber file = 0;
        LogRow row = 0;

        auto operator<=>(const Member&) const = default;
    };
    struct FilePair {
        FileNumber ofCopy = 0;
        FileNumber ofOriginal = 0;
        /// Vague lines are judged node by node.
        std::optional<NodeId> vague;

        auto operator<=>(const FilePair&) const = default;
    };
    using Twins = std::pair<Ordinal, Ordinal>;
    struct Overlap {
        std::vector<Ordinal> copies;
        std::vector<Ordinal> originals;
        Twins first{UINT32_MAX, 0};
        Twins last;
        bool varied = false;
    };

    /// Without a time or a node, equal text does not make one line: every boot starts alike.
    bool isVague(LogRow row) const { return !log_->time(row) || log_->node(row) == noNode; }

    void addCopy(const Member& copy, const Member& original) {
        const Twins twins(log_->ordinal(copy.row), log_->ordinal(original.row));
        auto& overlap = overlaps_[{copy.file, original.file,
                                   isVague(copy.row) ? std::optional(log_->node(copy.row)) : std::nullopt}];
        overlap.copies.push_back(twins.first);
        overlap.originals.push_back(twins.second);
        overlap.first = std::min(overlap.first, twins);
        overlap.last = std::max(overlap.last, twins);
        overlap.varied = overlap.varied || prints_[overlap.copies[0]] != copy.print;
        // A file may end in the last of several equal lines, and the next start with it.
        for (auto each = originals_.rbegin(); each != originals_.rend() && !shared_[log_->ordinal(each->row)];
             ++each) {
            shared_[log_->ordinal(each->row)] = true;
        }
    }

    bool isReal(const FilePair& files, const Overlap& overlap) const {
        if (files.vague) {
            return endIsShared(files.ofCopy, *files.vague) || endIsShared(files.ofOriginal, *files.vague);
        }
        const auto [older, newer] = std::minmax(files.ofCopy, files.ofOriginal,
                                                [&](auto a, auto b) { return spans_[a] < spans_[b]; });
        const auto meeting = spans_[older].last;
        if (meeting != spans_[newer].first || meeting != std::chrono::floor<std::chrono::seconds>(meeting) ||
            overlap.copies.size() == log_->files[files.ofCopy].lines) {
            return true;
        }
        // They only meet, in the second of a rotation, where a program may have said the same thing again.
        return overlap.varied && shared_[lastOf(older)] && shared_[log_->files[newer].firstOrdinal];
    }

    bool endIsShared(FileNumber file, NodeId node) const {
        const auto last = lastVague_.at({file, node});
        return shared_[last] || (last > log_->files[file].firstOrdinal && shared_[last - 1] && isCut(last));
    }

    /// A copy of a growing log may stop inside a line, and a log's tail may start inside a line or a message.
    /// Each pair is a line, and its twin in another file.
    void maskCutEnds(Twins first, Twins last) {
        const auto& own = log_->files[log_->fileAt(first.first)];
        const auto other = log_->fileAt(first.second);
        const auto cut = last.first + 1;
        if (cut == own.firstOrdinal + own.lines - 1 && last.second < lastOf(other) && !shared_[cut] &&
            isCut(cut) && textOf(last.second + 1).starts_with(textOf(cut))) {
            masked_[cut] = true;
        }
        constexpr Ordinal longestMessage = 200;
        const auto before = first.first - own.firstOrdinal;
        if (before > longestMessage || before > first.second - log_->files[other].firstOrdinal) {
            return;
        }
        for (Ordinal back = 1; back <= before && !shared_[first.first - back]; ++back) {
            const auto text = textOf(first.first - back);
            const auto whole = textOf(first.second - back);
            const bool startsBoth = first.second - back == log_->files[other].firstOrdinal;
            if (back == before ? !whole.ends_with(text) : whole != text) {
                return;
            }
            if (!masked_[first.second - back] && !(startsBoth && whole == text)) {
                masked_[first.first - back] = true;
            }
        }
    }

    Ordinal lastOf(FileNumber file) const {
        return log_->files[file].firstOrdinal + log_->files[file].lines - 1;
    }

    bool isCut(Ordinal ordinal) const { return !textOf(ordinal).ends_with('\n'); }

    std::string textOf(Ordinal ordinal) const {
        const auto place = log_->evidenceAt(ordinal);
        const auto chunk = log_->snapshot->textAt(place);
        return chunk ? std::string(chunk->rawLine(place.line)) : std::string();
    }

    struct Span {
        Time first = Time::max();
        Time last;

        auto operator<=>(const Span&) const = default;
    };

    const Log* log_;
    std::vector<std::size_t> prints_;
    /// Another file has the same line.
    std::vector<bool> shared_;
    std::vector<bool> masked_;
    std::vector<Span> spans_;
    std::map<std::pair<FileNumber, NodeId>, Ordinal> lastVague_;
    std::map<FilePair, Overlap> overlaps_;
    std::vector<Member> members_;
    std::vector<Member> originals_;
};

/// Gives how many it dropped.
std::size_t dropMaskedRows(const Log& log, LogStorage& storage, LineCounts& counts) {
    std::vector<LogRow> kept;
    kept.reserve(log.size());
    for (const auto row : log.rows()) {
        if (storage.masked[log.ordinal(row)]) {
            --counts.ofVariant[log.kindIndex(row) / 2];
            counts.offClock -= log.time(row) ? 0 : 1;
        } else {
            kept.push_back(row);
        }
    }
    const auto dropped = log.size() - kept.size();
    if (dropped > 0) {
        storage.pick(kept);
    }
    return dropped;
}

} // namespace

void maskOverlaps(Log& log, LogStorage& storage, LineCounts& counts) {
    const auto alike = lookalikesOf(log);
    if (alike.rows.empty()) {
        return;
    }
    OverlapFinder finder(log, fingerprintsOf(log, storage, alike.rows));
    std::uint32_t first = 0;
    for (const auto end : alike.ends) {
        finder.pairUp(std::span(alike.rows).subspan(first, end - first));
        first = end;
    }
    storage.copies = finder.copies();
    storage.masked = finder.masked();
    const auto dropped = dropMaskedRows(log, storage, counts);

    std::vector<Phrase> names;
    for (const auto& each : log.files) {
        const auto own = storage.masked.begin() + each.firstOrdinal;
        if (std::find(own, own + each.lines, true) != own + each.lines) {
            names.emplace_back(std::string(log.snapshot->source(each.source).name()));
        }
    }
    if (!names.empty()) {
        log.remarks.push_back({Tone::notice, fmt::format("Also in another file, and so counted once: {} of ",
                                                         counted(dropped, "line")) +
                                                 listed(names, 2) + "."});
    }
}

} // namespace faultline
