#include "core/ingest/nccl/text_output.h"

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/cluster/cuda_errors.h"
#include "core/ingest/nccl/collectives.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest {

void NcclTextOutput::read(const Line& line, std::span<std::string_view> said, std::string_view collective) {
    line_ = line.number;
    collective_ = collective;
    if (said[0].starts_with('#')) {
        said[0].remove_prefix(1);
        readComment(said.subspan(said[0].empty() ? 1 : 0));
        return;
    }
    if (columns_ && NcclColumns::startsRow(said)) {
        readRow(said, line.ended);
    } else if (brokenRow_ && std::ranges::all_of(said, NcclColumns::isFigure)) {
        continueRow(said);
    }
    // A rank that dies in the middle of a row says so on that row's line.
    readMessage(line.text);
}

void NcclTextOutput::finish() {
    finishRun();
    std::ranges::move(std::exchange(runs_, {}), std::back_inserter(file_->records.ncclRuns));
}

NcclRun& NcclTextOutput::enter(Stage stage, bool repeatable) {
    if (run_ && (stage < stage_ || (stage == stage_ && !repeatable))) {
        finishRun();
    }
    if (!run_) {
        run_ = {.evidence = file_->at(line_), .collective = collective_};
    }
    stage_ = stage;
    run_->lastLine = line_;
    return *run_;
}

void NcclTextOutput::finishRun() {
    finishRow();
    if (auto run = std::exchange(run_, std::nullopt); run && overlaps(*run)) {
        dropOverlapping(std::move(*run));
        afterOverlap_ = true;
    } else if (run) {
        run->ranks = std::max(run->ranks, run->devices.size());
        runs_.push_back(std::move(*run));
        afterOverlap_ = false;
    }
    overlap_ = {};
    columns_.reset();
}

bool NcclTextOutput::overlaps(const NcclRun& run) const {
    // A script may print a run's last line again, so that alone shows nothing.
    const bool hasStrayEnd = overlap_.lastLines > 1 || (run.finished && run.rows.empty());
    const bool followsOpenRun = !runs_.empty() && !runs_.back().finished && runs_.back().failures.empty();
    return (overlap_.rankZeros > 1 && (followsOpenRun || afterOverlap_ || !run.finished)) ||
           overlap_.headerRepeats || (hasStrayEnd && followsOpenRun) ||
           (afterOverlap_ && run.devices.empty() && run.failures.empty());
}

void NcclTextOutput::dropOverlapping(NcclRun run) {
    // Each process that started to print made the one before it look like a run that had died.
    auto first = run.evidence.line;
    while (!runs_.empty() && !runs_.back().finished && runs_.back().failures.empty()) {
        first = runs_.back().evidence.line;
        runs_.pop_back();
    }
    if (!afterOverlap_) {
        file_->skip(first,
                    "several processes each ran alone as rank 0 and printed at once, so their rows cannot be "
                    "told apart. For one run of all nodes, build nccl-tests with MPI=1 and start it with "
                    "mpirun or srun --mpi=pmix. For a run on each, label the lines, as srun -l does");
    }
    if (!run.failures.empty()) {
        runs_.push_back({.evidence = run.evidence,
                         .lastLine = run.lastLine,
                         .collective = run.collective,
                         .failures = std::move(run.failures)});
    }
}

void NcclTextOutput::readComment(Words said) {
    const auto startsWith = [&](std::string_view a, std::string_view b) {
        return said.size() > 2 && said[0] == a && said[1] == b;
    };
    if (startsWith("nccl-tests", "version") || startsWith("rccl-tests", "version")) {
        auto& run = enter(Stage::version);
        run.libraryVersion = said.back().substr(said.back().find('=') + 1);
    } else if (startsWith("Collective", "test") && said[2] == "starting:") {
        enter(Stage::collective).collective = collectiveIn(said.back());
    } else if (!said.empty() && said[0] == "nThread") {
        enter(Stage::parameters);
    } else if (said.size() == 2 && said[0] == "Using" && said[1] == "devices") {
        enter(Stage::devices);
    } else if (said.size() > 3 && said[0] == "Rank") {
        readDevice(said);
    } else if (const auto header = said.empty() ? std::nullopt : NcclColumns::fromHeader(said)) {
        readHeader(*header);
    } else if (run_ && startsWith("Out", "of") && said.size() > 5) {
        run_->outOfBounds = parseInteger(said[5]).value_or(0);
    } else if (run_ && startsWith("Avg", "bus")) {
        enter(Stage::finished, true).finished = true;
        ++overlap_.lastLines;
        finishRow();
        columns_.reset();
    }
}

void NcclTextOutput::readHeader(const NcclColumns& header) {
    const bool repeats = run_ && stage_ == Stage::table && run_->rows.empty() && run_->failures.empty();
    enter(Stage::table, repeats);
    overlap_.headerRepeats = overlap_.headerRepeats || repeats;
    columns_ = header;
}

/// "Rank 0 Group 0 Pid 77184 on HOST device 0 [0000:9d:00] NVIDIA H100"
void NcclTextOutput::readDevice(Words said) {
    const auto on = std::ranges::find(said, "on");
    if (said.end() - on < 4 || on[2] != "device") {
        file_->skip(line_, "a rank whose host cannot be read");
        return;
    }
    Gpu gpu{static_cast<int>(parseInteger(on[3]).value_or(0))};
    for (const auto word : Words(on + 4, said.end())) {
        if (word.starts_with('[') && word.ends_with(']') && gpu.bus.empty()) {
            gpu.bus = word.substr(1, word.size() - 2);
        } else {
            gpu.model.append(gpu.model.empty() ? "" : " ").append(word);
        }
    }
    enter(Stage::devices, true).devices.push_back({nodeNamed(on[1]), file_->gpu(gpu)});
    overlap_.rankZeros += said[1] == "0" ? 1 : 0;
}

void NcclTextOutput::readRow(Words row, bool ended) {
    finishRow();
    if (!run_ || !columns_) {
        return;
    }
    run_->lastLine = line_;
    const NcclRun::Row start{.bytes = static_cast<std::uint64_t>(parseInteger(row[0]).value_or(0)),
                             .line = line_};
    const auto figures = columns_->figuresOf(row);
    if (figures.size() == columns_->figureCount()) {
        addRow(start, figures);
    } else if (ended) {
        brokenRow_ = {start, {figures.begin(), figures.end()}};
    }
}

/// A message from the library often lands inside a row, whose rest then has a line of its own.
void NcclTextOutput::continueRow(Words rest) {
    if (brokenRow_ && columns_) {
        auto& figures = brokenRow_->second;
        figures.insert(figures.end(), rest.begin(), rest.end());
        if (figures.size() >= columns_->figureCount()) {
            finishRow();
        }
    }
}

void NcclTextOutput::finishRow() {
    if (const auto broken = std::exchange(brokenRow_, std::nullopt); broken && !broken->second.empty()) {
        addRow(broken->first, std::vector<std::string_view>(broken->second.begin(), broken->second.end()));
    }
}

void NcclTextOutput::addRow(NcclRun::Row row, Words figures) {
    if (run_ && columns_ && columns_->read(figures, row)) {
        run_->rows.push_back(row);
    } else {
        file_->skip(row.line, "a row whose figures do not fit the table's columns");
    }
}

void NcclTextOutput::readMessage(std::string_view text) {
    static const RE2 failure(R"(([\w.-]+): Test (?:NCCL|CUDA|HIP) failure)");
    static const RE2 warning(R"(([\w.-]+):\d+:\d+ \[\d+\] .*NCCL WARN )");
    static const RE2 version(R"(^\s*[NR]CCL version (?:: )?(\S+))");
    std::string found;
    if (contains(text, " failure")) {
        // If the library hit the error, only its warning has the cause. The test says "unhandled cuda error".
        if (RE2::PartialMatch(text, failure, &found) ||
            (isInRun() && cudaErrorIn(text) != nullptr && RE2::PartialMatch(text, warning, &found))) {
            addFailure(found, text);
        }
    } else if (run_ && run_->libraryVersion.empty() && contains(text, "CCL version") &&
               RE2::PartialMatch(text, version, &found)) {
        run_->libraryVersion = found;
    }
}

void NcclTextOutput::addFailure(std::string_view host, std::string_view text) {
    auto& run = run_ && !run_->finished ? *run_ : enter(Stage::devices);
    // Inside a row, the name follows the last cell with no blank between: "-1gpu07".
    const auto inCell = [&](const NcclRun::Device& device) {
        const auto& name = file_->records.hosts[indexOf(device.node)];
        return host.ends_with(name) && NcclColumns::isFigure(host.substr(0, host.size() - name.size()));
    };
    const auto listed = brokenRow_ && brokenRow_->first.line == line_
                            ? std::ranges::find_if(run.devices, inCell)
                            : run.devices.end();
    const auto node = listed != run.devices.end() ? listed->node : nodeNamed(host);
    const bool witness = contains(text, "remote process exited") || contains(text, "remote error");
    // A node's ranks die together, so one failure is kept for each node: one that names a fault, if any.
    const auto said = std::ranges::find_if(run.failures, [&](const auto& failure) {
        return failure.node == node && failure.witness == witness;
    });
    if (said == run.failures.end()) {
        run.failures.push_back({node, witness, line_});
    } else if (cudaErrorIn(text) != nullptr) {
        said->line = line_;
    }
    run.lastLine = line_;
}

NodeId NcclTextOutput::nodeNamed(std::string_view host) {
    const auto given = host == "localhost" ? file_->givenHost() : std::nullopt;
    return given ? *given : file_->node(host);
}

std::optional<NcclColumns> NcclColumns::fromHeader(std::span<const std::string_view> header) {
    const auto is = [](std::string_view name) {
        return [name](std::string_view word) { return equalsIgnoringCase(word, name); };
    };
    const auto isTime = [&](std::string_view word) { return is("time")(word) || is("cputime")(word); };
    const auto time = std::ranges::find_if(header, isTime);
    const auto busbw = std::find_if(time, header.end(), is("busbw"));
    if (busbw == header.end() || !(is("size")(header[0]) || is("bytes")(header[0]))) {
        return std::nullopt;
    }
    const auto secondHalf = std::find_if(busbw, header.end(), isTime);
    NcclColumns columns;
    columns.hasRoot_ = std::any_of(header.begin(), time, is("root"));
    columns.countsWrong_ = std::ranges::any_of(header, is("#wrong"));
    columns.halves_ = secondHalf == header.end() ? 1 : 2;
    columns.perHalf_ = static_cast<std::size_t>(std::find_if(time, secondHalf, is("timestamp")) - time);
    columns.busbw_ = static_cast<std::size_t>(busbw - time);
    return columns;
}

bool NcclColumns::startsRow(std::span<const std::string_view> words) {
    return words.size() >= 3 && allDigits(words[0]) && allDigits(words[1]) && isLetter(words[2][0]) &&
           !isFigure(words[2]);
}

bool NcclColumns::isFigure(std::string_view word) {
    return parseNumber(word) || equalsIgnoringCase(word, "N/A") || word == "nan" || word == "-nan" ||
           word == "inf";
}

std::span<const std::string_view> NcclColumns::figuresOf(std::span<const std::string_view> row) const {
    // The data type and the reduction come next; the second is blank for some collectives.
    auto first = row.begin() + 3;
    if (first != row.end() && !isFigure(*first)) {
        ++first;
    }
    std::span figures(first, std::find_if_not(first, row.end(), isFigure));
    // The root may be blank too. Then the column after busbw comes early, and it has no decimal point.
    const bool rootBlank =
        figures.size() > busbw_ + 1 && !contains(figures[busbw_ + 1], ".") && contains(figures[busbw_], ".");
    if (hasRoot_ && !figures.empty() && !rootBlank) {
        figures = figures.subspan(1);
    }
    return figures.first(std::min(figures.size(), figureCount()));
}

bool NcclColumns::read(std::span<const std::string_view> figures, NcclRun::Row& row) const {
    for (std::size_t half = 0; half < halves_ && figures.size() >= (half + 1) * perHalf_; ++half) {
        const auto cells = figures.subspan(half * perHalf_, perHalf_);
        const auto check = busbw_ + 1 < perHalf_ ? parseNumber(cells[busbw_ + 1]) : std::nullopt;
        // A count with decimals is a time that has shifted into this column.
        if (check && countsWrong_ && contains(cells[busbw_ + 1], ".") && !contains(cells[busbw_ + 1], "e")) {
            return false;
        }
        (half == 0 ? row.outOfPlace : row.inPlace) = parseNumber(cells[busbw_]).value_or(0);
        if (check) {
            // Old versions print a rounding error here, and only "Out of bounds" shows wrong values.
            row.wrong = row.wrong.value_or(0) +
                        (countsWrong_ ? static_cast<std::int64_t>(std::clamp(*check, 0.0, 1e15)) : 0);
        }
    }
    return row.outOfPlace.has_value();
}

} // namespace faultline::ingest
