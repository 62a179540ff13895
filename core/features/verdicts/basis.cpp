// "Healthy" is a claim, so it says what it rests on, and leaves out nothing that the node's timeline shows.
#include "core/base/number.h"
#include "core/base/text.h"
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

std::string ncclRunsOf(const Grounds& grounds, NodeId node) {
    const auto& own = grounds.nccl->runsOfNode[indexOf(node)];
    const auto count = [&](bool (nccl::JudgedRun::*holds)() const) {
        return static_cast<std::size_t>(std::ranges::count_if(
            own, [&](std::size_t at) { return (grounds.nccl->judgement.runs[at].*holds)(); }));
    };
    const auto passed = count(&nccl::JudgedRun::passes);
    const auto failed = count(&nccl::JudgedRun::fails);
    if (failed > 0) {
        return fmt::format("passed {} of {}, and is not blamed for the rest", passed,
                           counted(passed + failed, "NCCL run"));
    }
    if (passed > 0) {
        return "passed " + counted(passed, "NCCL run");
    }
    return own.empty()
               ? ""
               : fmt::format("was in {} with nothing to compare with", counted(own.size(), "NCCL run"));
}

std::string numberOf(std::size_t count) {
    return formatNumber(static_cast<double>(count), 0);
}

std::string logOf(const LogExtent& log) {
    if (log.lines == 0) {
        return {};
    }
    const auto day = log.last ? formatUtc("%Y-%m-%d", *log.last) : "";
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

std::vector<std::string> recordOf(const Grounds& grounds, const Verdict& verdict) {
    const auto node = verdict.node;
    // Work or time may have closed a fault that a test found, and then that test was not passed.
    const bool passedAll = std::ranges::none_of(verdict.history, [](const Episode& each) {
        return each.last().test != nullptr && each.closing && each.closing->by != findings::Closing::By::test;
    });
    std::vector<std::string> parts;
    if (const auto tests = testsWhere(*grounds.tests, node, &TestsHad::Test::had); !tests.empty()) {
        parts.push_back((passedAll ? "passed " : "has results of ") + tests);
    }
    parts.push_back(ncclRunsOf(grounds, node));
    for (const auto& status : grounds.bisections) {
        if (const auto own = std::ranges::find(status->nodes, Ref(node), &bisect::Status::Node::ref);
            own != status->nodes.end()) {
            parts.emplace_back("is good in a bisection");
            break;
        }
    }
    if (const auto& [all, lived] = grounds.service->jobs[indexOf(node)]; all > 0) {
        parts.push_back(fmt::format("ran {}{}", counted(all, "job"),
                                    lived == all
                                        ? " that did not fail"
                                        : fmt::format(", of which {} failed", numberOf(all - lived))));
    }
    parts.push_back(logOf(grounds.service->logs[indexOf(node)]));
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

std::string asidesOn(const Grounds& grounds, const Verdict& verdict) {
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
    if (const auto excused = grounds.service->excusedOutages[indexOf(verdict.node)]; excused > 0) {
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
    const auto& grounds = verdicts.grounds;
    std::string text;
    if (const auto lacked = testsWhere(*grounds.tests, verdict.node, &TestsHad::Test::lacked);
        !lacked.empty()) {
        text = fmt::format("It has no current result in {}, which its like nodes have. ", lacked);
    }
    const auto record = recordOf(grounds, verdict);
    if (!record.empty()) {
        text += "It " + join(record, "; it ") +
                (grounds.tests->hadAny[indexOf(verdict.node)] ||
                         !grounds.nccl->runsOfNode[indexOf(verdict.node)].empty() || !text.empty()
                     ? "."
                     : "; it has had no test.");
    } else if (text.empty()) {
        text = "It has no test result, log or finished job to be judged by.";
    }
    return std::string(trim(text)) + asidesOn(grounds, verdict);
}

} // namespace faultline::verdicts
