#include "core/features/verdicts/coverage.h"

#include "core/base/ranges.h"
#include "core/catalog/resources.h"
#include "core/catalog/toml.h"

#include <algorithm>

namespace faultline::verdicts {

std::vector<Coverage> coverageFor(const Request& request) {
    std::vector<Coverage> all;
    for (const auto* feature : allFeatures()) {
        if (feature->coverage != nullptr) {
            append(all, feature->coverage(request));
        }
    }
    if (request.snapshot->runsKubernetes()) {
        const auto commands =
            catalog::parseToml(catalog::resource("kubernetes-commands.toml"), "the commands of Kubernetes");
        for (auto& each : all) {
            const auto& own = commands["collect"][each.kind.key];
            each.command = own.isNull() ? each.command : own.text();
        }
    }
    // The fabric's chapter comes early, but fewer cases need its evidence than that of tests and logs.
    std::ranges::stable_partition(all, [](const Coverage& each) { return each.kind.key != "fabric"; });
    return all;
}

Table coverageTable(std::span<const Coverage> coverage) {
    std::vector<Value::List> rows;
    for (const auto& each : coverage) {
        const bool has = !each.extent.empty();
        rows.push_back(
            {each.kind,
             has ? Term{"present", "Present", Tone::good} : Term{"missing", "Missing", Tone::unknown},
             has ? Value(each.extent) : Value(), each.tells, each.command});
    }
    auto table = tableOf("",
                         {{"kind", "Evidence"},
                          {"status", "In the case"},
                          {"extent", "For"},
                          {"tells", "It shows"},
                          {"command", "Command"}},
                         std::move(rows));
    table.columns.back().audience = Audience::programs;
    return table;
}

Section describe(std::span<const Coverage> coverage) {
    Section section{"What the case covers", {coverageTable(coverage)}};
    std::string commands;
    for (const auto& each : coverage) {
        commands += each.extent.empty() && !each.command.empty() ? each.command + "\n" : "";
    }
    if (!commands.empty()) {
        section.blocks.emplace_back(Listing{
            "To collect the rest (faultline collect-script gathers all but tests and telemetry)", commands});
    }
    return section;
}

} // namespace faultline::verdicts
