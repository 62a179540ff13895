#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/logstore/kinds.h"
#include "core/logstore/templates/as_written.h"
#include "core/logstore/templates/shape.h"

#include <algorithm>
#include <map>

namespace faultline {
namespace {

/// Where no part of the text has the shape, as when a reader put the message together from several fields,
/// the whole line stands in.
std::string rowAsWritten(const Log& log, LogRow row, std::string_view raw) {
    const auto line = templates::lineAsWritten(log.shape(row), raw);
    return line ? *line : toUtf8(trim(raw));
}

std::vector<std::string_view> followersOf(const Log& log, LogRow row) {
    // Only the node's own lines count, so that it does not matter which others were loaded.
    constexpr std::size_t mostOwnLines = 10'000;
    const auto program = templates::programOf(log.shape(row));
    const auto time = log.time(row);
    const auto& file = log.files[log.fileAt(log.ordinal(row))];
    const auto isNear = [&](LogRow next) {
        return time ? log.time(next) && log.clockTime(next) - *time <= SignatureMatcher::longestRecord
                    : file.holds(log.ordinal(next));
    };
    std::vector<std::string_view> shapes;
    std::size_t ownLines = 0;
    for (auto next = row + 1; next < log.size() && isNear(next) && ownLines < mostOwnLines &&
                              shapes.size() < SignatureMatcher::linesThatFollow;
         ++next) {
        if (log.node(next) != log.node(row)) {
            continue;
        }
        ++ownLines;
        if (!log.kind(next).continues && templates::programOf(log.shape(next)) == program) {
            shapes.push_back(log.shape(next));
        }
    }
    return shapes;
}

/// The rows of each signature's place and title.
using RowsByTitle = std::map<std::pair<std::uint32_t, std::string>, std::vector<LogRow>>;

} // namespace

LineSignatures::LineSignatures(std::vector<Signature> signatures, std::span<const std::string_view> shapes)
    : signatures_(std::move(signatures)), matcher_(signatures_), ofShape_(shapes.size(), none) {
    constexpr std::size_t shapesAtOnce = 4096;
    auto batches = parallelBatches(shapes.size(), shapesAtOnce, [&](auto own) {
        decltype(candidates_) unsettled;
        for (const auto shape : own) {
            auto candidates = matcher_.candidates(shapes[shape]);
            if (templates::programOf(shapes[shape]) == jobOutputProgram) {
                std::erase_if(candidates, [&](const auto& each) { return !signatures_[each.index].guess; });
            }
            if (!matcher_.settles(candidates)) {
                unsettled.emplace(shape, std::move(candidates));
            } else if (!candidates.empty()) {
                ofShape_[shape] = candidates[0].index;
            }
        }
        return unsettled;
    });
    std::ranges::for_each(batches, [&](auto& unsettled) { candidates_.merge(unsettled); });
}

/// In the order of their files, so that each stored chunk is unpacked once.
std::vector<LogRow> LineSignatures::unsettledRows(const Log& log) const {
    auto rows = log.rowsOfKinds(log.rows(), [&](const LineKind& kind) {
        return !kind.continues && candidates_.contains(kind.shape);
    });
    log.sortInFileOrder(rows);
    return rows;
}

LineSignatures::Read LineSignatures::readLines(const Log& log) const {
    constexpr std::size_t rowsAtOnce = 16'384;
    const auto rows = unsettledRows(log);
    std::vector<RowsByTitle> batches((rows.size() + rowsAtOnce - 1) / rowsAtOnce);
    parallelFor(batches.size(), [&](std::size_t batch) {
        const auto rest = std::span(rows).subspan(batch * rowsAtOnce);
        const auto own = rest.first(std::min(rest.size(), rowsAtOnce));
        const auto raw = log.rawLines(own);
        for (std::size_t at = 0; at < own.size(); ++at) {
            std::optional<std::string> written;
            const auto asWritten = [&]() -> std::string_view {
                return written ? *written : written.emplace(rowAsWritten(log, own[at], raw[at]));
            };
            const auto match = matcher_.match(candidates_.at(log.kind(own[at]).shape),
                                              {asWritten, [&] { return followersOf(log, own[at]); }});
            batches[batch][match ? std::pair(match->index, match->title) : std::pair(none, std::string())]
                .push_back(own[at]);
        }
    });
    RowsByTitle all;
    for (auto& batch : batches) {
        for (const auto& [key, own] : std::exchange(batch, {})) {
            std::ranges::copy(own, std::back_inserter(all[key]));
        }
    }

    // A capture such as a process id would make a kind of every line.
    constexpr std::size_t mostTitles = 256;
    std::map<std::uint32_t, std::size_t> titles;
    std::ranges::for_each(all, [&](const auto& entry) { ++titles[entry.first.first]; });
    Read read{signatures_};
    for (const auto& [key, own] : all) {
        auto index = key.first;
        if (index != none && titles[index] > mostTitles) {
            read.signatures[index].title = matcher_.plainTitle(index);
        } else if (index != none && key.second != signatures_[index].title) {
            read.signatures.emplace_back(signatures_[index]).title = key.second;
            index = static_cast<std::uint32_t>(read.signatures.size() - 1);
        }
        std::ranges::for_each(own, [&](LogRow row) { read.ofRow.emplace_back(row, index); });
    }
    std::ranges::sort(read.ofRow);
    return read;
}

} // namespace faultline
