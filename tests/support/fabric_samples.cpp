#include "tests/support/fabric_samples.h"

#include "core/base/json.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/fabric/feature.h"
#include "core/features/fabric/present/describe.h"
#include "tests/support/fault_samples.h"

#include <fmt/format.h>

namespace faultline::testing {

demo::SimulatedFabric smallFabric(int groups, int rails) {
    constexpr int hostsInGroup = 6;
    demo::SimulatedFabric fabric;
    const std::vector<std::string> spines = {"spine1", "spine2"};
    for (int group = 0; group < groups; ++group) {
        std::vector<std::string> hosts;
        for (int host = 1; host <= hostsInGroup; ++host) {
            hosts.push_back(fmt::format("n{}", (group * hostsInGroup) + host));
        }
        fabric.addGroup(hosts, rails, spines);
    }
    return fabric;
}

Files withCollection(const demo::SimulatedFabric& fabric, int day, Files files) {
    static constexpr std::array weekdays = {"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"};
    const auto stamp =
        fmt::format("{} Mar {:2} 09:00:00 2026", weekdays.at(static_cast<std::size_t>(day % 7)), day + 2);
    files.emplace_back(folderOfDay(day) + "ibnetdiscover.txt", fabric.ibnetdiscover(stamp));
    files.emplace_back(folderOfDay(day) + "ibqueryerrors.txt", fabric.ibqueryerrors());
    return files;
}

Value fabricOf(Imported& input, const std::vector<std::string>& settings) {
    const auto diagnosis = fabric::diagnosisFor(input.ask(settings));
    return parseJson(toJson(fabric::toValue(diagnosis, fabric::shownOf(*diagnosis, {}))));
}

Value partsOf(const Files& files) {
    const Scratch scratch;
    std::ranges::for_each(files, [&](const auto& file) { scratch.put(file.first, file.second); });
    return runProgram({"parts", scratch.path(), "--format", "json"}).json();
}

std::string endsOf(const Value& cable) {
    return join(mapped(cable["ends"].items(),
                       [](const Value& end) {
                           return fmt::format("{}{}[{}]", end["name"].text(),
                                              end["adapter"].isNull() ? "" : " " + end["adapter"].text(),
                                              end["port"].text());
                       }),
                " - ");
}

std::string workIn(const Value& fabric) {
    std::string text;
    for (const auto* list : {"switches", "cables"}) {
        for (const auto& part : fabric[list].items()) {
            if (part["action"].text() != "healthy") {
                text += fmt::format(
                    "{}: {} {}\n", part["ends"].isNull() ? part["name"].text() : endsOf(part),
                    part["action"].text(),
                    part["reasons"].items().empty() ? "" : part["reasons"].items()[0]["fault"].text());
            }
        }
    }
    return text;
}

std::string workOn(const Files& files, const std::vector<std::string>& settings) {
    Imported input(files);
    return workIn(fabricOf(input, settings));
}

std::string wordsIn(const Value& fabric) {
    auto lines = mapped(fabric["remarks"].items(), [](const Value& remark) { return remark.text(); });
    for (const auto* list : {"switches", "cables"}) {
        for (const auto& part : fabric[list].items()) {
            append(lines, mapped(part["reasons"].items(),
                                 [](const Value& reason) { return reason["text"].text(); }));
        }
    }
    return join(lines, "\n");
}

} // namespace faultline::testing
