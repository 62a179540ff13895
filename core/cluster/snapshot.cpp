#include "core/cluster/snapshot.h"

#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/case_settings.h"
#include "core/cluster/component_names.h"
#include "core/cluster/location_names.h"
#include "core/cluster/pods.h"
#include "core/cluster/reconcile.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

namespace faultline {
namespace {

std::vector<Alias> allAliases(const Records& records, const Settings& settings) {
    auto aliases = parseAliases(settings.text(setting::aliases));
    const auto chosen = aliases.size();
    for (const auto& alias : records.aliases) {
        // What the user typed goes over what a file says.
        if (std::ranges::none_of(std::span(aliases).first(chosen), [&](const Alias& typed) {
                return equalsIgnoringCase(typed.name, alias.name) ||
                       equalsIgnoringCase(typed.node, alias.name);
            })) {
            aliases.push_back(alias);
        }
    }
    return aliases;
}

std::optional<std::int64_t> jobNumberIn(std::string_view path) {
    // After a dash or an underscore, a small number is more often a GPU's or a node's. The name of a section
    // may follow the file's.
    static const RE2 numbered(
        R"((?:(?:(?:^|/)slurm-(\d+)|\.(\d+)|[-_](\d{3,}))(?:_\d+)?\.(?:out|err)|\.[oe](\d+))(?:/[^/]*)?$)");
    std::array<std::string, 4> digits;
    RE2::PartialMatch(path, numbered, digits.data(), &digits[1], &digits[2], &digits[3]);
    return parseInteger(join(digits, ""));
}

void markSuperseded(std::vector<Source>& sources, const Records& records) {
    std::set<SourceId> logs;
    std::ranges::for_each(records.logs, [&](const LogFile& log) { logs.insert(log.source); });
    std::ranges::for_each(records.outputs, [&](const OutputFile& file) { logs.erase(file.evidence.source); });
    std::unordered_map<std::string, std::vector<Source*>> byPlace;
    for (auto& source : sources) {
        if (source.usable() && !logs.contains(source.id)) {
            for (const auto& place : source.places()) {
                byPlace[place].push_back(&source);
            }
        }
    }
    for (const auto& [place, copies] : byPlace) {
        for (auto* copy : copies) {
            copy->superseded = copy->superseded || std::ranges::any_of(copies, [&](const Source* other) {
                                   return other->host == copy->host && other->isLaterCopyOf(*copy);
                               });
        }
    }
}

/// Replaces each NodeId in a record, or in a list of records, by its entry in `newIds`.
template <typename Record>
void renumberNodes(std::span<const NodeId> newIds, Record& record) {
    [[maybe_unused]] const auto renumber = [&](auto&... members) { (renumberNodes(newIds, members), ...); };
    if constexpr (std::same_as<Record, NodeId>) {
        record = record == noNode ? noNode : newIds[indexOf(record)];
    } else if constexpr (std::ranges::range<Record>) {
        std::ranges::for_each(record, renumber);
    } else if constexpr (requires { indexOf(record.node); }) {
        renumber(record.node);
    } else if constexpr (std::same_as<Record, Measurements>) {
        renumber(record.readings);
    } else if constexpr (std::same_as<Record, NcclRun>) {
        renumber(record.devices, record.failures);
    } else if constexpr (std::same_as<Record, LogFile>) {
        renumber(record.hosts);
    } else if constexpr (std::same_as<Record, Job>) {
        renumber(record.nodes);
    } else if constexpr (std::same_as<Record, Attributes>) {
        renumber(record.of);
    } else if constexpr (std::same_as<Record, FabricListing>) {
        std::ranges::for_each(record.devices, renumber, &FabricListing::Device::subject);
    } else {
        static_assert(std::same_as<Record, Alias> || std::same_as<Record, Expectation> ||
                          std::same_as<Record, OutputFile> || std::same_as<Record, RankDump> ||
                          std::same_as<Record, RasFinding>,
                      "say which of the record's members hold nodes, or that none does");
    }
}

/// A dump of a fabric shows how it is cabled at one moment, so two dumps may differ without a dispute. A node
/// goes by its last one, and only if the site has not described its switches itself.
std::vector<Placement> placementsThatCount(const Records& records) {
    std::set<SourceId> dumps;
    for (const auto& listing : records.fabric) {
        if (listing.isDump()) {
            dumps.insert(listing.evidence.source);
        }
    }
    std::vector<std::optional<SourceId>> lastDump(records.hosts.size());
    std::vector<bool> isDescribed(records.hosts.size());
    for (const auto& each : records.placements) {
        if (dumps.contains(each.evidence.source)) {
            lastDump[indexOf(each.node)] = each.evidence.source;
        } else if (each.level == "switch" && !each.group.empty()) {
            isDescribed[indexOf(each.node)] = true;
        }
    }
    return filtered(records.placements, [&](const Placement& each) {
        const auto node = indexOf(each.node);
        return !dumps.contains(each.evidence.source) ||
               (!isDescribed[node] && lastDump[node] == each.evidence.source);
    });
}

bool isRunByKubernetes(const Records& records, const Settings& settings) {
    auto nodes = mapped(records.kubernetesNodes, &KubernetesNode::node);
    sortUnique(nodes);
    const auto chosen = settings.text(setting::scheduler);
    return chosen == "kubernetes" || (chosen == "auto" && nodes.size() * 2 > records.hosts.size());
}

Records withSensorNodes(Records records, const Settings& settings) {
    findSensorNodes(records, settings.text(setting::topologyPattern));
    return records;
}

} // namespace

Snapshot::Snapshot(std::vector<Source> sources, Records records, const Settings& settings,
                   TextReader readText)
    : sources_(std::move(sources)), records_(withSensorNodes(std::move(records), settings)),
      readText_(std::move(readText)) {
    std::ranges::sort(sources_, [](const Source& a, const Source& b) {
        return a.path != b.path ? naturalLess(a.path, b.path)
                                : std::tie(a.imported, a.hash) < std::tie(b.imported, b.hash);
    });
    markSuperseded(sources_, records_);
    for (std::size_t at = 0; at < sources_.size(); ++at) {
        sourceOrder_[sources_[at].id] = at;
        sources_[at].jobNumber = sources_[at].date ? std::nullopt : jobNumberIn(sources_[at].path);
    }

    auto resolved = resolveHosts(records_, allAliases(records_, settings));
    names_ = std::move(resolved.names);
    remarks_ = names_.remarks();
    const auto& identity = resolved.nodes;
    forEachPlainList(records_, [&](auto& list) { renumberNodes(identity, list); });
    renumberNodes(identity, records_.logs);
    renumberNodes(identity, records_.telemetry.sensors);
    records_.hosts = names_.names();
    std::erase_if(records_.rankPlaces, [](const RankPlace& place) { return place.node == noNode; });

    sortRecords();
    jobFiles_ = groupJobFiles(sources_, records_);
    placeOutputLines(jobFiles_, records_.logs);
    std::erase_if(jobFiles_, std::mem_fn(&JobFiles::servesNode));
    runsKubernetes_ = isRunByKubernetes(records_, settings);
    buildTopology(settings);
}

void Snapshot::sortRecords() {
    const auto place = [&](const auto& record) {
        return std::pair(sourceOrder_.at(record.evidence.source), record.evidence.line);
    };
    const auto age = [&](const auto& record) {
        return std::pair(source(record.evidence.source).date, place(record));
    };
    std::ranges::stable_sort(records_.ncclRuns, {}, place);
    std::ranges::stable_sort(records_.outputs, {}, place);
    std::ranges::stable_sort(records_.rankPlaces, {}, place);
    std::ranges::stable_sort(records_.dumps, {}, place);
    std::ranges::stable_sort(records_.ras, {}, place);
    std::ranges::stable_sort(records_.pods, {}, place);
    std::ranges::stable_sort(records_.kubernetesNodes, {},
                             [&](const KubernetesNode& each) { return std::pair(each.node, place(each)); });
    std::ranges::stable_sort(records_.telemetry.sensors, {}, place);
    std::ranges::stable_sort(records_.telemetry.others, {}, place);
    std::ranges::stable_sort(records_.placements, {}, age);
    std::ranges::stable_sort(records_.expectations, {}, age);
    // Oldest first, so that lines of the same second keep their order across a rotation.
    std::ranges::sort(records_.logs, {}, [&](const LogFile& log) {
        return std::pair(log.earliest, sourceOrder_.at(log.source));
    });
    std::ranges::stable_sort(records_.checks, {}, [&](const CheckResult& result) {
        return std::pair(result.time, place(result));
    });
    std::ranges::stable_sort(records_.attributes, [&](const Attributes& a, const Attributes& b) {
        // The order of the sources is slow to look up, and seldom needed.
        if (a.seen != b.seen || a.evidence.source == b.evidence.source) {
            return std::tie(a.seen, a.evidence.line) < std::tie(b.seen, b.evidence.line);
        }
        return place(a) < place(b);
    });
    std::ranges::stable_sort(records_.fabric, {}, place);
    reconcileChecks(records_.checks);
    reconcileJobs(records_.jobs, sourceOrder_);
    reconcileDowntimes(records_.downtimes, sourceOrder_);

    std::erase_if(records_.measurements, [](const Measurements& series) { return series.readings.empty(); });
    std::ranges::stable_sort(records_.measurements, {},
                             [&](const auto& series) { return place(series.readings[0]); });
    std::map<Metric, std::vector<Reading>> byMetric;
    for (const auto& [metric, readings] : records_.measurements) {
        auto& all = byMetric[metric];
        all.insert(all.end(), readings.begin(), readings.end());
    }
    records_.measurements.clear();
    for (auto& [metric, readings] : byMetric) {
        records_.measurements.push_back({metric, std::move(readings)});
    }
}

void Snapshot::buildTopology(const Settings& settings) {
    auto placements = placementsThatCount(records_);
    if (const auto pattern = settings.text(setting::topologyPattern); !pattern.empty()) {
        const auto matched = placeByPattern(pattern, records_.hosts);
        if (matched.empty() && nodeCount() > 0) {
            remarks_.push_back(
                {Tone::warning, fmt::format("The host name pattern {} matches no node.", pattern)});
        }
        placements.insert(placements.end(), matched.begin(), matched.end());
    }
    placeByLocationNames(records_.hosts, placements);
    topology_ = Topology(placements, records_.hosts, settings.text(setting::rackLevel));
    remarks_.insert(remarks_.end(), topology_.remarks().begin(), topology_.remarks().end());
}

std::string Snapshot::name(Ref ref) const {
    switch (ref.kind) {
    case Ref::Kind::node: return name(idAt<NodeId>(ref.id));
    case Ref::Kind::group: return topology_.group(idAt<GroupId>(ref.id)).name;
    case Ref::Kind::run: {
        const auto place = run(idAt<RunId>(ref.id)).evidence;
        return fmt::format("{}:{}", source(place.source).path, place.line);
    }
    case Ref::Kind::none: break;
    }
    return {};
}

std::string Snapshot::nameForScheduler(std::string_view host) const {
    const auto node = runsKubernetes_ ? findNode(host).value_or(noNode) : noNode;
    const auto listed = std::ranges::lower_bound(records_.kubernetesNodes, node, {}, &KubernetesNode::node);
    return listed != records_.kubernetesNodes.end() && listed->node == node ? listed->name
                                                                            : std::string(host);
}

std::vector<std::string> Snapshot::names(std::span<const NodeId> nodes) const {
    return mapped<std::string>(nodes, [&](auto node) { return name(node); });
}

std::vector<std::string> Snapshot::hostsOf(Ref ref) const {
    switch (ref.kind) {
    case Ref::Kind::node: return {name(ref)};
    case Ref::Kind::group: return names(topology_.group(idAt<GroupId>(ref.id)).nodes);
    case Ref::Kind::run: return names(run(idAt<RunId>(ref.id)).nodes());
    case Ref::Kind::none: break;
    }
    return {};
}

Phrase Snapshot::list(std::span<const NodeId> nodes, std::size_t limit) const {
    const auto hosts =
        mapped<Phrase>(nodes.first(std::min(limit, nodes.size())), [&](auto node) { return host(node); });
    return listed(hosts, limit, nodes.size());
}

bool Snapshot::simulated() const {
    return std::ranges::any_of(sources_, &Source::simulated);
}

std::string Snapshot::lineAt(Evidence evidence) const {
    const auto chunk = textAt(evidence);
    return chunk ? toUtf8(withoutLineEnd(chunk->rawLine(evidence.line))) : std::string();
}

Quote Snapshot::quote(Evidence evidence) const {
    constexpr LineNumber mostLines = 40;
    Quote quoted{evidence, source(evidence.source).path, lineAt(evidence)};
    if (auto& text = quoted.text; trim(text) == "{") {
        text = "{";
        const auto last = std::min(evidence.line + mostLines, source(evidence.source).lines);
        while (evidence.line < last && std::ranges::count(text, '{') > std::ranges::count(text, '}')) {
            ++evidence.line;
            text.append(" ").append(trim(lineAt(evidence)));
        }
    }
    return quoted;
}

Value Snapshot::cite(Evidence evidence, const std::string& line) const {
    return Value::Record{{"source", source(evidence.source).path}, {"line", evidence.line}, {"text", line}};
}

} // namespace faultline
