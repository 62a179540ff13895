#include "core/features/bisect/bisection.h"

#include "core/base/error.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/cluster/node_names.h"

#include <algorithm>
#include <unordered_map>

namespace faultline::bisect {
namespace {

constexpr std::size_t mostNodes = 4096;

Hosts tidy(Hosts hosts) {
    std::ranges::sort(hosts, naturalLess);
    hosts.erase(std::unique(hosts.begin(), hosts.end()), hosts.end());
    return hosts;
}

/// Converts between host names and node numbers.
class Numbering {
public:
    explicit Numbering(Hosts everyone) : hosts_(std::move(everyone)) {
        for (const auto& host : hosts_) {
            numbers_.emplace(host, numbers_.size());
        }
    }
    Members of(const Hosts& hosts) const {
        Members members;
        for (const auto& host : hosts) {
            const auto found = numbers_.find(host);
            if (found == numbers_.end()) {
                fail("the bisection in this case is damaged: it has a test of {}, which is not one of its "
                     "nodes",
                     host);
            }
            members.push_back(found->second);
        }
        std::ranges::sort(members);
        return members;
    }
    Hosts of(const Members& members) const {
        return tidy(mapped(members, [&](std::size_t number) { return hosts_[number]; }));
    }

private:
    Hosts hosts_;
    std::unordered_map<std::string, std::size_t> numbers_;
};

Hosts hostsFrom(const Value& list) {
    return mapped(list.items(), [](const Value& item) { return item.text(); });
}

std::size_t countFrom(const Value& value) {
    return static_cast<std::size_t>(std::clamp(value.number().value_or(0), 0.0, 1e9));
}

} // namespace

std::string_view nameOf(Strategy strategy) {
    return strategy == Strategy::halves ? "halves" : "fast";
}
Strategy strategyNamed(std::string_view name) {
    return name == "halves" ? Strategy::halves : Strategy::fast;
}

Bisection Bisection::of(Hosts nodes, Hosts good, Strategy strategy) {
    Bisection bisection{.nodes = tidy(std::move(nodes)), .good = tidy(std::move(good)), .strategy = strategy};
    const auto all = bisection.everyone();
    if (bisection.nodes.empty() || all.size() < 2) {
        fail("a bisection needs at least 2 nodes, since every test has 2: name more, or lend it nodes that "
             "are known to be good");
    }
    if (all.size() > mostNodes) {
        fail("a bisection takes at most {}: test rack by rack first", counted(mostNodes, "node"));
    }
    if (const auto odd = std::ranges::find_if(all, [](const auto& host) { return host.starts_with('-'); });
        odd != all.end()) {
        fail("'{}' cannot be a host name: a launcher would take it for an option", *odd);
    }
    return bisection;
}

Hosts Bisection::everyone() const {
    auto all = nodes;
    std::ranges::copy_if(good, std::back_inserter(all), [&](const auto& host) {
        return !std::ranges::binary_search(nodes, host, naturalLess);
    });
    return all;
}

Problem Bisection::problem() const {
    const auto all = everyone();
    const Numbering numbering(all);
    return {nodes.size(), all.size(), numbering.of(good), numbering.of(hinted), strategy};
}

std::vector<TestResult> Bisection::results() const {
    const Numbering numbering(everyone());
    return mapped(outcomes, [&](const auto& outcome) {
        return TestResult{numbering.of(outcome.hosts), outcome.passed, outcome.round, outcome.corrupted};
    });
}

std::vector<Hosts> Bisection::openTests() const {
    // A test that the user chose may have settled everything in the middle of a round.
    if (rounds.empty() || assess(problem(), results()).verified) {
        return {};
    }
    auto open = rounds.back().tests;
    std::erase_if(open, [&](const Hosts& test) {
        return std::ranges::any_of(outcomes, [&](const Outcome& outcome) {
            return outcome.round == rounds.size() && outcome.hosts == test;
        });
    });
    return open;
}

Hosts Bisection::spellingsOf(const Hosts& hosts) const {
    auto spellings = everyone();
    const auto ours = spellings.size();
    spellings.insert(spellings.end(), hosts.begin(), hosts.end());
    const NodeNames names(spellings);
    std::unordered_map<NodeId, std::string> spelt;
    for (const auto& host : std::span(spellings).first(ours)) {
        spelt.emplace(names.find(host).value(), host);
    }
    return mapped(hosts, [&](const std::string& host) { return spelt[names.find(host).value()]; });
}

Hosts Bisection::resolve(const Hosts& hosts) const {
    auto known = spellingsOf(hosts);
    Hosts unknown;
    for (std::size_t at = 0; at < hosts.size(); ++at) {
        if (known[at].empty()) {
            unknown.push_back(hosts[at]);
        }
    }
    if (!unknown.empty()) {
        fail("this result is for the wrong nodes: {} {} not in the bisection of {}",
             compressHostlist(unknown), unknown.size() == 1 ? "is" : "are", compressHostlist(nodes));
    }
    known = tidy(std::move(known));
    if (known.size() < 2) {
        fail("a test of '{}' proves nothing: a test has at least 2 nodes", join(hosts, ","));
    }
    return known;
}

void Bisection::add(Outcome outcome, std::size_t step) {
    outcome.step = step;
    outcome.round = rounds.size();
    outcomes.push_back(std::move(outcome));
}

void Bisection::advance() {
    if (!openTests().empty()) {
        return;
    }
    const Numbering numbering(everyone());
    Round next{{}, lastStep()};
    next.tests = mapped(planRound(problem(), results()),
                        [&](const Members& members) { return numbering.of(members); });
    if (!next.tests.empty()) {
        rounds.push_back(std::move(next));
    }
}

void Bisection::record(std::vector<Outcome> marks) {
    for (auto& mark : marks) {
        mark.hosts = resolve(mark.hosts);
    }
    for (const auto& mark : marks) {
        if (std::ranges::any_of(marks, [&](const Outcome& other) {
                return other.hosts == mark.hosts && other.passed != mark.passed;
            })) {
            fail("contradictory results: {} is given as both passed and failed",
                 compressHostlist(mark.hosts));
        }
    }
    const auto step = lastStep() + 1;
    for (auto& mark : marks) {
        add(std::move(mark), step);
    }
    advance();
}

void Bisection::undo() {
    const auto step = lastStep();
    if (step == 0) {
        fail("there is nothing to undo: no result has been recorded since the bisection started");
    }
    for (; lastStep() == step; outcomes.pop_back()) {
        if (!outcomes.back().run.empty()) {
            dismissed.insert(outcomes.back().run);
        }
    }
    std::erase_if(rounds, [&](const Round& round) { return round.step >= step; });
}

Value toValue(const Bisection& bisection) {
    auto rounds = mapped<Value>(bisection.rounds, [](const Round& round) {
        return Value::Record{{"tests", mapped(round.tests, Value::listOf<Hosts>)}, {"step", round.step}};
    });
    Value::List outcomes;
    for (const auto& [hosts, passed, run, step, round, corrupted] : bisection.outcomes) {
        outcomes.emplace_back(Value::Record{{"hosts", Value::listOf(hosts)},
                                            {"passed", passed},
                                            {"run", run},
                                            {"step", step},
                                            {"round", round},
                                            {"corrupted", corrupted}});
    }
    return Value::Record{{"nodes", Value::listOf(bisection.nodes)},
                         {"good", Value::listOf(bisection.good)},
                         {"hinted", Value::listOf(bisection.hinted)},
                         {"strategy", nameOf(bisection.strategy)},
                         {"collective", bisection.collective},
                         {"gpus_per_node", bisection.gpusPerNode},
                         {"rounds", std::move(rounds)},
                         {"outcomes", std::move(outcomes)},
                         {"dismissed", Value::listOf(bisection.dismissed)},
                         {"earlier", Value::listOf(bisection.earlier)}};
}

Bisection bisectionFrom(const Value& value) {
    auto bisection = Bisection::of(hostsFrom(value["nodes"]), hostsFrom(value["good"]),
                                   strategyNamed(value["strategy"].text()));
    bisection.hinted = hostsFrom(value["hinted"]);
    bisection.collective = value["collective"].text();
    bisection.gpusPerNode = countFrom(value["gpus_per_node"]);
    for (const auto& round : value["rounds"].items()) {
        const auto resolve = [&](const Value& test) { return bisection.resolve(hostsFrom(test)); };
        bisection.rounds.push_back({mapped(round["tests"].items(), resolve), countFrom(round["step"])});
    }
    for (const auto& outcome : value["outcomes"].items()) {
        bisection.outcomes.push_back({hostsFrom(outcome["hosts"]), outcome["passed"].text() == "true",
                                      outcome["run"].text(), countFrom(outcome["step"]),
                                      std::min(countFrom(outcome["round"]), bisection.rounds.size()),
                                      outcome["corrupted"].text() == "true"});
    }
    std::ranges::copy(hostsFrom(value["dismissed"]),
                      std::inserter(bisection.dismissed, bisection.dismissed.end()));
    std::ranges::copy(hostsFrom(value["earlier"]), std::inserter(bisection.earlier, bisection.earlier.end()));
    return bisection;
}

} // namespace faultline::bisect
