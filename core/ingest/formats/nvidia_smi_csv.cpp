// nvidia-smi --query-gpu=... --format=csv, with or without nounits. Wrappers put the host, and sometimes
// more, before every line, the header too: Azure's thermal test writes "HOST,1004,900,".
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/ingest/checks/nvidia_samples.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/sensors/sensor_rows.h"
#include "core/ingest/tables/quantity.h"
#include "core/ingest/tables/vocabulary.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest {
namespace nvidia_smi_csv {
namespace {

using Cells = std::vector<std::string>;

bool isReading(const std::string& heading) {
    static const RE2 field(
        R"((?:power|temperature|utilization|memory|clocks|fan|ecc\.errors|pcie\.link|enforced|module\.power|)"
        R"(encoder\.stats|remapped_rows|clocks_(?:throttle|event)_reasons(?:_counters)?)\.[a-z_.]+(?: \[.+\])?)");
    // These are bit masks and modes, not readings.
    static const RE2 other(R"(reasons\.(?:active|supported)$|^power\.management$)");
    return RE2::FullMatch(heading, field) && !RE2::PartialMatch(heading, other);
}

/// Splits a line into cells. The "host: " of pdsh and clush becomes the first cell.
void splitLine(std::string_view text, Cells& cells) {
    splitCells(withoutRankPrefix(text), ',', cells);
    if (const auto colon = cells[0].find(": "); colon != std::string::npos && cells[0].find(' ') > colon) {
        cells.insert(cells.begin() + 1, std::string(trim(std::string_view(cells[0]).substr(colon + 1))));
        cells[0].resize(colon);
    }
}

bool isHeader(const Cells& cells) {
    return std::ranges::any_of(cells, [](const auto& cell) {
        return !cell.empty() && isLetter(cell[0]) && contains(cell, ".") &&
               (isReading(cell) || cell.ends_with("_reasons.active"));
    });
}

/// These listings have times and causes, and would otherwise be taken for a table of failures.
bool listsPagesOrProcesses(std::string_view header) {
    return containsAny(header, {"retired_pages.cause", "retired_pages.address", "used_gpu_memory [MiB]",
                                "max_memory_usage [MiB]"});
}

SensorColumns columnsUnder(const Cells& header) {
    static const RE2 field(
        R"(timestamp|index|name|serial|uuid|pstate|count|(?:gpu|driver|vbios|compute|persistence|display)_[a-z_]+|)"
        R"((?:pci|ecc|inforom|mig|clocks_\w+|power)\.[a-z_.]+)");
    const auto find = [&](std::string_view names) {
        for (const auto name : words(names)) {
            if (const auto found = std::ranges::find(header, name); found != header.end()) {
                return Field{{static_cast<std::size_t>(found - header.begin())}};
            }
        }
        return Field();
    };
    SensorColumns columns{.time = find("timestamp"),
                          .gpu = find("index pci.bus_id gpu_bus_id uuid gpu_uuid serial gpu_serial")};
    for (std::size_t column = 0; column < header.size(); ++column) {
        const auto& heading = header[column];
        const auto role = roleOfHeading(heading);
        if (isReading(heading)) {
            columns.readings.push_back(readingUnder(column, heading));
        } else if (!columns.time && (role == "time" || plainName(heading) == "time")) {
            columns.time = {{column}};
        } else if (!columns.gpu && role == "gpu") {
            columns.gpu = {{column}};
        } else if (role == "node" ||
                   (column == 0 && role.empty() && !heading.empty() && !RE2::FullMatch(heading, field))) {
            columns.node = {{column}};
        }
    }
    return columns;
}

bool detect(const Sample& sample) {
    if (!sample.lines().empty() && listsPagesOrProcesses(sample.lines()[0])) {
        return true;
    }
    constexpr std::size_t headerWithin = 12;
    Cells cells;
    for (const auto& line : firstOf(sample.lines(), headerWithin)) {
        splitLine(line, cells);
        if (isHeader(cells) && !contains(line, ";")) {
            // With named nodes and no times, it is a table of measurements.
            const bool namesNodes =
                !sample.options().host.empty() ||
                std::ranges::any_of(cells, [](const auto& cell) { return roleOfHeading(cell) == "node"; });
            return (columnsUnder(cells).time || !namesNodes) && !isMapped(cells, sample.options().map) &&
                   !nvidiaSmiInventoryFormat.detect(sample);
        }
    }
    return false;
}

/// The rows under one header.
class Block {
public:
    Block(Parse& file, SensorSink& sink, Cells header, const TableReader::Row& first)
        : width_(header.size()) {
        for (auto& heading : header) {
            // Driver 535 renamed them.
            RE2::Replace(&heading, "^clocks_throttle_reasons", "clocks_event_reasons");
        }
        // Since driver 590 a GPU has a host name of its own, which is seldom set.
        if (const auto own = std::ranges::find(header, "hostname");
            own != header.end() && isMissing(first.cell(static_cast<std::size_t>(own - header.begin())))) {
            *own = "gpu_hostname";
        }
        addColumnsForMask(header);
        auto columns = columnsUnder(header);
        samples_ = std::make_unique<NvidiaSamples>(file, header, columns);
        rows_ =
            std::make_unique<SensorRows>(file, sink, std::move(columns),
                                         SensorRows::Style{DecimalMark::point, file.options().timeContext(),
                                                           header.size(), std::string(unnamedNode)});
    }

    void add(TableReader::Row& row) {
        if (row.cells.size() == width_) {
            spellOutMask(row.cells);
        }
        samples_->add(row);
        for (auto& cell : row.cells) {
            if (cell == "Yes" || cell == "No") {
                cell = cell == "Yes" ? "1" : "0";
            }
        }
        rows_->add(row);
    }

    void finish() const { samples_->finish(); }

private:
    /// A bit mask cannot be averaged, so each of its reasons gets a column of its own.
    void addColumnsForMask(Cells& header) {
        mask_ = std::ranges::find(header, "clocks_event_reasons.active") - header.begin();
        for (const auto& reason :
             mask_ < std::ssize(header) ? clockReasons() : std::span<const ClockReason>()) {
            if (std::ranges::count(header, reason.field) == 0) {
                header.emplace(header.begin() + mask_ + std::ssize(bits_), reason.field);
                bits_.push_back(reason.bit);
            }
        }
    }

    void spellOutMask(Cells& cells) const {
        static const RE2 whole("0x([[:xdigit:]]{16})");
        std::uint64_t mask = 0;
        const bool isKnown =
            !bits_.empty() && RE2::FullMatch(cells[static_cast<std::size_t>(mask_)], whole, RE2::Hex(&mask));
        for (std::ptrdiff_t at = mask_; const auto bit : bits_) {
            const auto* state = (mask & bit) != 0 ? "Active" : "Not Active";
            cells.emplace(cells.begin() + at++, isKnown ? state : "");
        }
    }

    std::size_t width_;
    std::ptrdiff_t mask_ = 0;
    std::vector<std::uint64_t> bits_;
    std::unique_ptr<NvidiaSamples> samples_;
    std::unique_ptr<SensorRows> rows_;
};

void parse(Parse& file) {
    SensorSink sink(file);
    Cells header;
    // By header. With pdsh, each node repeats the header, and the nodes' rows are interleaved.
    std::map<Cells, Block> blocks;
    Block* block = nullptr;
    TableReader::Row row;
    while (const auto line = file.lines().next()) {
        if (trim(line->text).empty() || line->text.starts_with('#')) {
            continue;
        }
        if (blocks.empty() && listsPagesOrProcesses(line->text)) {
            file.refuse(
                0, "it lists a GPU's processes or retired pages, which are not read; bring nvidia-smi -q",
                SourceStatus::skipped);
        }
        splitLine(line->text, row.cells);
        row.line = line->number;
        row.ended = line->ended;
        if (isHeader(row.cells)) {
            const auto columns = columnsUnder(row.cells);
            if (!columns.gpu && header.empty()) {
                file.warn(row.line,
                          "no column tells the GPUs apart, so they count as one. Add index to --query-gpu");
            }
            header = row.cells;
            if (columns.node && columns.node.columns[0] == 0) {
                header[0] = "node";
            }
            block = nullptr;
        } else if (!header.empty()) {
            block =
                block != nullptr ? block : &blocks.try_emplace(header, file, sink, header, row).first->second;
            block->add(row);
        }
    }
    if (header.empty()) {
        file.refuse(
            0, "it has no header that names the fields: run nvidia-smi with --format=csv, without noheader");
    }
    std::ranges::for_each(blocks, [](const auto& each) { each.second.finish(); });
    sink.finish();
}

} // namespace
} // namespace nvidia_smi_csv

const Format nvidiaSmiCsvFormat{"nvidia-smi-csv", "the CSV of nvidia-smi --query-gpu", nvidia_smi_csv::detect,
                                nvidia_smi_csv::parse};

} // namespace faultline::ingest
