#include "core/catalog/baselines.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/catalog/resources.h"
#include "core/catalog/toml.h"
#include "core/cluster/case_settings.h"

#include <algorithm>

namespace faultline::catalog {
namespace {

constexpr std::array<std::pair<std::string_view, std::optional<double> Limits::*>, 3> limitFields = {
    {{"expected", &Limits::expected}, {"warn", &Limits::warn}, {"ghr", &Limits::ghr}}};

constexpr std::array<std::pair<std::string_view, std::optional<std::size_t> Baseline::*>, 4> countFields = {
    {{"fabric_ports", &Baseline::fabricPorts},
     {"fabric_gbps", &Baseline::fabricGbps},
     {"gpus_per_node", &Baseline::gpusPerNode},
     {"nodes_per_rack", &Baseline::nodesPerRack}}};

Limits readLimits(const std::string& test, const Value& table) {
    Limits limits;
    for (const auto& field : table.fields()) {
        const auto* known =
            std::ranges::find_if(limitFields, [&](const auto& f) { return f.first == field.first; });
        if (known == limitFields.end() || !field.second.number()) {
            fail("tests.{}.{} is not understood: a test has the numbers expected, warn and ghr", test,
                 field.first);
        }
        limits.*known->second = field.second.number();
    }
    if (limits == Limits()) {
        fail("tests.{} needs at least one of expected, warn and ghr", test);
    }
    return limits;
}

std::size_t readCount(const std::string& key, const Value& value) {
    const auto count = parseInteger(value.text());
    if (count.value_or(0) < 1) {
        fail("{} must be a whole number above 0", key);
    }
    return static_cast<std::size_t>(*count);
}

Baseline readBaseline(const std::string& name, const Value& table) {
    Baseline baseline{name};
    for (const auto& [key, value] : table.fields()) {
        const auto* count =
            std::ranges::find(countFields, key, [](const auto& field) { return field.first; });
        if (key == "aliases") {
            baseline.aliases = mapped(value.items(), [](const Value& alias) { return alias.text(); });
        } else if (key == "gpu_model") {
            baseline.gpuModel = value.text();
        } else if (count != countFields.end()) {
            baseline.*count->second = readCount(key, value);
        } else if (key == "tests") {
            for (const auto& [test, limits] : value.fields()) {
                baseline.tests[test] = readLimits(test, limits);
            }
        } else {
            fail("'{}' is not one of aliases, gpu_model, gpus_per_node, fabric_ports, fabric_gbps, "
                 "nodes_per_rack and tests",
                 key);
        }
    }
    if (baseline.tests.empty()) {
        fail("it has no tests: add a line such as tests.gemm = {{ expected = 1850 }}");
    }
    return baseline;
}

const Baseline* findBaseline(const std::vector<Baseline>& baselines, std::string_view name) {
    const auto found = std::ranges::find_if(baselines, [&](const Baseline& b) { return b.isCalled(name); });
    return found == baselines.end() ? nullptr : &*found;
}

void addOrReplace(std::vector<Baseline>& baselines, const Baseline& added) {
    std::erase_if(baselines,
                  [&](const Baseline& other) { return equalsIgnoringCase(other.name, added.name); });
    baselines.push_back(added);
}

[[noreturn]] void failUnknown(std::string_view name, const std::vector<Baseline>& known) {
    const auto names = mapped(known, &Baseline::name);
    fail("there is no baseline called '{}': choose from {}, or add it to {}", name, join(names, ", "),
         userBaselineFile().string());
}

} // namespace

bool Baseline::isCalled(std::string_view wanted) const {
    const auto matches = [&](const std::string& known) { return equalsIgnoringCase(known, wanted); };
    return matches(name) || std::ranges::any_of(aliases, matches);
}

bool Baseline::allowsModel(std::string_view printed) const {
    if (printed.empty() || gpuModel.empty()) {
        return true;
    }
    // Matches whole model names: a GH200 is not an H200, nor an A100 an A10.
    const auto padded = " " + lower(printed) + " ";
    const auto word = lower(gpuModel);
    for (auto at = padded.find(word, 1); at != std::string::npos; at = padded.find(word, at + 1)) {
        if (!isLetter(padded[at - 1]) && !isDigit(padded[at + word.size()])) {
            return true;
        }
    }
    return false;
}

const Limits* Baseline::limitsFor(std::string_view test) const {
    const auto found = tests.find(test);
    return found == tests.end() ? nullptr : &found->second;
}

std::vector<Baseline> parseBaselines(std::string_view toml, std::string_view origin) {
    std::vector<Baseline> baselines;
    const auto document = parseToml(toml, origin);
    for (const auto& [name, table] : document.fields()) {
        try {
            baselines.push_back(readBaseline(name, table));
        } catch (const Error& error) {
            fail("{}: baseline [{}]: {}", origin, name, error.what());
        }
    }
    return baselines;
}

std::string toToml(const Baseline& baseline) {
    std::string text = "[" + tomlString(baseline.name) + "]\n";
    if (!baseline.aliases.empty()) {
        const auto quoted = mapped(baseline.aliases, tomlString);
        text += "aliases = [" + join(quoted, ", ") + "]\n";
    }
    if (!baseline.gpuModel.empty()) {
        text += "gpu_model = " + tomlString(baseline.gpuModel) + "\n";
    }
    for (const auto& [key, member] : countFields) {
        if (const auto& count = baseline.*member) {
            text += fmt::format("{} = {}\n", key, *count);
        }
    }
    for (const auto& [test, limits] : baseline.tests) {
        std::vector<std::string> fields;
        for (const auto& [key, member] : limitFields) {
            if (const auto& value = limits.*member) {
                fields.push_back(fmt::format("{} = {}", key, exactNumber(*value)));
            }
        }
        text += fmt::format("tests.{} = {{ {} }}\n", tomlString(test), join(fields, ", "));
    }
    return text;
}

Table describe(const std::vector<Baseline>& baselines) {
    std::vector<Value::List> rows;
    for (const auto& baseline : baselines) {
        for (const auto& [test, limits] : baseline.tests) {
            rows.push_back({baseline.name, test, limits.expected, limits.warn, limits.ghr,
                            Value::listOf(baseline.aliases)});
        }
    }
    return tableOf("Baselines",
                   {{"sku", "SKU"},
                    {"test", "Test"},
                    {"expected", "Expected"},
                    {"warn", "Warn"},
                    {"ghr", "GHR"},
                    {"aliases", "Also called"}},
                   std::move(rows), asManyDecimalsAsNeeded);
}

const std::vector<Baseline>& builtInBaselines() {
    static const auto baselines = parseBaselines(resource("baselines.toml"), "the built-in baselines");
    return baselines;
}

std::filesystem::path userBaselineFile() {
    return userFolder() / "baselines.toml";
}

std::vector<Baseline> availableBaselines(const std::filesystem::path& extraFile) {
    auto baselines = builtInBaselines();
    const auto add = [&](const std::filesystem::path& file, const std::string& text) {
        for (const auto& baseline : parseBaselines(text, file.string())) {
            addOrReplace(baselines, baseline);
        }
    };
    add(userBaselineFile(), textIfAny(userBaselineFile()));
    add(extraFile, extraFile.empty() ? "" : readFile(extraFile));
    return baselines;
}

void saveBaseline(const std::filesystem::path& file, const Baseline& baseline) {
    std::error_code ignored;
    std::filesystem::create_directories(file.parent_path(), ignored);
    std::string text = textIfAny(file);
    auto baselines = parseBaselines(text, file.string());
    const auto before = baselines.size();
    addOrReplace(baselines, baseline);
    if (baselines.size() > before) {
        // Appending keeps the user's comments.
        baselines = {baseline};
    } else {
        text.clear();
    }
    for (const auto& each : baselines) {
        text += (text.empty() ? "" : "\n") + toToml(each);
    }
    writeFile(file, text);
}

void chooseBaseline(Settings& settings, std::string_view name, const std::vector<Baseline>& available) {
    const auto* chosen = findBaseline(available, name);
    if (chosen == nullptr && !name.empty()) {
        const auto carried =
            parseBaselines(settings.text(setting::skuDefinition), setting::skuDefinition.key);
        if (findBaseline(carried, name) == nullptr) {
            failUnknown(name, available);
        }
        settings.set(setting::sku, name);
        return;
    }
    const bool needsCopy = chosen != nullptr && std::ranges::count(builtInBaselines(), *chosen) == 0;
    settings.set(setting::sku, chosen != nullptr ? chosen->name : "");
    settings.set(setting::skuDefinition, needsCopy ? toToml(*chosen) : "");
}

std::optional<Baseline> baselineOf(const Settings& settings) {
    const auto name = settings.text(setting::sku);
    if (name.empty()) {
        return std::nullopt;
    }
    auto known = parseBaselines(settings.text(setting::skuDefinition), setting::skuDefinition.key);
    known.insert(known.end(), builtInBaselines().begin(), builtInBaselines().end());
    const auto* found = findBaseline(known, name);
    if (found == nullptr) {
        failUnknown(name, known);
    }
    return *found;
}

} // namespace faultline::catalog
