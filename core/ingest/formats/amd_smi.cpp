// amd-smi: the nested keys of list, static, metric and bad-pages, as text or with --json, and its own table.
#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/gpu_hardware.h"
#include "core/ingest/checks/amd_listing.h"
#include "core/ingest/formats/registry.h"

#include <re2/re2.h>

#include <algorithm>
#include <set>

namespace faultline::ingest {
namespace amd_smi {
namespace {

using Rows = std::span<const Transcript::Row>;

constexpr std::string_view tableTitle = "| AMD-SMI ";

bool saysNoDriver(std::string_view text) {
    return contains(text, " not loaded (amdgpu ");
}

void readIdentity(AmdGpu& gpu, std::string_view path, std::string_view value) {
    if (path == "bdf" || path == "bus/bdf") {
        gpu.bus = value;
    } else if (path == "asic/market_name" || path == "board/product_name") {
        gpu.setModel(value);
    } else if (path == "vbios/part_number" || path == "ifwi/part_number") {
        gpu.vbios = value;
    } else if (path == "board/product_serial" && tellsGpusApart(value)) {
        gpu.serial = value;
    } else if (path == "uuid" && tellsGpusApart(value)) {
        gpu.uuid = value;
    } else if (path == "partition_id" || path == "partition/partition_id") {
        gpu.isPartition = parseInteger(value) > 0;
    }
}

void readHealth(AmdGpu& gpu, std::string_view path, std::string_view value) {
    static const RE2 uncorrectable("ecc/(?:total_)?uncorrectable(?:_count)?");
    const auto section = path.substr(0, path.find('/'));
    const auto number = value.substr(0, value.find(' '));
    if (RE2::FullMatch(path, uncorrectable)) {
        gpu.uncorrectable = parseInteger(value);
    } else if (section == "ecc_blocks" && contains(path, "/uncorrectable")) {
        gpu.uncorrectable = std::max(gpu.uncorrectable, parseInteger(value));
    } else if (section == "retired" || section == "pending" || section == "un_res") {
        gpu.countPage(path.ends_with("/status") ? value : "");
    } else if (path == "xgmi_err") {
        gpu.xgmiErrors = contains(value, "NO_ERRORS") || value == "0" ? 0 : 1;
    } else if (path == "pcie/width") {
        gpu.lanes = parseInteger(value);
    } else if (path == "bus/max_pcie_width") {
        gpu.mostLanes = parseInteger(value);
    } else if (path == "pcie/replay_count") {
        gpu.replays = parseInteger(value);
    } else if (section == "temperature" && parseNumber(number)) {
        gpu.readings.push_back(fmt::format("{} {} °C", path.substr(path.find('/') + 1), number));
    } else if (path == "power/socket_power" && parseNumber(number)) {
        gpu.readings.push_back(fmt::format("{} W", number));
    }
}

/// Each subcommand prints other keys of the same GPUs, so their outputs are one listing until a key repeats.
class Listings {
public:
    explicit Listings(const Transcript& transcript) : transcript_(&transcript) {}

    struct Field {
        /// In lower case, with the keys above it and slashes between them.
        std::string path;
        std::string value;
    };

    void add(std::int64_t index, LineNumber line, std::span<const Field> fields) {
        if (fields.empty()) {
            return;
        }
        if (!seen_.emplace(index, fields[0].path).second) {
            finish();
            seen_.emplace(index, fields[0].path);
        }
        listing_.line = listing_.gpus.empty() ? line : listing_.line;
        auto& gpu = listing_.gpu(index, line);
        for (const auto& [path, value] : fields) {
            if (value.empty() || value == "N/A") {
                continue;
            }
            readIdentity(gpu, path, value);
            readHealth(gpu, path, value);
            if (path == "driver/version" || path == "driver/driver_version") {
                listing_.driver = shortened(value, 40);
            }
        }
    }

    void markCut(LineNumber line, std::string where) {
        listing_.line = listing_.gpus.empty() ? line : listing_.line;
        listing_.cut = std::move(where);
    }

    void finish() {
        std::exchange(listing_, {amdSmiTool}).addTo(*transcript_);
        seen_.clear();
    }

private:
    const Transcript* transcript_;
    AmdListing listing_{amdSmiTool};
    std::set<std::pair<std::int64_t, std::string>> seen_;
};

using Fields = std::vector<Listings::Field>;

std::optional<std::int64_t> gpuStartedBy(std::string_view row) {
    return row.starts_with("GPU: ") ? parseInteger(trim(row.substr(5))) : std::nullopt;
}

Fields fieldsIn(Rows rows) {
    constexpr std::size_t deepest = 4;
    Fields fields;
    std::vector<std::pair<std::size_t, std::string>> headings;
    for (const auto& row : rows) {
        const auto text = trim(row.text);
        const auto colon = text.find(':');
        if (colon == std::string_view::npos) {
            continue;
        }
        const auto depth = row.text.find_first_not_of(" \t");
        while (!headings.empty() && (headings.back().first >= depth || headings.size() > deepest)) {
            headings.pop_back();
        }
        const auto path =
            (headings.empty() ? "" : headings.back().second + "/") + lower(text.substr(0, colon));
        headings.emplace_back(depth, path);
        if (const auto value = trim(text.substr(colon + 1)); !value.empty()) {
            fields.push_back({path, std::string(value)});
        }
    }
    return fields;
}

bool lacksValue(std::string_view row) {
    return !trim(row).empty() && !contains(trim(row), ": ") && !trim(row).ends_with(']');
}

/// Reads one subcommand's text, and returns how many rows it has.
std::size_t readText(Listings& listings, Rows rows) {
    std::size_t firstSections = 0;
    std::optional<std::int64_t> last;
    auto rest = rows;
    while (const auto index = rest.empty() ? std::nullopt : gpuStartedBy(rest[0].text)) {
        if (index <= last) {
            break;
        }
        const auto end = std::find_if(rest.begin() + 1, rest.end(), [](const Transcript::Row& row) {
            return !row.text.empty() && !isBlank(row.text[0]);
        });
        const auto fields = fieldsIn({rest.begin() + 1, end});
        std::set<std::string> sections;
        std::ranges::for_each(
            fields, [&](const auto& each) { sections.insert(each.path.substr(0, each.path.find('/'))); });
        listings.add(*index, rest[0].number, fields);
        firstSections = last ? firstSections : sections.size();
        if (end == rest.end() && (sections.size() < firstSections || lacksValue(rest.back().text))) {
            listings.markCut(rest[0].number, fmt::format("it ends inside GPU {}", *index));
        }
        last = index;
        rest = {end, rest.end()};
    }
    return rows.size() - rest.size();
}

Fields fieldsOf(const Value& gpu) {
    Fields fields;
    std::vector<std::pair<std::string, const Value*>> pending = {{"", &gpu}};
    for (std::size_t at = 0; at < pending.size(); ++at) {
        const auto [path, value] = pending[at];
        std::ranges::for_each(value->items(),
                              [&, &own = path](const Value& item) { pending.emplace_back(own, &item); });
        for (const auto& [key, inner] : value->fields()) {
            // A quantity is a record of its value and its unit.
            if (key != "gpu" && key != "unit") {
                const auto* slash = path.empty() ? "" : "/";
                pending.emplace_back(key == "value" ? path : path + slash + lower(key), &inner);
            }
        }
        if (value->items().empty() && value->fields().empty()) {
            fields.push_back({path, value->text()});
        }
    }
    return fields;
}

std::size_t readJson(Listings& listings, Rows rows) {
    const auto [text, own, document] = jsonAt(rows);
    const auto& root = document.root["gpu_data"].isNull() ? document.root : document.root["gpu_data"];
    const auto lines = linesOfKey(text, "gpu");
    const auto gpus = root.items().empty() ? std::span(&root, 1) : std::span(root.items());
    for (std::size_t at = 0; at < gpus.size(); ++at) {
        if (const auto index = parseInteger(gpus[at]["gpu"].text())) {
            const std::size_t row = at < lines.size() ? lines[at] - 1 : 0;
            listings.add(*index, own[std::min(row, own.size() - 1)].number, fieldsOf(gpus[at]));
        }
    }
    if (!document.whole) {
        listings.markCut(own[0].number, "its JSON is cut or damaged");
    }
    return own.size();
}

/// Plain amd-smi, since ROCm 7: two rows for each GPU, then the processes.
std::size_t readTable(Listings& listings, Rows rows) {
    static const RE2 driver(R"(amdgpu [Vv]ersion: (\d\S*))");
    static const RE2 vbios(R"(VBIOS [Vv]ersion: (\S+))");
    static const RE2 first(R"(^\| ([[:xdigit:]:]+\.\d) +(.*?) *\| (?:N/A|\d+ %) +(?:N/A|(\d+) °C) +(\S+) )");
    static const RE2 second(R"(^\| +(\d{1,3}) )");
    Fields fields = {
        {"bus/bdf"},        {"asic/market_name"}, {"temperature/hotspot"}, {"ecc/total_uncorrectable_count"},
        {"driver/version"}, {"vbios/part_number"}};
    std::size_t at = 0;
    for (; at < rows.size() && (rows[at].text.starts_with('|') || rows[at].text.starts_with('+')); ++at) {
        const auto& text = rows[at].text;
        if (contains(text, "Processes:")) {
            return at + 1;
        }
        RE2::PartialMatch(text, driver, &fields[4].value);
        RE2::PartialMatch(text, vbios, &fields[5].value);
        if (std::int64_t index = 0; at + 1 < rows.size() &&
                                    RE2::PartialMatch(text, first, &fields[0].value, &fields[1].value,
                                                      &fields[2].value, &fields[3].value) &&
                                    RE2::PartialMatch(rows[at + 1].text, second, &index)) {
            listings.add(index, rows[at].number, fields);
        }
    }
    listings.markCut(rows[0].number, "the table ends before its processes");
    return at;
}

bool hasOwnKeys(std::string_view text) {
    static const RE2 keys(
        "(?i)[\" ](?:market_name|bdf|gfx_activity|(?:total_)?uncorrectable(?:_count)?|un_res|"
        "socket_power|hotspot|xgmi_err|replay_roll_over_count|product_serial|build_date)\"?:");
    return RE2::PartialMatch(text, keys);
}

bool detect(const Sample& sample) {
    static const RE2 heading(R"((?m)(?:^|: )GPU: \d+\s*$|[{\s]"gpu": ?\d+,)");
    const auto text = sample.text();
    return (contains(text, tableTitle) && isMostlyListing(sample)) ||
           (text.size() < 4096 && saysNoDriver(text)) ||
           ((contains(text, "GPU: ") || contains(text, "\"gpu\":")) && RE2::PartialMatch(text, heading) &&
            hasOwnKeys(text));
}

/// Other tools, too, may write "GPU: 0" or a key "gpu".
bool isOwnStart(Rows rows) {
    constexpr std::size_t within = 200;
    return std::ranges::any_of(firstOf(rows, within),
                               [](const Transcript::Row& row) { return hasOwnKeys(row.text); });
}

void read(const Transcript& transcript) {
    Listings listings(transcript);
    for (Rows rows = transcript.rows; !rows.empty();) {
        std::size_t taken = 1;
        if (gpuStartedBy(rows[0].text) && isOwnStart(rows)) {
            taken = readText(listings, rows);
        } else if ((startsJsonWith(rows, "\"gpu\"") || startsJsonWith(rows, "\"gpu_data\"")) &&
                   isOwnStart(rows)) {
            taken = readJson(listings, rows);
        } else if (rows[0].text.starts_with(tableTitle)) {
            taken = readTable(listings, rows);
        } else if (saysNoDriver(rows[0].text)) {
            addMissingAmdDriver(transcript, amdSmiTool, rows[0]);
        }
        rows = rows.subspan(taken);
    }
    listings.finish();
}

} // namespace
} // namespace amd_smi

const Format amdSmiFormat =
    transcriptFormat("amd-smi", "the output of amd-smi", amd_smi::detect, amd_smi::read);

} // namespace faultline::ingest
