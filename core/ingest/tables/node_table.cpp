#include "core/ingest/tables/node_table.h"

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/ingest/tables/column_roles.h"
#include "core/ingest/tables/quantity.h"
#include "core/ingest/tables/vocabulary.h"

#include <algorithm>
#include <set>

namespace faultline::ingest {
namespace {

using Row = TableReader::Row;

constexpr std::string_view gemmUnit = "TFlops";
/// No GPU reaches this in TFlops, and a healthy data-centre GPU passes it in GFlops.
constexpr double largestTeraflops = 20'000;

struct ValueColumn {
    std::size_t column = 0;
    ValueHeading heading;
    bool isOutcome = false;
    std::size_t siblings = 0;
};

class NodeTable {
public:
    NodeTable(Parse& file, TableReader& table, const ColumnRoles& roles, const TableDefaults& defaults)
        : file_(&file), table_(&table), roles_(&roles), defaults_(&defaults),
          mark_(decimalMarkFor(file, table, roles)), clock_(timeContextFor(file, table, roles)) {
        for (const auto column : roles.values) {
            values_.push_back(describeColumn(column));
        }
        std::map<std::string, std::size_t> gpuColumns;
        for (const auto& value : values_) {
            gpuColumns[value.heading.metric] += value.heading.gpu ? 1 : 0;
        }
        for (auto& value : values_) {
            value.siblings = gpuColumns[value.heading.metric];
        }
        if (defaults.isGemm) {
            inferGemmUnit();
        }
    }

    std::size_t read() {
        std::size_t rows = 0;
        while (const auto row = table_->next()) {
            rows += readRow(*row) ? 1 : 0;
        }
        if (!values_.empty() && measured_ == 0) {
            file_->refuse(table_->layout().headerLine, "the table has no numbers in its columns of values");
        }
        return rows;
    }

private:
    ValueColumn describeColumn(std::size_t column) const {
        ValueColumn value{column, splitHeading(table_->columns()[column])};
        for (const auto& row : table_->sample()) {
            if (const auto quantity = parseQuantity(row.cell(column), mark_)) {
                value.heading.unit =
                    value.heading.unit.empty() && !roles_->metric ? quantity->unit : value.heading.unit;
                value.isOutcome = false;
                break;
            }
            value.isOutcome = value.isOutcome || parseOutcome(row.cell(column)).has_value();
        }
        return value;
    }

    void inferGemmUnit() {
        const auto unitless = [](const ValueColumn& value) {
            return value.heading.metric.empty() && value.heading.unit.empty();
        };
        std::size_t large = 0;
        std::size_t all = 0;
        for (const auto& value : values_) {
            for (const auto& row : unitless(value) ? table_->sample() : noRows_) {
                if (const auto quantity = parseQuantity(row.cell(value.column), mark_);
                    quantity && quantity->value > 0) {
                    ++all;
                    large += quantity->value > largestTeraflops ? 1 : 0;
                }
            }
        }
        const auto banner = lower(join(table_->banner(), " "));
        const bool stated = contains(banner, "gflop") != contains(banner, "tflop");
        const std::string unit = (stated ? contains(banner, "gflop") : large * 2 > all) ? "GFlops" : "TFlops";
        if (!stated && all > 0) {
            file_->warn(0,
                        "the header gives no unit; by their size, the values were read as GEMM results in " +
                            unit);
        }
        for (auto& value : values_) {
            value.heading.unit = unitless(value) ? unit : value.heading.unit;
        }
    }

    bool readRow(const Row& row) {
        auto name = roles_->node.of(row);
        // pdsh and clush put "host: " before each line.
        if (const auto prefix = name.find(": ");
            prefix != std::string::npos && name.find(' ') == name.rfind(' ')) {
            name.erase(0, prefix + 2);
        }
        if (namesSummaryRow(name) || (name.empty() && namesSummaryRow(row.cell(0)))) {
            file_->warn(row.line, "a row of totals was left out");
            return false;
        }
        if (const auto fault = faultIn(row, name); !fault.empty()) {
            file_->skip(row.line, fault);
            return false;
        }
        const bool isHostlist = values_.empty() && name.find_first_of("[,") != std::string::npos;
        for (const auto& host : isHostlist ? expandHostlist(name) : std::vector{name}) {
            const auto node = roles_->node ? file_->node(host) : file_->givenHost().value();
            addPlacements(row, node);
            addReadings(row, node);
        }
        return true;
    }

    std::string faultIn(const Row& row, std::string_view name) const {
        if (roles_->node && isMissing(name)) {
            return "the row names no node";
        }
        const auto width = table_->columns().size();
        if (std::any_of(row.cells.begin() + static_cast<std::ptrdiff_t>(std::min(width, row.cells.size())),
                        row.cells.end(), [](const auto& cell) { return !cell.empty(); })) {
            return fmt::format("the row has {} cells and the header {}", row.cells.size(), width);
        }
        const auto holdsNumber = [&](const ValueColumn& value) {
            return parseQuantity(row.cell(value.column), mark_).has_value();
        };
        if (contains(name, " ") &&
            (values_.empty() ? row.cell(1).empty() : std::ranges::none_of(values_, holdsNumber))) {
            return "not a row of the table: " + shortened(name, 80);
        }
        return {};
    }

    void addPlacements(const Row& row, NodeId node) {
        for (const auto& [level, field] : roles_->levels) {
            auto group = field.of(row);
            group = isUnknownPlace(group) ? "" : group;
            // A table with a row a GPU states each node's place many times.
            if (placed_.emplace(node, level, group).second) {
                file_->records.placements.push_back({node, level, group, file_->at(row.line)});
            }
        }
    }

    Gpu gpuOf(const Row& row) const {
        Gpu gpu{std::nullopt, roles_->bus.of(row), roles_->uuid.of(row), roles_->serial.of(row)};
        const auto name = roles_->gpu.of(row);
        const auto index = allDigits(name) && name.size() < 6
                               ? std::optional(static_cast<int>(*parseInteger(name)))
                               : splitHeading(name).gpu;
        if (index) {
            gpu.index = index;
        } else if (!name.empty()) {
            (std::ranges::count(name, ':') == 2 ? gpu.bus : gpu.uuid) = name;
        }
        return gpu;
    }

    std::optional<Time> timeOf(const Row& row) {
        const auto text = roles_->time.of(row);
        const auto time = isMissing(text) ? defaults_->time : parseTime(text, clock_);
        if (!time && !isMissing(text)) {
            file_->warn(row.line, "'{}' is not a time, so the row counts as undated", shortened(text, 40));
        }
        return time;
    }

    Metric metricOf(const Row& row, const ValueColumn& value, bool perGpu) {
        Metric metric{value.heading.metric, value.heading.unit,
                      roles_->sku ? roles_->sku.of(row) : defaults_->hardware};
        if (const auto name = roles_->metric.of(row); !name.empty()) {
            metric.name = values_.size() == 1 ? name : name + "/" + metric.name;
        }
        if (const auto unit = roles_->unit.of(row); !unit.empty()) {
            metric.unit = usualSpelling(unit);
        } else if (const auto quantity =
                       roles_->metric ? parseQuantity(row.cell(value.column), mark_) : std::nullopt) {
            metric.unit = quantity->unit.empty() ? metric.unit : quantity->unit;
        }
        if (metric.unit.empty() && plainName(metric.name) == gemmTest) {
            const auto quantity = parseQuantity(row.cell(value.column), mark_);
            metric.unit = quantity && quantity->value > largestTeraflops ? "GFlops" : gemmUnit;
        }
        auto [known, added] = metrics_.try_emplace({metric, perGpu});
        if (added) {
            known->second = settled(std::move(metric), value, perGpu);
        }
        return known->second;
    }

    /// Gives a metric its standard name and its direction. Its unit stays that of its cells.
    Metric settled(Metric metric, const ValueColumn& value, bool perGpu) const {
        const auto name = plainName(metric.name);
        metric.unit = metric.unit.empty() ? splitHeading(metric.name).unit : metric.unit;
        const bool onlyUnit = name.empty() || usualSpelling(name) == metric.unit;
        if (convert(1, metric.unit, gemmUnit) &&
            ((perGpu && onlyUnit) || name == "gemm" || name == "gemm_" + lower(metric.unit))) {
            metric.name = gemmTest;
            metric.gpusPerNode = value.siblings;
        } else if (value.isOutcome) {
            metric.kind = Metric::Kind::outcome;
            metric.name = contains(name, thermalTest) ? thermalTest : metric.name;
        }
        metric.name = metric.name.empty() ? "value" : metric.name;
        // Of several guessed columns, --lower-is-better applies to those whose names give no direction.
        const bool open = !roles_->guessed || values_.size() == 1 || !directionOf(metric.name, metric.unit);
        const bool saidLower = file_->options().lowerIsBetter && metric.name != gemmTest && open;
        metric.direction =
            saidLower || value.isOutcome ? Direction::lowerIsBetter : directionOf(metric.name, metric.unit);
        if (const auto given = directionGiven(file_->options(), table_->columns()[value.column]);
            given && !value.isOutcome) {
            metric.direction = given;
        }
        return metric;
    }

    std::optional<double> valueOf(const Row& row, const ValueColumn& value, const Metric& metric,
                                  std::string_view unit) {
        const auto cell = row.cell(value.column);
        if (isMissing(cell)) {
            return std::nullopt;
        }
        if (const auto passed = value.isOutcome ? parseOutcome(cell) : std::nullopt) {
            return *passed ? 0 : 1;
        }
        const auto quantity = parseQuantity(cell, mark_);
        const auto number =
            quantity ? convert(quantity->value, quantity->unit.empty() ? metric.unit : quantity->unit, unit)
                     : std::nullopt;
        if (!number) {
            file_->warn(row.line, "'{}' under {} is not a number{}, so it counts as not measured",
                        shortened(cell, 40), table_->columns()[value.column],
                        unit.empty() ? "" : " of " + std::string(unit));
        } else if (isCut(row, value)) {
            file_->warn(row.line, "the file ends inside the number '{}', so it counts as not measured", cell);
            return std::nullopt;
        }
        return number;
    }

    /// A file cut inside its last number, with 1853 for 1853000, would otherwise fail the node.
    bool isCut(const Row& row, const ValueColumn& value) const {
        const auto cell = row.cell(value.column);
        return !row.ended && value.column + 1 == row.cells.size() && allDigits(cell) && cell != "0" &&
               parseNumber(cell).value_or(0) * 5 < smallestCell_ && measured_ > 0 &&
               (value.siblings > 1 || values_.size() == 1);
    }

    void addReadings(const Row& row, NodeId node) {
        auto gpu = gpuOf(row);
        const auto rowIndex = gpu.index;
        const auto time = timeOf(row);
        if (row.cells.size() < table_->columns().size() && !table_->layout().jsonLines && !values_.empty() &&
            row.cells.size() <= values_.back().column) {
            file_->warn(row.line, "the row is cut short, so its last values count as not measured");
        }
        for (const auto& value : values_) {
            gpu.index = value.heading.gpu ? value.heading.gpu : rowIndex;
            auto metric = metricOf(row, value, gpu != Gpu());
            const auto unit = metric.name == gemmTest && convert(1, metric.unit, gemmUnit)
                                  ? std::string(gemmUnit)
                                  : metric.unit;
            const auto number = valueOf(row, value, metric, unit);
            if (number) {
                const double written =
                    parseQuantity(row.cell(value.column), mark_).value_or(Quantity()).value;
                smallestCell_ = written == 0 ? smallestCell_ : std::min(smallestCell_, written);
                ++measured_;
            }
            metric.unit = unit;
            file_->readings(metric).push_back({node, file_->gpu(gpu), number, time, file_->at(row.line)});
        }
    }

    Parse* file_;
    TableReader* table_;
    const ColumnRoles* roles_;
    const TableDefaults* defaults_;
    DecimalMark mark_;
    TimeContext clock_;
    std::vector<ValueColumn> values_;
    std::map<std::pair<Metric, bool>, Metric> metrics_;
    std::set<std::tuple<NodeId, std::string, std::string>> placed_;
    std::deque<Row> noRows_;
    std::size_t measured_ = 0;
    double smallestCell_ = std::numeric_limits<double>::max();
};

} // namespace

std::size_t readNodeTable(Parse& file, TableReader& table, const ColumnRoles& roles,
                          const TableDefaults& defaults) {
    return NodeTable(file, table, roles, defaults).read();
}

} // namespace faultline::ingest
