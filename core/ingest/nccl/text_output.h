#pragma once

#include "core/cluster/nccl_run.h"
#include "core/ingest/format.h"

#include <optional>
#include <span>
#include <string_view>

namespace faultline::ingest {

/// The columns of an nccl-tests table. They differ by version and by collective, so they come from its
/// header.
class NcclColumns {
public:
    /// Absent unless the words, after the '#', are the header's.
    static std::optional<NcclColumns> fromHeader(std::span<const std::string_view> header);

    /// Whether the words start a row: a size, a count and a data type.
    static bool startsRow(std::span<const std::string_view> words);
    /// A time, a bandwidth, a count of wrong values or N/A.
    static bool isFigure(std::string_view word);

    /// A row's numbers, from its first time column on. They stop where another message interrupted it.
    std::span<const std::string_view> figuresOf(std::span<const std::string_view> row) const;
    std::size_t figureCount() const { return perHalf_ * halves_; }

    /// Fills in the out-of-place and in-place results that are complete. False if none is, or they misfit.
    bool read(std::span<const std::string_view> figures, NcclRun::Row& row) const;

private:
    bool hasRoot_ = false;
    /// Old versions print the largest error where newer ones count wrong values.
    bool countsWrong_ = false;
    std::size_t halves_ = 0;
    std::size_t perHalf_ = 0;
    std::size_t busbw_ = 0;
};

/// Parses a series of runs as their rank 0 printed them, with the messages of the other ranks between.
class NcclTextOutput {
public:
    explicit NcclTextOutput(Parse& file) : file_(&file) {}

    /// `said` are the words of `text` after any launcher's prefix. `collective` is for a run that starts
    /// here and does not name its own.
    void read(const Line& line, std::span<std::string_view> said, std::string_view collective);
    bool isInRun() const { return run_ && !run_->finished; }
    /// Adds the runs to the file's records.
    void finish();

private:
    using Words = std::span<const std::string_view>;
    /// The parts of a run's output, in their order. Going back means that the next run has begun.
    enum class Stage : std::uint8_t { version, collective, parameters, devices, table, finished };

    /// Signs that several processes each ran alone as rank 0, and printed at the same time.
    struct Overlap {
        std::size_t rankZeros = 0;
        std::size_t lastLines = 0;
        /// Its table's header came straight after another.
        bool headerRepeats = false;
    };

    NcclRun& enter(Stage stage, bool repeatable = false);
    void finishRun();
    bool overlaps(const NcclRun& run) const;
    void dropOverlapping(NcclRun run);
    void readComment(Words said);
    void readHeader(const NcclColumns& header);
    void readDevice(Words said);
    void readRow(Words row, bool ended);
    void continueRow(Words rest);
    void finishRow();
    void addRow(NcclRun::Row row, Words figures);
    void readMessage(std::string_view text);
    void addFailure(std::string_view host, std::string_view text);
    NodeId nodeNamed(std::string_view host);

    Parse* file_;
    LineNumber line_ = 0;
    std::string collective_;
    std::vector<NcclRun> runs_;
    std::optional<NcclRun> run_;
    Stage stage_ = Stage::version;
    Overlap overlap_;
    /// The last run was dropped for overlapping, so a table without its own opening lines is dropped too.
    bool afterOverlap_ = false;
    std::optional<NcclColumns> columns_;
    std::optional<std::pair<NcclRun::Row, std::vector<std::string>>> brokenRow_;
};

} // namespace faultline::ingest
