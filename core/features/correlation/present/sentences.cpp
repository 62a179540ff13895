#include "core/base/text.h"
#include "core/features/correlation/present/describe.h"
#include "core/features/failures/present/describe.h"

#include <fmt/format.h>

#include <map>

namespace faultline::correlation {
namespace {

const failures::SharedEvent& eventBehind(const Correlation& correlation, const Incident& incident) {
    return *correlation.outages().eventOf(correlation.outages().all[incident.outages[0]]);
}

/// The cause that at least `leastShare` of its failures have, where their own lines or records give one.
Phrase commonCause(const Correlation& correlation, const Incident& incident, double leastShare) {
    std::map<std::string, std::size_t> counts;
    for (const auto at : incident.outages) {
        const auto& outage = correlation.outages().all[at];
        auto cause = outage.telling || !outage.records.empty()
                         ? failures::causeOf(correlation.outages(), outage)
                         : Phrase();
        if (!cause.empty() && static_cast<double>(++counts[cause.text()]) >=
                                  leastShare * static_cast<double>(incident.outages.size())) {
            return cause;
        }
    }
    return {};
}

std::string withinOf(const Correlation& correlation, Duration length) {
    if (const auto grain = correlation.reliability->grain; length < grain) {
        return grain > std::chrono::hours(1) ? "on the same day" : "in the same hour";
    }
    return length < std::chrono::seconds(1) ? "at once" : "within " + displayDuration(length);
}

Phrase cascadeSentence(const Correlation& correlation, const Incident& incident) {
    const auto& origin = correlation.outages().all[*eventBehind(correlation, incident).origin];
    const auto clients =
        incident.nodes.size() - static_cast<std::size_t>(std::ranges::count(incident.nodes, origin.node));
    return Phrase(correlation.snapshot().host(origin.node)) +
           fmt::format(" went down, and {} followed {}, naming it in {} last lines.",
                       counted(clients, "node"), withinOf(correlation, incident.period.end - origin.start),
                       clients == 1 ? "its" : "their");
}

std::string wholeGroupSentence(const Correlation& correlation, const Incident& incident) {
    const auto& event = eventBehind(correlation, incident);
    const auto& topology = correlation.snapshot().topology();
    return fmt::format("{}, {} {}, {}{}.", counted(incident.nodes.size(), "node"),
                       event.outages.size() < topology.group(*event.group).nodes.size() ? "nearly all of"
                       : incident.outages.size() < event.outages.size()                 ? "with the rest of"
                                                                                        : "all of",
                       topology.label(*event.group), withinOf(correlation, incident.period.length()),
                       event.reason == failures::Reason::power ? ": power loss" : "");
}

} // namespace

Term termOf(Incident::Kind kind) {
    constexpr std::array<Term, 6> terms = {{{"whole_group", "Whole group", Tone::bad},
                                            {"cascade", "Cascade", Tone::bad},
                                            {"file_system", "File system", Tone::bad},
                                            {"job", "Job", Tone::warning},
                                            {"place", "Neighbours", Tone::notice},
                                            {"burst", "Burst", Tone::notice}}};
    return terms.at(indexOf(kind));
}

Phrase sentenceOf(const Correlation& correlation, const Incident& incident) {
    if (incident.kind == Incident::Kind::cascade) {
        return cascadeSentence(correlation, incident);
    }
    if (incident.kind == Incident::Kind::wholeGroup) {
        return wholeGroupSentence(correlation, incident);
    }
    const auto& snapshot = correlation.snapshot();
    auto text = counted(incident.nodes.size(), "node");
    if (incident.job) {
        const auto& job = snapshot.records().jobs[*incident.job];
        text += fmt::format(" of job {}{}", job.id, job.user.empty() ? "" : " (" + job.user + ")");
    }
    if (!incident.groups.empty()) {
        const auto& topology = snapshot.topology();
        // A rack is better known than the switch that has the same nodes.
        const auto smallest =
            std::ranges::find(incident.groups, topology.group(incident.groups.back()).nodes,
                              [&](GroupId id) -> const auto& { return topology.group(id).nodes; });
        text +=
            " in " + topology.label(topology.rackOf(incident.nodes[0]) == *smallest ? *smallest
                                                                                    : incident.groups.back());
    }
    text += ", " + withinOf(correlation, incident.period.length());
    if (const auto cause = commonCause(correlation, incident, 0.6); !cause.empty()) {
        return text + ": " + cause + (cause.text().ends_with('.') ? "" : ".");
    }
    return text + (incident.job || !incident.groups.empty() ? "." : ", with nothing known in common.");
}

Value::Record sharedBy(const Correlation& correlation, const Incident& incident) {
    const auto& snapshot = correlation.snapshot();
    Value::Record shared;
    // A column of the topology may have any name, and a record's keys must differ.
    const auto add = [&](const std::string& key, Value value) {
        if (std::ranges::count(shared, key, &Value::Record::value_type::first) == 0) {
            shared.emplace_back(key, std::move(value));
        }
    };
    for (const auto id : incident.groups) {
        const auto& group = snapshot.topology().group(id);
        add(snapshot.topology().levels()[group.level], group.name);
    }
    if (incident.job) {
        const auto& job = snapshot.records().jobs[*incident.job];
        add("job", job.id);
        if (!job.user.empty()) {
            add("user", job.user);
        }
    }
    if (incident.kind == Incident::Kind::cascade) {
        add("server",
            snapshot.host(correlation.outages().all[*eventBehind(correlation, incident).origin].node));
    } else if (auto cause = commonCause(correlation, incident, 1);
               !cause.empty() && incident.kind != Incident::Kind::wholeGroup) {
        add("cause", std::move(cause));
    }
    return shared;
}

} // namespace faultline::correlation
