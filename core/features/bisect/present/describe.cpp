#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/features/bisect/status.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::bisect {
namespace {

/// The runs from before the start may be thousands of pair runs, so only this many are drawn.
constexpr std::size_t mostEarlierTests = 12;

struct ShownTest {
    Hosts hosts;
    std::optional<bool> passed;
    Ref run;
    /// Its index in Status::open.
    std::optional<std::size_t> open = {};
};

/// A box has room for a short hostlist, and the end of a long one says nothing.
std::string labelOfTest(const Hosts& hosts) {
    constexpr std::size_t longest = 24;
    auto hostlist = compressHostlist(hosts);
    return hostlist.size() > longest && hosts.size() > 3 ? counted(hosts.size(), "node") : hostlist;
}

std::vector<ShownTest> testsOfRound(const Status& status, std::size_t round) {
    const auto& bisection = status.bisection;
    std::vector<ShownTest> tests;
    for (std::size_t at = 0; at < bisection.outcomes.size(); ++at) {
        if (const auto& outcome = bisection.outcomes[at]; outcome.round == round) {
            tests.push_back({outcome.hosts, outcome.passed, status.runs[at]});
        }
    }
    for (std::size_t at = 0; round == bisection.rounds.size() && at < status.open.size(); ++at) {
        tests.push_back({.hosts = status.open[at].hosts, .open = at});
    }
    if (round == 0) {
        std::ranges::stable_sort(tests, {}, [](const ShownTest& test) {
            return std::pair(test.passed, SIZE_MAX - test.hosts.size());
        });
        tests.resize(std::min(tests.size(), mostEarlierTests));
    } else {
        std::ranges::stable_sort(tests, [](const ShownTest& a, const ShownTest& b) {
            return naturalLess(a.hosts[0], b.hosts[0]);
        });
    }
    return tests;
}

class TreeBuilder {
public:
    TreeBuilder(const Status& status, std::span<const std::size_t> chosen) : chosen_(chosen) {
        const auto& nodes = status.bisection.nodes;
        tree.rows.push_back({"Start", {{labelOfTest(nodes), "to search", {Tone::plain, {{}, 0}}}}});
        shown.push_back({nodes});
        failures_.push_back({nodes, {0, 0}});
        for (std::size_t round = 0; round <= status.bisection.rounds.size(); ++round) {
            addRow(round == 0 ? "Earlier" : fmt::format("Round {}", round), testsOfRound(status, round));
        }
    }

    Tree tree;
    /// By key.
    std::vector<ShownTest> shown;

private:
    void addRow(std::string label, const std::vector<ShownTest>& tests) {
        if (tests.empty()) {
            return;
        }
        std::vector<std::pair<Tree::Box, const ShownTest*>> boxes;
        for (const auto& test : tests) {
            const bool isChosen = test.open && std::ranges::count(chosen_, *test.open) > 0;
            const auto ofOpen =
                isChosen ? Term{"", "selected", Tone::accent} : Term{"", "to run", Tone::unknown};
            const auto ofEnded =
                test.passed == true ? Term{"", "passed", Tone::good} : Term{"", "failed", Tone::bad};
            const auto [key, word, tone] = test.passed ? ofEnded : ofOpen;
            boxes.push_back({{labelOfTest(test.hosts),
                              std::string(word),
                              {tone, {test.run, static_cast<std::uint32_t>(shown.size())}},
                              parentOf(test.hosts)},
                             &test});
            shown.push_back(test);
        }
        std::ranges::stable_sort(boxes, {}, [](const auto& entry) { return entry.first.parent; });
        auto& row = tree.rows.emplace_back(Tree::Row{std::move(label)});
        for (const auto& [box, test] : boxes) {
            if (test->passed == false) {
                failures_.push_back({test->hosts, {tree.rows.size() - 1, row.boxes.size()}});
            }
            row.boxes.push_back(box);
        }
    }

    /// The newest failed test that holds all of `hosts` or, for a pair, either of them.
    std::pair<std::size_t, std::size_t> parentOf(const Hosts& hosts) const {
        const auto found = std::find_if(failures_.rbegin(), failures_.rend(), [&](const auto& failure) {
            const auto inside = [&](const auto& host) {
                return std::ranges::binary_search(failure.first, host, naturalLess);
            };
            return hosts.size() == 2 ? std::ranges::any_of(hosts, inside)
                                     : std::ranges::all_of(hosts, inside);
        });
        return found == failures_.rend() ? failures_.front().second : found->second;
    }

    std::vector<std::pair<Hosts, std::pair<std::size_t, std::size_t>>> failures_;
    std::span<const std::size_t> chosen_;
};

} // namespace

Table openTestTable(const StatusPtr& status) {
    return {status->done() ? "No open tests"
                           : fmt::format("Open tests of round {}", status->bisection.rounds.size()),
            status->open.size(),
            {{"hostlist", "Nodes",
              [status](std::size_t row) { return compressHostlist(status->open[row].hosts); }, 0,
              Audience::people},
             {"nodes", "Nodes", [status](std::size_t row) { return Value::listOf(status->open[row].hosts); },
              0, Audience::programs},
             {"command", "Command", [status](std::size_t row) { return status->open[row].command; }}}};
}

Table nodeTable(const StatusPtr& status) {
    return {"Nodes",
            status->nodes.size(),
            {{"node", "Node", [status](std::size_t row) { return Host{status->nodes[row].name}; }},
             {"standing", "Standing", [status](std::size_t row) { return status->nodes[row].standing; }},
             {"reason", "Reason", [status](std::size_t row) { return status->nodes[row].reason; }}},
            [status](std::size_t row) { return status->nodes[row].ref; }};
}

std::optional<std::size_t> openTestOfKey(const Status& status, std::uint32_t key) {
    const TreeBuilder builder(status, {});
    return key < builder.shown.size() ? builder.shown[key].open : std::nullopt;
}

Figure roundTree(const StatusPtr& status, std::span<const std::size_t> chosen) {
    TreeBuilder builder(*status, chosen);
    Figure figure{fmt::format("Rounds ({})", nameOf(status->bisection.strategy)), std::move(builder.tree)};
    figure.legend = {{Tone::bad, "failed"}, {Tone::good, "passed"}, {Tone::unknown, "to run"}};
    figure.explain = [status, shown = std::move(builder.shown)](std::uint32_t key) {
        constexpr std::size_t mostTold = 6;
        const auto& hosts = shown[key].hosts;
        Phrase text = compressHostlist(hosts);
        for (const auto& node : status->nodes) {
            if (hosts.size() <= mostTold && std::ranges::binary_search(hosts, node.name, naturalLess)) {
                text += fmt::format("\n{} is {}: {}", node.name, node.standing.key, node.reason);
            }
        }
        return text;
    };
    return figure;
}

Section describe(const StatusPtr& status, bool withFigures) {
    Section section{"Bisection of " + shortened(compressHostlist(status->bisection.nodes), 60),
                    {status->remarks.begin(), status->remarks.end()}};
    if (withFigures) {
        section.blocks.emplace_back(roundTree(status));
    }
    const auto doubtful = status->nodes.size() - status->with("good").size();
    section.blocks.emplace_back(nodeTable(status).slice(
        0, withFigures ? status->nodes.size() : (status->bisection.outcomes.empty() ? 0 : doubtful)));
    section.blocks.emplace_back(openTestTable(status));
    return section;
}

Value::Record toValue(const Status& status) {
    auto tests = mapped<Value>(status.open, [&](const auto& test) {
        return Value::Record{{"nodes", Value::listOf(test.hosts)}, {"command", test.command}};
    });
    auto links =
        mapped<Value>(status.links, [](const auto& link) { return Value::List{link.first, link.second}; });
    auto remarks = mapped<Value>(status.remarks, [](const Remark& remark) { return Value(remark.text); });
    auto nodes = mapped<Value>(status.nodes, [&](const auto& node) {
        return Value::Record{{"node", node.name}, {"standing", node.standing}, {"reason", node.reason}};
    });
    return {{"done", status.done()},
            {"verified", status.verified},
            {"round", status.bisection.rounds.size()},
            {"strategy", nameOf(status.bisection.strategy)},
            {"tests", std::move(tests)},
            {"bad", Value::listOf(status.with("bad"))},
            {"good", Value::listOf(status.with("good"))},
            {"unresolved", Value::listOf(status.with("suspect"))},
            {"links", std::move(links)},
            {"remarks", std::move(remarks)},
            {"nodes", std::move(nodes)}};
}

} // namespace faultline::bisect
