#include "core/features/parts/drift.h"

#include "core/base/ranges.h"
#include "core/base/text.h"

#include <fmt/format.h>
#include <re2/re2.h>

namespace faultline::parts {
namespace {

using Values = std::vector<std::string_view>;

std::string textOfValues(const Values& values) {
    return join(mapped<std::string>(values, std::identity()), " + ");
}

/// Follows what each node has of each attribute and model, from listing to listing.
class VersionTracker {
public:
    explicit VersionTracker(std::size_t nodes) : ofNode_(nodes) {}

    /// In order of time. The texts must outlive the tracker.
    void add(NodeId node, Attribute attribute, std::string_view model, std::string_view value,
             std::optional<Time> seen, Evidence evidence) {
        // nvidia-smi's CSV stamps each GPU's row by itself.
        constexpr std::chrono::minutes oneListing(1);
        auto& own = ofNode_[indexOf(node)];
        const auto known = std::ranges::find_if(
            own, [&](const State& each) { return each.attribute == attribute && each.model == model; });
        auto& state = known != own.end() ? *known : own.emplace_back(State{attribute, model});
        if (state.current.empty() || evidence.source != state.current[0].second.source ||
            (seen && state.seen && *seen - *state.seen >= oneListing) || attribute == Attribute::kernel) {
            settle(node, state);
            state.current.clear();
            state.seen = seen;
        }
        if (std::ranges::count(state.current, value, &Stated::first) == 0) {
            state.current.emplace_back(value, evidence);
        }
    }

    Drift finish() {
        std::map<std::pair<Attribute, std::string_view>,
                 std::map<Values, std::vector<std::pair<NodeId, const State*>>>>
            groups;
        for (std::size_t node = 0; node < ofNode_.size(); ++node) {
            for (auto& state : ofNode_[node]) {
                settle(idAt<NodeId>(node), state);
                groups[{state.attribute, state.model}][state.settled].emplace_back(idAt<NodeId>(node),
                                                                                   &state);
            }
        }
        Drift drift{.changes = valuesOf(std::move(changes_))};
        std::ranges::for_each(drift.changes, [](Change& change) { sortUnique(change.nodes); });
        std::ranges::stable_sort(drift.changes, {},
                                 [](const Change& change) { return change.seen.value_or(Time::max()); });
        for (const auto& [key, byValues] : groups) {
            auto& versions =
                drift.all.emplace_back(Versions{key.first, std::string(key.second), variantsOf(byValues)});
            for (const auto& change : drift.changes) {
                if (change.attribute == key.first && change.model == key.second &&
                    change.to == versions.variants[0].value) {
                    versions.lastChange = std::max(versions.lastChange, change.seen);
                }
            }
        }
        return drift;
    }

private:
    using Stated = std::pair<std::string_view, Evidence>;
    struct State {
        Attribute attribute;
        std::string_view model;
        /// Of the listing before the one that is being read, sorted.
        Values settled = {};
        std::vector<Stated> current = {};
        std::optional<Time> seen = {};
    };

    void settle(NodeId node, State& state) {
        auto values = mapped(state.current, &Stated::first);
        std::ranges::sort(values);
        if (!state.settled.empty() && values != state.settled) {
            const auto from = textOfValues(state.settled);
            const auto to = textOfValues(values);
            auto& change =
                changes_
                    .try_emplace({state.attribute, state.model, from, to}, Change{state.attribute,
                                                                                  std::string(state.model),
                                                                                  from,
                                                                                  to,
                                                                                  {},
                                                                                  state.seen,
                                                                                  state.current[0].second})
                    .first->second;
            change.nodes.push_back(node);
            change.seen = state.seen ? std::min(*state.seen, change.seen.value_or(*state.seen)) : change.seen;
        }
        state.settled = std::move(values);
    }

    /// Like nodes may each have two kinds of one model, with a version for each. A node differs only by a
    /// value that the usual node lacks.
    static std::vector<Variant>
    variantsOf(const std::map<Values, std::vector<std::pair<NodeId, const State*>>>& byValues) {
        // Of two that are as common, the later version or the higher limit is taken for the usual one.
        const auto& usual = std::ranges::max_element(byValues, [](const auto& a, const auto& b) {
                                const auto rankOf = [](const auto& entry) {
                                    return std::pair(entry.second.size(), -std::ssize(entry.first));
                                };
                                return rankOf(a) != rankOf(b)
                                           ? rankOf(a) < rankOf(b)
                                           : naturalLess(textOfValues(a.first), textOfValues(b.first));
                            })->first;
        std::map<Values, std::vector<std::pair<NodeId, const State*>>> byOddValues;
        for (const auto& [values, nodes] : byValues) {
            Values odd;
            std::ranges::set_difference(values, usual, std::back_inserter(odd));
            append(byOddValues[odd], nodes);
        }
        std::vector<Variant> variants;
        for (auto& [odd, nodes] : byOddValues) {
            std::ranges::sort(nodes);
            auto& variant = variants.emplace_back(Variant{textOfValues(odd.empty() ? usual : odd), {}});
            for (const auto& [node, state] : nodes) {
                variant.nodes.push_back(node);
                variant.evidence.push_back(std::ranges::find(state->current,
                                                             odd.empty() ? state->settled[0] : odd[0],
                                                             &Stated::first)
                                               ->second);
                variant.seen.push_back(state->seen);
            }
        }
        std::ranges::stable_sort(std::span(variants).subspan(1), std::greater(),
                                 [](const Variant& each) { return each.nodes.size(); });
        return variants;
    }

    std::vector<std::vector<State>> ofNode_;
    std::map<std::tuple<Attribute, std::string_view, std::string, std::string>, Change> changes_;
};

struct Kernel {
    NodeId node{};
    std::string release;
    std::optional<Time> seen;
    Evidence evidence;
};

/// From the banner of each boot, and from the scheduler's listings. One without a time is taken for the
/// newest.
std::vector<Kernel> kernelsIn(const findings::Context& context) {
    static const RE2 banner(R"(Linux version (\d\S+) \()");
    const auto& log = *context.signs().log;
    auto rows = log.rowsOfKinds(log.rows(), [&](const LineKind& kind) {
        return !kind.continues && !kind.isJobOutput && contains(log.shapes[kind.shape], "Linux version ");
    });
    std::erase_if(rows,
                  [&](LogRow row) { return log.node(row) == noNode || !context.times.has(log.time(row)); });
    const auto lines = log.rawLines(rows);
    std::vector<Kernel> kernels;
    for (std::size_t at = 0; at < rows.size(); ++at) {
        if (std::string release; RE2::PartialMatch(lines[at], banner, &release)) {
            kernels.push_back({log.node(rows[at]), release, log.time(rows[at]), log.evidence(rows[at])});
        }
    }
    for (const auto& each : context.snapshot().records().attributes) {
        if (each[Attribute::kernel] != TextId::none && each.of.node != noNode &&
            context.times.has(each.seen)) {
            kernels.push_back(
                {each.of.node, context.snapshot().text(each[Attribute::kernel]), each.seen, each.evidence});
        }
    }
    std::ranges::stable_sort(kernels, {}, [](const Kernel& each) { return each.seen.value_or(Time::max()); });
    return kernels;
}

/// Nodes without GPUs are compared by their names.
std::string modelOfKind(const NodeKinds::Kind& kind, const Snapshot& snapshot) {
    auto name = snapshot.name(kind.nodes.at(0));
    std::erase_if(name, isDigit);
    return kind.gpuModel.empty() ? name + " nodes" : kind.gpuModel;
}

/// A node may run another kernel, or have MIG on, by design.
bool isWatched(Attribute attribute) {
    return attribute != Attribute::kernel && attribute != Attribute::migMode;
}

findings::Finding findingOn(const Versions& versions, const Snapshot& snapshot) {
    constexpr std::size_t mostTold = 3;
    const auto parts = mapped(firstOf(versions.others(), mostTold), [&](const Variant& variant) {
        return snapshot.list(variant.nodes) + (variant.nodes.size() == 1 ? " has " : " have ") +
               variant.value;
    });
    std::vector<std::string> nodes;
    std::ranges::for_each(versions.others(),
                          [&](const Variant& variant) { append(nodes, snapshot.names(variant.nodes)); });
    return {.remark = {isWatched(versions.attribute) ? Tone::warning : Tone::notice,
                       fmt::format("The {} differs{}: {} of {} {} {}, but ", nounOf(versions.attribute),
                                   versions.model.empty() ? "" : " within " + versions.model,
                                   Value(versions.variants[0].nodes.size()).text(0),
                                   counted(versions.nodeCount(), "node"),
                                   versions.variants[0].nodes.size() == 1 ? "has" : "have",
                                   versions.variants[0].value) +
                           listed(parts, mostTold, versions.others().size()) + "."},
            .page = page::hardware,
            .proof = {.choices = {{pageChoices::hardwareItem, pageChoices::versionsItem}}},
            .nodes = std::move(nodes)};
}

} // namespace

std::size_t Versions::nodeCount() const {
    return sumOf(variants, [](const Variant& variant) { return variant.nodes.size(); });
}

std::string nounOf(Attribute attribute) {
    std::string label(termOf(attribute).label);
    return lowerLetter(label[1]) == label[1] ? lower(label) : label;
}

Drift findDrift(const findings::ContextPtr& context) {
    using enum Attribute;
    const auto& snapshot = context->snapshot();
    const auto& kinds = context->signs().kinds;
    const auto& all = snapshot.records().attributes;
    // A table may cut a GPU's name short, so the node's other listings give it.
    std::vector<TextId> gpuModels(snapshot.nodeCount());
    for (const auto& each : all) {
        if (each.of.kind == Subject::Kind::gpu && each.of.node != noNode && each[model] != TextId::none) {
            gpuModels[indexOf(each.of.node)] = each[model];
        }
    }
    VersionTracker tracker(snapshot.nodeCount());
    for (const auto& each : all) {
        if (each.of.node == noNode || !context->times.has(each.seen)) {
            continue;
        }
        const bool lacksModel = each.of.kind == Subject::Kind::gpu && each[model] == TextId::none;
        const auto& ownModel = snapshot.text(lacksModel ? gpuModels[indexOf(each.of.node)] : each[model]);
        for (const auto attribute : {driver, vbios, firmware, powerLimit, eccMode, migMode}) {
            if (each[attribute] != TextId::none) {
                tracker.add(each.of.node, attribute, ownModel, snapshot.text(each[attribute]), each.seen,
                            each.evidence);
            }
        }
    }
    const auto kernels = kernelsIn(*context);
    const auto kindModels = mapped(kinds.all, [&](const auto& kind) { return modelOfKind(kind, snapshot); });
    for (const auto& each : kernels) {
        const auto& gpuModel = snapshot.text(gpuModels[indexOf(each.node)]);
        tracker.add(each.node, kernel,
                    gpuModel.empty() ? kindModels[kinds.ofNode[indexOf(each.node)]] : gpuModel, each.release,
                    each.seen, each.evidence);
    }
    return tracker.finish();
}

findings::Observed observeDrift(const findings::ContextPtr& context, const DriftPtr& drift) {
    findings::Observed out{.inputs = {drift}};
    for (const auto& versions : drift->all) {
        if (!versions.others().empty()) {
            out.findings.push_back(findingOn(versions, context->snapshot()));
        }
        for (const auto& variant :
             isWatched(versions.attribute) ? versions.others() : std::span<const Variant>()) {
            for (std::size_t at = 0;
                 at < variant.nodes.size() && variant.nodes.size() * 3 <= versions.variants[0].nodes.size();
                 ++at) {
                // A node that has not been listed since the others were changed may have been changed too.
                if (variant.seen[at] && versions.lastChange > *variant.seen[at] + gapBetweenRounds) {
                    continue;
                }
                out.observations.push_back(
                    {.subject = {variant.nodes[at]},
                     .when = whenOf(context->snapshot(), variant.seen[at], variant.evidence[at]),
                     .fault = &context->faults().at("version_drift"),
                     .test = &context->faults().test("inventory"),
                     .check = termOf(versions.attribute).key,
                     .account = [&versions, &variant, at] {
                         return findings::Account{
                             .text = fmt::format("Its {} is {}, where {} have {}", nounOf(versions.attribute),
                                                 variant.value,
                                                 counted(versions.variants[0].nodes.size(), "like node"),
                                                 versions.variants[0].value),
                             .evidence = {variant.evidence[at]},
                             .page = page::hardware,
                             .proof = {.choices = {{pageChoices::hardwareItem, pageChoices::versionsItem}}}};
                     }});
            }
        }
    }
    return out;
}

} // namespace faultline::parts
