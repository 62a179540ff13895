#pragma once

#include "core/features/feature.h"
#include "core/features/verdicts/service_record.h"

#include <algorithm>

// One action for each node, from the ledger of its faults. docs/verdicts.md gives the rules.
namespace faultline::verdicts {

using findings::Episode;

struct Verdict {
    /// noNode for a host that only a bisection knows, which is then `unknownHost`.
    NodeId node = noNode;
    std::string_view unknownHost;
    /// All its faults, the strongest action first and history last.
    std::span<const Episode> history;
    /// What the ledger knows of it, faults and all.
    std::span<const findings::Observation* const> observations;
    NodeAction found = NodeAction::notTested;
    const Note* overrule = nullptr;
    /// An overrule that later evidence has overtaken. It still sets aside the faults that it covered.
    const Note* overtaken = nullptr;

    NodeAction action() const { return overrule != nullptr ? *overrule->verdict : found; }
    /// Whether the fault asks for something now.
    bool isReason(const Episode& episode) const {
        return episode.action && (overtaken == nullptr || !episode.vouchedFor);
    }
    /// The strongest first.
    std::vector<const Episode*> reasons() const;
    /// Null if it has none.
    const Episode* mainReason() const;
};

/// Its verdicts point into it, so it is never copied.
struct Verdicts {
    /// Of all the evidence that is judged.
    Request request;
    /// Its nodes and groups narrow what is listed. It changes no verdict.
    Scope listed;
    /// Faults of an earlier case, to see whether this one closes them.
    std::vector<findings::Observation> carried;
    /// The features that were not waited for.
    std::vector<const Feature*> pending;
    findings::ContextPtr context;
    /// One for each feature that observes: first those of tests, then those of the nodes in service.
    std::vector<findings::ObservedPtr> ofTests;
    std::vector<findings::ObservedPtr> ofService;
    std::shared_ptr<const ServiceRecord> service;
    std::shared_ptr<const TestsHad> tests;
    NotesPtr notes;
    /// That the engineer vouched for a node.
    std::vector<findings::Observation> vouchings;
    std::vector<std::string> unknownHosts;
    findings::Ledger ledger;

    /// By NodeId, and then the unknown hosts.
    std::vector<Verdict> all;
    /// The places in `all` of those that are listed, the strongest action first.
    std::vector<std::uint32_t> shown;
    std::array<std::size_t, nodeActionCount> counts{};
    /// By NodeId.
    std::vector<bool> isShown;

    const Snapshot& snapshot() const { return *request.snapshot; }
    bool waitedFor(const Feature* which) const { return std::ranges::count(pending, which) == 0; }
    const Verdict& of(NodeId node) const { return all[indexOf(node)]; }
    std::size_t count(NodeAction action) const { return counts.at(indexOf(action)); }
    Host hostOf(const Verdict& verdict) const {
        return verdict.node == noNode ? Host{std::string(verdict.unknownHost)}
                                      : snapshot().host(verdict.node);
    }
    std::vector<const Verdict*> with(NodeAction action) const;
};
using VerdictsPtr = std::shared_ptr<const Verdicts>;

/// Without the features that are `pending`.
VerdictsPtr decide(const Request& request, std::vector<findings::Observation> carried = {},
                   std::vector<const Feature*> pending = {});

} // namespace faultline::verdicts
