#include "core/ingest/tables/vocabulary.h"

#include "core/base/text.h"
#include "core/ingest/tables/quantity.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest {
namespace {

bool isOneOf(std::string_view word, std::string_view list) {
    return std::ranges::count(words(list), word) > 0;
}

std::optional<Direction> directionOfWord(std::string_view word) {
    static const RE2 low(
        ".*(?:time|latency|overhead|duration|elapsed|temperature|errors?)|lat|cost|dur|temp|delay|"
        "errs?|loss|jitter|retries|seconds|secs?|ms|us|ns|celsius");
    static const RE2 high(
        ".*(?:flops?|bw|bandwidth|throughput|iops|bps)|tops|score|speed|gemm|fps|qps|gbs|freq|clocks?");
    if (RE2::FullMatch(word, low)) {
        return Direction::lowerIsBetter;
    }
    return RE2::FullMatch(word, high) ? std::optional(Direction::higherIsBetter) : std::nullopt;
}

} // namespace

std::string plainName(std::string_view heading) {
    std::string name;
    for (const char c : lower(heading)) {
        if (isLetter(c) || isDigit(c) || static_cast<unsigned char>(c) >= 0x80) {
            name += c;
        } else if (!name.empty() && name.back() != '_') {
            name += '_';
        }
    }
    if (name.ends_with('_')) {
        name.pop_back();
    }
    return name;
}

std::string_view roleOfHeading(std::string_view heading) {
    static constexpr std::array<std::pair<std::string_view, std::string_view>, 9> roles = {{
        {"node",
         "node nodes nodename nodeid host hosts hostname server servername machine vm vmname instance"},
        {"gpu", "gpu gpuid gpuindex gpuidx gpunum gpunumber gpuno gpunr device deviceid devid deviceindex "
                "localrank"},
        {"time", "date datetime timestamp ts starttime started rundate testdate when"},
        {"metric", "metric metricname test testname benchmark measurement"},
        {"unit", "unit units"},
        {"sku", "sku vmsize instancetype gpumodel gputype gpuname"},
        {"uuid", "uuid gpuuuid"},
        {"serial", "serial gpuserial serialnumber"},
        {"bus", "busid pcibusid pcibus"},
    }};
    auto name = plainName(heading);
    std::erase(name, '_');
    const auto* found =
        std::ranges::find_if(roles, [&](const auto& role) { return isOneOf(name, role.second); });
    return found == roles.end() ? std::string_view() : found->first;
}

bool mayNameNode(std::string_view heading, std::span<const Assignment> map) {
    return roleOfHeading(heading) == "node" || std::ranges::any_of(map, [&](const Assignment& given) {
               return equalsIgnoringCase(split(given.column, '+')[0], heading);
           });
}

bool namesPlace(std::string_view heading) {
    static const RE2 place(
        "(?:rack|cabinet|cab|chassis|enclosure|shelf|tray|blade|slot|bay|cage|row|aisle|room|hall|"
        "floor|building|pod|superpod|block|switch|leaf|spine|tor|rail|island|zone|site|datacenter|"
        "midplane|position|u|su)_?(?:id|name|no|nr|num|number|idx|index|unit|u|pos|position)?");
    return RE2::FullMatch(plainName(heading), place);
}

bool namesTopologyLevel(std::string_view heading) {
    static const RE2 level(
        "(?:\\w+_)?(?:rack|cabinet|chassis|enclosure|tray|blade|slot|cage|row|aisle|room|hall|pod|superpod|"
        "block|switch|leaf|spine|tor|rail|island|zone|site|datacenter|midplane|pdu|feed|psu|cdu|domain|"
        "clusteruuid|cluster_uuid|height|position|u|su)_?(?:id|name|no|num|number|unit|\\d)?");
    return RE2::FullMatch(plainName(heading), level) || namesPlace(heading);
}

bool namesBookkeeping(std::string_view heading) {
    static const RE2 bookkeeping(
        "|column_\\d+|unnamed(?:_\\d+)?|(?:\\w+_)?(?:id|idx|index)|(?:job|line|run)id|no|n|run|runs|rep|reps|"
        "repeat|iter|iteration|trial|attempt|round|seed|rank|job|pid|year|month|day|gpus|ngpus|num_gpus");
    return RE2::FullMatch(plainName(heading), bookkeeping);
}

bool namesRepeat(std::string_view heading) {
    static const RE2 repeat(
        "(?:run|rep|repeat|iter|iteration|trial|attempt|round|seed|job|pid|sample)s?_?(?:id|no|num|number)?");
    return RE2::FullMatch(plainName(heading), repeat);
}

bool namesSummaryRow(std::string_view cell) {
    return cell.size() < 16 && isOneOf(plainName(cell), "total totals grand_total subtotal sum average avg "
                                                        "mean median min max minimum maximum stdev stddev");
}

std::optional<Direction> directionOf(std::string_view metric, std::string_view unit) {
    const auto name = plainName(metric);
    // In "errors_per_sec" and "time_per_step", what is counted decides.
    if (const auto per = name.find("_per_"); per != std::string::npos) {
        const bool perSecond = isOneOf(std::string_view(name).substr(per + 5), "s sec second");
        const auto counted = directionOf(name.substr(0, per), "");
        if (counted || perSecond) {
            return counted.value_or(Direction::higherIsBetter);
        }
    }
    if (unit.ends_with("/s")) {
        return Direction::higherIsBetter;
    }
    if (isOneOf(unit, "s ms us µs ns min C °C")) {
        return Direction::lowerIsBetter;
    }
    // The last word with a direction decides: "nccl-bw/allreduce_8_time" is a time.
    const auto all = name + "_" + plainName(unit);
    const auto parts = split(all, '_');
    for (auto word = parts.rbegin(); word != parts.rend(); ++word) {
        if (const auto direction = directionOfWord(*word)) {
            return direction;
        }
    }
    return std::nullopt;
}

ValueHeading splitHeading(std::string_view heading) {
    static const RE2 bracketed(R"((.+?) *[(\[]([^()\[\]]+)[)\]])");
    static const RE2 gpuInside(R"((?i)(|.*[ _.-])gpu[ _#-]?(\d{1,3})(?:[ _.:-]+(.*))?)");
    static const RE2 rankLast(R"((.+):(\d{1,5}))");
    static const RE2 flopsLast(R"((?i)(?:.*[ _-])?([mgtp]flop(?:s|/s|_s)?))");
    ValueHeading parts{std::string(trim(heading))};
    std::string before;
    std::string after;
    int gpu = 0;
    if (RE2::FullMatch(parts.metric, bracketed, &before, &after)) {
        parts = {before, after};
    }
    if (RE2::FullMatch(parts.metric, gpuInside, &before, &gpu, &after)) {
        parts.metric =
            after.empty() && !before.empty() ? before.substr(0, before.size() - 1) : before + after;
        parts.gpu = gpu;
    } else if (RE2::FullMatch(parts.metric, rankLast, &before, &gpu)) {
        parts.metric = before;
        parts.gpu = gpu;
    }
    if (parts.unit.empty() && RE2::FullMatch(parts.metric, flopsLast, &after)) {
        parts.unit = after;
    }
    parts.unit = usualSpelling(parts.unit);
    return parts;
}

} // namespace faultline::ingest
