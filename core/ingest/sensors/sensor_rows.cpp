#include "core/ingest/sensors/sensor_rows.h"

#include "core/base/period.h"
#include "core/base/text.h"
#include "core/ingest/sensors/sensor_origin.h"
#include "core/ingest/tables/quantity.h"
#include "core/ingest/tables/vocabulary.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest {
namespace {

/// "3" of "GPU 3" and "nvidia3"; empty for anything else.
std::string gpuIndexIn(std::string_view name) {
    static const RE2 indexed(R"((?i)(?:gpu|nvidia)[ _#:-]?(\d{1,3}))");
    std::string index;
    RE2::FullMatch(name, indexed, &index);
    return index;
}

} // namespace

SensorRows::SensorRows(Parse& file, SensorSink& sink, SensorColumns columns, Style style)
    : file_(&file), sink_(&sink), columns_(std::move(columns)), style_(std::move(style)),
      keyColumns_(columns_.keyColumns()) {
    if (!columns_.metric &&
        std::ranges::any_of(columns_.readings, [](const auto& reading) { return reading.metric.empty(); })) {
        file.warn(0, "its columns are nodes, so the metric is called {} after the file",
                  metricInPath(file.source()));
    }
}

void SensorRows::add(const TableReader::Row& row) {
    if (const auto fault = faultIn(row); !fault.empty()) {
        file_->skip(row.line, fault);
        return;
    }
    lastCellSize_ = row.cells.empty() ? 0 : row.cells.back().size();
    const auto time = timeOf(row);
    if (!time) {
        if (namesSummaryRow(row.cell(0))) {
            file_->warn(row.line, "a row of totals was left out");
        } else {
            file_->skip(row.line, fmt::format("'{}' is not a time", shortened(columns_.time.of(row), 40)));
        }
        return;
    }
    const auto& sensors = sensorsOf(row);
    if (sensors.empty()) {
        file_->skip(row.line, "the row does not say which component or metric it is of");
    }
    for (std::size_t at = 0; at < sensors.size(); ++at) {
        sink_->addCell(*sensors[at], *time, row.cell(columns_.readings[at].column), style_.mark, row.line);
    }
}

std::string SensorRows::faultIn(const TableReader::Row& row) const {
    const auto width = style_.width;
    if (width == 0) {
        return {};
    }
    if (row.cells.size() < width) {
        return fmt::format("the row is cut short, at {} of {} cells", row.cells.size(), width);
    }
    if (!std::ranges::all_of(std::span(row.cells).subspan(width), &std::string::empty)) {
        return fmt::format("the row has {} cells and the header {}", row.cells.size(), width);
    }
    // A logger that is still writing may stop inside a number, and leave 41 of 412.5.
    const auto& last = row.cells.back();
    const bool mayBeCut = !row.ended && allDigits(last) && last.size() + 1 < lastCellSize_ && last != "0";
    return mayBeCut ? fmt::format("the file seems to end inside the number '{}'", last) : "";
}

std::optional<Time> SensorRows::timeOf(const TableReader::Row& row) {
    constexpr std::size_t mostKept = 200'000;
    const auto& columns = columns_.time.columns;
    if (columns.empty()) {
        return undated;
    }
    if (lastTime_ != nullptr && columns.size() == 1 && row.cell(columns[0]) == lastTime_->first) {
        return lastTime_->second;
    }
    if (times_.size() > mostKept) {
        times_.clear();
    }
    const auto [entry, added] = times_.try_emplace(columns_.time.of(row));
    if (added) {
        entry->second = readTime(entry->first);
    }
    lastTime_ = &*entry;
    return entry->second;
}

std::optional<Time> SensorRows::readTime(const std::string& text) {
    if (const auto time = parseTime(text, style_.clock)) {
        file_->checkZoneOf(text);
        return time;
    }
    const auto& options = file_->options();
    const auto offset = options.origin.empty() ? std::nullopt : parseQuantity(text, style_.mark);
    if (!offset) {
        return std::nullopt;
    }
    constexpr double longest = 1e10;
    const double seconds =
        offset->value * secondsOf(parseDuration("1" + options.offsetUnit).value_or(Duration()));
    return std::abs(seconds) < longest
               ? std::optional(parseTime(options.origin, style_.clock).value() + durationOfSeconds(seconds))
               : std::nullopt;
}

std::optional<SensorSink::Owner> SensorRows::ownerOf(const TableReader::Row& row) const {
    SensorSink::Owner owner{
        .node = columns_.node.of(row), .component = columns_.component.of(row), .gpu = columns_.gpu.of(row)};
    owner.node = isMissing(owner.node) ? "" : owner.node;
    owner.gpu = isMissing(owner.gpu) ? "" : owner.gpu;
    std::vector<std::string> parts;
    if (!owner.node.empty() && !owner.component.empty()) {
        parts.push_back(std::exchange(owner.component, {}));
    }
    for (const auto& field : columns_.parts) {
        parts.push_back(field.of(row));
    }
    owner.part = join(parts, " ");
    if (const auto index = gpuIndexIn(owner.gpu.empty() ? owner.part : owner.gpu); !index.empty()) {
        owner.gpu = index;
    }
    // In a table of racks or power feeds, the rightmost level names the component.
    std::optional<std::pair<std::size_t, std::string>> finest;
    for (const auto& [level, field] : columns_.levels) {
        if (const auto group = field.of(row); !isMissing(group)) {
            owner.places[level] = group;
            finest = std::max(finest, std::optional(std::pair(field.columns[0], group)));
        }
    }
    if (owner.node.empty() && owner.component.empty()) {
        if (!finest && (columns_.node || columns_.component)) {
            return std::nullopt;
        }
        owner.component = finest ? finest->second : style_.nameless;
    }
    return owner;
}

const std::vector<Sensor*>& SensorRows::sensorsOf(const TableReader::Row& row) {
    key_.clear();
    for (const auto column : keyColumns_) {
        key_.append(row.cell(column)).push_back('\n');
    }
    const auto [entry, added] = sensors_.try_emplace(key_);
    if (!added) {
        return entry->second;
    }
    const auto rowOwner = ownerOf(row);
    const auto named = readingUnder(0, columns_.metric.of(row));
    if (!rowOwner || (columns_.metric && named.metric.empty())) {
        return entry->second;
    }
    for (const auto& reading : columns_.readings) {
        auto owner = *rowOwner;
        owner.component = reading.component.empty() ? owner.component : reading.component;
        owner.gpu = reading.gpu.empty() ? owner.gpu : reading.gpu;
        const auto metric =
            named.metric + (named.metric.empty() || reading.metric.empty() ? "" : "/") + reading.metric;
        auto unit = columns_.unit.of(row);
        unit = !isMissing(unit) ? unit : (named.unit.empty() ? reading.unit : named.unit);
        entry->second.push_back(
            &sink_->sensor(owner, metric.empty() ? metricInPath(file_->source()) : metric, unit, row.line));
    }
    return entry->second;
}

} // namespace faultline::ingest
