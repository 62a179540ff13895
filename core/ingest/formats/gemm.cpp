// What Azure's gpu_test.slurm writes: a banner, then a row a node and a column a GPU, in GFlops or TFlops.
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/tables/node_table.h"
#include "core/ingest/tables/vocabulary.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest {
namespace gemm {
namespace {

bool detect(const Sample& sample) {
    const auto& table = sample.table();
    if (!table) {
        return false;
    }
    std::string banner;
    for (std::size_t line = 0; line + 1 < table->headerLine; ++line) {
        banner += lower(sample.lines()[line]);
    }
    // A bare "gpu0" is GEMM in Azure's own examples, unless a title says that it is something else.
    const bool mayBeBare =
        contains(banner, "gemm") || contains(banner, "flop") ||
        (!sample.options().lowerIsBetter && directionOf(banner, "") != Direction::lowerIsBetter);
    return std::ranges::any_of(table->header, [&](const std::string& heading) {
        const auto parts = splitHeading(heading);
        return parts.gpu &&
               (parts.unit.ends_with("Flops") || (mayBeBare && parts.metric.empty() && parts.unit.empty()));
    });
}

/// The value of a banner line such as "  Nodes : 18".
std::string bannerField(const TableReader& table, std::string_view names) {
    const RE2 field(fmt::format(R"((?i)[\s#"]*(?:{})\s*[:=]\s*(.*?)[\s,;"]*)", names));
    std::string value;
    for (const auto& line : table.banner()) {
        RE2::FullMatch(line, field, &value);
    }
    return value;
}

std::optional<Time> bannerDate(Parse& file, const TableReader& table) {
    const auto text = bannerField(table, "date|started|timestamp");
    auto clock = file.options().timeContext();
    const auto date = parseTime(text, clock);
    clock.order = DateOrder::dayFirst;
    if (!date && parseTime(text, clock)) {
        file.askUser(0, "the date '{}' may have the day or the month first. Give --dates dmy or --dates mdy",
                     text);
    }
    if (!date && !text.empty()) {
        file.warn(0, "'{}' in the banner is not a date, so it is not used", shortened(text, 40));
    }
    return date;
}

void parse(Parse& file) {
    TableReader table(file);
    do {
        const TableDefaults defaults{bannerField(table, "generation|sku"), bannerDate(file, table), true};
        const auto announced = parseInteger(bannerField(table, "nodes")).value_or(0);
        const auto rows = readNodeTable(file, table, assignColumns(file, table, true), defaults);
        if (std::cmp_greater(announced, rows)) {
            file.warn(table.layout().headerLine, "the banner announces {} nodes, and only {} gave a row",
                      announced, rows);
            file.source().status = SourceStatus::partial;
        }
    } while (table.nextTable());
}

} // namespace
} // namespace gemm

const Format gemmFormat{"gemm", "a GEMM table", gemm::detect, gemm::parse};

} // namespace faultline::ingest
