#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/parts/present/describe.h"

namespace faultline::parts {
namespace {

Value hostsValue(std::span<const NodeId> nodes, const Snapshot& snapshot) {
    return mapped<Value>(nodes, [&](NodeId node) { return snapshot.host(node); });
}

Value reasonValue(const Assessment& assessment, const Snapshot& snapshot) {
    return Value::Record{{"action", termOf(assessment.action)},
                         {"cause", termOf(assessment.cause)},
                         {"text", assessment.text},
                         {"remedy", assessment.advice.empty() ? Value() : Value(assessment.advice)},
                         {"evidence", mapped<Value>(assessment.evidence,
                                                    [&](Evidence place) { return snapshot.cite(place); })}};
}

Value cardValue(const Parts& parts, CardAt own) {
    const auto& snapshot = parts.snapshot();
    const auto& card = own.card();
    Value::List reasons;
    if (const auto* assessment = own.assessment()) {
        reasons.push_back(reasonValue(*assessment, snapshot));
    }
    if (const auto doubt = doubtOf(card); !doubt.empty()) {
        reasons.emplace_back(Value::Record{{"action", termOf(NodeAction::healthy)}, {"text", doubt}});
    }
    Value::Record record = {{"kind", termOf(own.kind->kind)},
                            {"serial", textOrNull(card.serial)},
                            {"uuid", textOrNull(card.uuid)},
                            {"model", textOrNull(card.model)},
                            {"action", termOf(own.kind->actionOf(own.at))},
                            {"reasons", std::move(reasons)},
                            {"history", mapped<Value>(card.stays, [&](std::uint32_t at) {
                                 const auto& stay = own.kind->cards->stays()[at];
                                 const bool hasLeft = stay.successor != nullptr || at != card.stays.back();
                                 return Value::Record{
                                     {"node", snapshot.host(stay.node)},
                                     {"slot", stay.slot().name},
                                     {"since", stay.first->when.time},
                                     {"until", hasLeft ? stay.last->when.time : std::nullopt}};
                             })}};
    if (own.assessment() != nullptr) {
        record.emplace_back("faults", mapped<Value>(own.kind->faults.of(own.at), [&](const auto& each) {
                                return Value::Record{{"fault", each.observation->fault->id},
                                                     {"node", snapshot.host(each.stay->node)},
                                                     {"slot", each.stay->slot().name},
                                                     {"time", each.observation->when.time}};
                            }));
        record.emplace_back("results", resultsOf(parts, own).records());
    }
    return record;
}

bool concerns(const Versions& versions, const ScopeFilter& filter) {
    return std::ranges::any_of(versions.variants, [&](const Variant& variant) {
        return std::ranges::any_of(variant.nodes, [&](NodeId node) { return filter.has(node); });
    });
}

Value driftValue(const Parts& parts, const ScopeFilter& filter) {
    Value::List drift;
    for (const auto& versions : parts.drift->all) {
        if (!versions.others().empty() && concerns(versions, filter)) {
            drift.emplace_back(
                Value::Record{{"attribute", termOf(versions.attribute)},
                              {"model", textOrNull(versions.model)},
                              {"usual", versions.variants[0].value},
                              {"usual_nodes", versions.variants[0].nodes.size()},
                              {"others", mapped<Value>(versions.others(), [&](const Variant& variant) {
                                   return Value::Record{
                                       {"value", variant.value},
                                       {"nodes", hostsValue(variant.nodes, parts.snapshot())},
                                       {"evidence", Value::List{parts.snapshot().cite(variant.evidence[0])}}};
                               })}});
        }
    }
    return drift;
}

/// People get a few names, and programs all.
void addNodeColumns(Table& table, const PartsPtr& parts, std::vector<std::vector<NodeId>> nodes) {
    const auto rows = std::make_shared<const std::vector<std::vector<NodeId>>>(std::move(nodes));
    table.columns.push_back({"count", "Nodes", [rows](std::size_t row) { return (*rows)[row].size(); }, 0});
    table.columns.push_back(
        {.key = "which",
         .title = "Which",
         .cell = [parts, rows](std::size_t row) { return parts->snapshot().list((*rows)[row], 3); },
         .audience = Audience::people,
         .look = Column::Look::stretched});
    table.columns.push_back(
        {"nodes", "", [parts, rows](std::size_t row) { return hostsValue((*rows)[row], parts->snapshot()); },
         0, Audience::programs});
    table.ref = [rows](std::size_t row) { return (*rows)[row].size() == 1 ? Ref((*rows)[row][0]) : Ref(); };
}

} // namespace

Value::Record toValue(const PartsPtr& parts, std::span<const CardAt> shown, const Scope& scope) {
    const auto& snapshot = parts->snapshot();
    const ScopeFilter filter(scope, snapshot);
    Value::List slots;
    for (const auto& kind : parts->kinds) {
        for (const auto& [stay, assessment] : kind.ofSlots) {
            if (filter.has(stay->node)) {
                slots.emplace_back(
                    Value::Record{{"node", snapshot.host(stay->node)},
                                  {"slot", stay->slot().name},
                                  {"action", termOf(assessment.action)},
                                  {"reasons", Value::List{reasonValue(assessment, snapshot)}}});
            }
        }
    }
    auto remarks = mapped<Value>(summaryOf(*parts, shown).blocks,
                                 [](const Block& block) { return std::get<Remark>(block).text; });
    append(remarks, mapped<Value>(coincidencesOf(*parts), &Remark::text));
    Value::Record record;
    record.emplace_back("parts", mapped<Value>(shown, [&](CardAt each) { return cardValue(*parts, each); }));
    record.emplace_back("drift", driftValue(*parts, filter));
    record.emplace_back("slots", std::move(slots));
    record.emplace_back("changes", changeTable(parts, scope).records());
    record.emplace_back("shared_versions",
                        mapped<Value>(parts->sharedVersions, [](const SharedVersion& each) {
                            return Value::Record{{"attribute", termOf(each.versions->attribute)},
                                                 {"model", textOrNull(each.versions->model)},
                                                 {"value", each.variant->value},
                                                 {"test", textOrNull(each.test)},
                                                 {"hits", each.hits},
                                                 {"of", each.outOf},
                                                 {"p", each.p}};
                        }));
    record.emplace_back("slowdowns", mapped<Value>(*parts->slowdowns, [](const Slowdown& each) {
                            return Value::Record{{"test", each.test},   {"before", each.before},
                                                 {"after", each.after}, {"slower", each.slower},
                                                 {"of", each.nodes},    {"loss", each.loss}};
                        }));
    record.emplace_back("remarks", std::move(remarks));
    return record;
}

Table cardTable(const PartsPtr& parts, std::vector<CardAt> cards) {
    const auto rows = std::make_shared<const std::vector<CardAt>>(std::move(cards));
    const auto of = [&](auto cell) {
        return [parts, rows, cell](std::size_t row) -> Value { return cell((*rows)[row]); };
    };
    const auto* snapshot = &parts->snapshot();
    constexpr auto programs = Audience::programs;
    return {"Cards",
            rows->size(),
            {{"action", "Action", of([](CardAt c) { return termOf(c.kind->actionOf(c.at)); })},
             {"kind", "Kind", of([](CardAt c) { return termOf(c.kind->kind); }), 0, programs},
             {"id", "Serial", of([](CardAt c) { return c.card().id(); }), 0, Audience::people},
             {"serial", "", of([](CardAt c) { return textOrNull(c.card().serial); }), 0, programs},
             {"uuid", "", of([](CardAt c) { return textOrNull(c.card().uuid); }), 0, programs},
             {"node", "Last in", of([snapshot](CardAt c) { return snapshot->host(c.latestStay().node); })},
             {"slot", "Slot", of([](CardAt c) { return c.latestStay().slot().name; })},
             {"model", "Model", of([](CardAt c) { return textOrNull(c.card().model); })},
             {"stays", "Slots", of([](CardAt c) { return c.card().stays.size(); }), 0, programs},
             {"cause", "Cause", of([](CardAt c) {
                  return c.assessment() != nullptr ? Value(termOf(c.assessment()->cause)) : Value();
              }),
              0, programs},
             {.key = "reasons",
              .title = "Why",
              .cell = of([](CardAt c) {
                  return c.assessment() != nullptr ? Value(c.assessment()->text)
                                                   : textOrNull(doubtOf(c.card()));
              }),
              .look = Column::Look::stretched}},
            [parts, rows](std::size_t row) { return Ref((*rows)[row].latestStay().node); }};
}

Table versionTable(const PartsPtr& parts, const Scope& scope) {
    static constexpr Term usual{"usual", "Usual", Tone::plain};
    static constexpr Term differs{"differs", "Differs", Tone::notice};
    static constexpr Term alike{"alike", "All alike", Tone::good};
    const ScopeFilter filter(scope, parts->snapshot());
    auto all = filtered(mapped(parts->drift->all, [](const Versions& each) { return &each; }),
                        [&](const Versions* each) { return concerns(*each, filter); });
    std::ranges::stable_partition(all, [](const Versions* each) { return !each->others().empty(); });
    std::vector<Value::List> rows;
    std::vector<std::vector<NodeId>> nodes;
    for (const auto* versions : all) {
        for (const auto& variant : versions->variants) {
            const auto ifFirst = versions->others().empty() ? alike : usual;
            rows.push_back({termOf(versions->attribute), textOrNull(versions->model), variant.value,
                            &variant == versions->variants.data() ? ifFirst : differs});
            nodes.push_back(variant.nodes);
        }
    }
    auto table =
        tableOf("As last listed",
                {{"attribute", "What"}, {"model", "Model"}, {"value", "Value"}, {"standing", "Standing"}},
                std::move(rows));
    addNodeColumns(table, parts, std::move(nodes));
    return table;
}

Table changeTable(const PartsPtr& parts, const Scope& scope) {
    const ScopeFilter filter(scope, parts->snapshot());
    std::vector<Value::List> rows;
    std::vector<std::vector<NodeId>> nodes;
    for (const auto& change : parts->drift->changes) {
        if (auto own = filtered(change.nodes, [&](NodeId node) { return filter.has(node); }); !own.empty()) {
            rows.push_back(
                {change.seen, termOf(change.attribute), textOrNull(change.model), change.from, change.to});
            nodes.push_back(std::move(own));
        }
    }
    auto table = tableOf(
        "Changes between listings",
        {{"seen", "First seen"}, {"attribute", "What"}, {"model", "Model"}, {"from", "From"}, {"to", "To"}},
        std::move(rows));
    addNodeColumns(table, parts, std::move(nodes));
    return table.rankedFromEnd("The latest changes");
}

Table attributeTable(const std::shared_ptr<const Snapshot>& snapshot) {
    auto rows = std::make_shared<std::vector<std::pair<std::uint32_t, Attribute>>>();
    const auto& all = snapshot->records().attributes;
    for (std::uint32_t at = 0; at < all.size(); ++at) {
        for (const auto attribute : indexesWhere<Attribute>(
                 attributeTerms.size(), [&](Attribute each) { return all[at][each] != TextId::none; })) {
            rows->emplace_back(at, attribute);
        }
    }
    const auto of = [&](auto cell) {
        return [snapshot, rows, cell](std::size_t row) -> Value {
            return cell(*snapshot, snapshot->records().attributes[(*rows)[row].first], (*rows)[row].second);
        };
    };
    using S = const Snapshot&;
    using A = const Attributes&;
    return {
        "",
        rows->size(),
        {{"kind", "", of([](S, A a, Attribute) { return termOf(a.of.kind); })},
         {"host", "",
          of([](S s, A a, Attribute) { return a.of.node == noNode ? Value() : Value(s.name(a.of.node)); })},
         {"name", "", of([](S s, A a, Attribute) { return textOrNull(s.text(a.of.name)); })},
         {"key", "", of([](S, A, Attribute key) { return termOf(key); })},
         {"value", "", of([](S s, A a, Attribute key) { return s.text(a[key]); })},
         {"time_us", "", of([](S, A a, Attribute) { return a.seen ? Value(microsOf(*a.seen)) : Value(); })},
         {"source", "", of([](S s, A a, Attribute) { return s.source(a.evidence.source).path; })},
         {"line", "", of([](S, A a, Attribute) { return a.evidence.line; })}}};
}

} // namespace faultline::parts
