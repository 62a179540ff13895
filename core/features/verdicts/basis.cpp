// "Healthy" is a claim, so it says what it rests on, and leaves out nothing that the node's timeline shows.
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/base/time_display.h"
#include "core/features/verdicts/reasons.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::verdicts {
namespace {

std::string testsWhere(const TestsHad& had, NodeId node, std::vector<bool> TestsHad::Test::* flags) {
    constexpr std::size_t mostNamed = 4;
    std::vector<Phrase> titles;
    std::size_t count = 0;
    for (const auto& test : had.tests) {
        // NCCL's runs are counted apart, since a healthy node may have been in failed ones.
        if ((test.*flags)[indexOf(node)] && (flags == &TestsHad::Test::lacked || !test.isNccl) &&
            count++ < mostNamed) {
            titles.emplace_back(test.title);
        }
    }
    return count > mostNamed ? fmt::format("{}, such as {}", counted(count, "test"), titles[0].text())
                             : listed(titles).text();
}

std::string numberOf(std::size_t count) {
    return formatNumber(static_cast<double>(count), 0);
}

std::string logOf(const LogExtent& log) {
    if (log.lines == 0) {
        return {};
    }
    const auto day = log.last ? displayDate(*log.last) : "";
    const auto days =
        log.days > 1 ? fmt::format("on {}, the last {}", counted(log.days, "day"), day) : "on " + day;
    std::vector<std::string> kinds;
    if (log.errors > 0) {
        kinds.push_back(counted(log.errors, "error"));
    }
    if (log.ofJobs > 0) {
        kinds.push_back(numberOf(log.ofJobs) + " about programs' own faults");
    }
    return fmt::format("has {} of log {}{}", counted(log.lines, "line"), log.last ? days : "with no date",
                       kinds.empty() ? "" : " (" + join(kinds, ", ") + ")");
}

std::vector<std::string> recordOf(const Verdicts& verdicts, const Verdict& verdict) {
    const auto node = verdict.node;
    // Work or time may have closed a fault that a test found, and then that test was not passed.
    const bool passedAll = std::ranges::none_of(verdict.history, [](const Episode& each) {
        return each.last().test != nullptr && each.closing && each.closing->by != findings::Closing::By::test;
    });
    std::vector<std::string> parts;
    if (const auto tests = testsWhere(*verdicts.tests, node, &TestsHad::Test::had); !tests.empty()) {
        parts.push_back((passedAll ? "passed " : "has results of ") + tests);
    }
    for (const auto* observers : {&verdicts.ofTests, &verdicts.ofService}) {
        for (const auto& observed : *observers) {
            parts.push_back(observed->record ? observed->record(node) : "");
        }
    }
    parts.push_back(logOf(verdicts.service->logs[indexOf(node)]));
    std::erase(parts, "");
    return parts;
}

std::string faultsWhere(const Verdict& verdict, bool (*holds)(const Episode&)) {
    std::vector<Phrase> titles;
    std::vector<std::string_view> seen;
    for (const auto& episode : verdict.history) {
        if (holds(episode) && std::ranges::count(seen, episode.title()) == 0) {
            seen.push_back(episode.title());
            titles.emplace_back(fmt::format("“{}”", episode.title()));
        }
    }
    return listed(titles, 3).text();
}

std::string asidesOn(const Verdicts& verdicts, const Verdict& verdict) {
    std::string text;
    if (const auto slight = faultsWhere(verdict, [](const Episode& each) { return !each.counts; });
        !slight.empty()) {
        text += " Too seldom to count, or no more than on like nodes: " + slight + ".";
    }
    if (const auto closed =
            faultsWhere(verdict, [](const Episode& each) { return each.counts && !each.isOpen(); });
        !closed.empty()) {
        text += " Closed earlier: " + closed + ".";
    }
    if (const auto excused = verdicts.service->excusedOutages[indexOf(verdict.node)]; excused > 0) {
        text += fmt::format(" It was out {} for planned work or a cause that others shared.",
                            excused == 1 ? "once" : counted(excused, "time"));
    }
    return text;
}

} // namespace

Phrase basisOf(const Verdicts& verdicts, const Verdict& verdict) {
    if (verdict.node == noNode) {
        return "It is good in a bisection, and no file names it.";
    }
    const auto hasTested = [&](const findings::ObservedPtr& each) {
        return each->recordIsTest && !each->record(verdict.node).empty();
    };
    std::string text;
    if (const auto lacked = testsWhere(*verdicts.tests, verdict.node, &TestsHad::Test::lacked);
        !lacked.empty()) {
        text = fmt::format("It has no current result in {}, which its like nodes have. ", lacked);
    }
    const auto record = recordOf(verdicts, verdict);
    if (!record.empty()) {
        text += "It " + join(record, "; it ") +
                (verdicts.tests->hadAny[indexOf(verdict.node)] ||
                         std::ranges::any_of(verdicts.ofTests, hasTested) || !text.empty()
                     ? "."
                     : "; it has had no test.");
    } else if (text.empty()) {
        text = "It has no test result, log or finished job to be judged by.";
    }
    return std::string(trim(text)) + asidesOn(verdicts, verdict);
}

} // namespace faultline::verdicts
