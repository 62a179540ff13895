#include "core/report/pseudonyms/log_lines.h"

#include "core/base/json.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/features/logs/present/describe.h"
#include "core/report/writers/delimited.h"
#include "core/report/writers/terminal.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::report {
namespace {

constexpr std::size_t linesPerPiece = 10'000;

std::string linesForTerminal(const Log& log, std::span<const LogRow> rows, std::span<const std::string> texts,
                             std::size_t nodeWidth) {
    std::string text;
    for (std::size_t at = 0; at < rows.size(); ++at) {
        const auto time = log.time(rows[at]);
        const auto node = log.node(rows[at]);
        text += printable(
            fmt::format("{:<24}  {:<{}}  {:<8}  {}", time ? formatUtc("%Y-%m-%dT%H:%M:%E3SZ", *time) : "-",
                        node == noNode ? "-" : log.snapshot->name(node), nodeWidth,
                        termOf(log.kind(rows[at]).severity).label, toUtf8(withoutLineEnd(texts[at]))));
        text += '\n';
    }
    return text;
}

std::string linesAsData(const Table& lines, LineForm form) {
    if (form == LineForm::csv) {
        const auto text = toCsv(lines);
        return text.substr(text.find('\n') + 1);
    }
    std::string text;
    const auto records = lines.records();
    for (const auto& record : records.items()) {
        text.append(",\n    ").append(toJson(record));
    }
    return text;
}

std::vector<std::string> piecesOf(const std::shared_ptr<const Log>& log, std::vector<LogRow> rows,
                                  LineForm form, std::size_t nodeWidth) {
    std::vector<std::string> pieces((rows.size() + linesPerPiece - 1) / linesPerPiece);
    if (form == LineForm::json || form == LineForm::csv) {
        const auto table = logs::lineTable(log, std::move(rows));
        parallelFor(pieces.size(), [&](std::size_t piece) {
            pieces[piece] = linesAsData(table.slice(piece * linesPerPiece, linesPerPiece), form);
        });
        return pieces;
    }
    const auto texts = log->rawLines(rows);
    parallelFor(pieces.size(), [&](std::size_t piece) {
        const auto first = piece * linesPerPiece;
        const auto own = std::span(texts).subspan(first, std::min(linesPerPiece, rows.size() - first));
        if (form == LineForm::terminal) {
            pieces[piece] =
                linesForTerminal(*log, std::span(rows).subspan(first, own.size()), own, nodeWidth);
            return;
        }
        for (const auto& line : own) {
            // A file's last line may lack its end, and must not run into the next file's.
            pieces[piece].append(line).append(line.ends_with('\n') ? "" : "\n");
        }
    });
    return pieces;
}

} // namespace

void writeLines(const std::shared_ptr<const Log>& log, const logs::Rows& rows, std::size_t limit,
                LineForm form, const std::function<void(std::string_view)>& write) {
    constexpr std::size_t widestNode = 24;
    std::size_t nodeWidth = 1;
    for (const auto node : log->nodesInOrder) {
        nodeWidth = std::clamp(log->snapshot->name(node).size(), nodeWidth, widestNode);
    }
    if (form == LineForm::json) {
        write(fmt::format("{{\n  \"count\": {},\n  \"lines\": [", rows.size()));
    } else if (form == LineForm::csv) {
        write(toCsv(logs::lineTable(log, {})));
    }
    limit = std::min(limit, rows.size());
    // The first batch is small, so that a pager has its first screen at once.
    for (std::size_t first = 0, size = linesPerPiece; first < limit;
         first += std::exchange(size, logs::linesPerBatch)) {
        const auto pieces = piecesOf(log, rows.slice(first, std::min(size, limit - first)), form, nodeWidth);
        for (const auto& piece : pieces) {
            const bool opensList = form == LineForm::json && first == 0;
            write(std::string_view(piece).substr(opensList ? 1 : 0));
        }
    }
    if (form == LineForm::json) {
        write(limit == 0 ? "]\n}\n" : "\n  ]\n}\n");
    }
}

} // namespace faultline::report
