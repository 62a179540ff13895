// Events of the core API, and those of events.k8s.io, which has other names for most of their fields.
#include "core/base/text.h"
#include "core/cluster/pods.h"
#include "core/ingest/kubernetes/objects.h"
#include "core/ingest/logs/scanner.h"

#include <set>

namespace faultline::ingest::kubernetes {
namespace {

const Value& either(const Value& first, const Value& second) {
    return first.isNull() || first.text().empty() ? second : first;
}

/// Of an event that was repeated, only the first and the last time are known.
std::set<Time> timesOf(const Object& event) {
    std::set<Time> times;
    for (const auto* field :
         {&event["eventTime"], &event["series"]["lastObservedTime"], &event["firstTimestamp"],
          &event["lastTimestamp"], &event["deprecatedFirstTimestamp"], &event["deprecatedLastTimestamp"]}) {
        if (const auto time = timeIn(*field)) {
            times.insert(*time);
        }
    }
    if (const auto created = timeIn(event["metadata"]["creationTimestamp"]); times.empty() && created) {
        times.insert(*created);
    }
    return times;
}

std::optional<Downtime> changeOf(const std::string& reason, Time time) {
    if (reason == "NodeNotReady" || reason == "NodeReady") {
        return Downtime{.start = time, .cause = "not ready", .isReturn = reason == "NodeReady"};
    }
    if (reason == "NodeNotSchedulable" || reason == "NodeSchedulable") {
        return Downtime{.start = time,
                        .kind = Downtime::Kind::drain,
                        .cause = "cordoned",
                        .isReturn = reason == "NodeSchedulable"};
    }
    return reason == "Rebooted" ? std::optional(Downtime{.start = time, .end = time, .cause = "rebooted"})
                                : std::nullopt;
}

} // namespace

void EventReader::add(const Object& object) {
    const auto& about = either(object["involvedObject"], object["regarding"]);
    const auto& source = object["source"].isNull() ? object["deprecatedSource"] : object["source"];
    const auto kind = about["kind"].text();
    const auto name = about["name"].text();
    const auto reason = object["reason"].text();
    const auto times = timesOf(object);
    if (times.empty()) {
        fail("the event has no time");
    }
    Labels labels = {{"level", object["type"].text() == "Warning" ? "warning" : "info"},
                     {"program", either(source["component"],
                                        either(object["reportingComponent"], object["reportingController"]))
                                     .text()}};
    // A line shows that its node was alive, so a controller's word about a node does not get that node.
    if (const auto host = labels["program"] == "kubelet"
                              ? either(source["host"], object["reportingInstance"]).text()
                              : source["host"].text();
        isHostName(host)) {
        labels["node"] = host;
    }
    const auto space = kind == "Node" || about["namespace"].isNull() ? "" : about["namespace"].text() + "/";
    const auto message = fmt::format("{} {} {}{}: {}", reason, kind, space, name,
                                     either(object["message"], object["note"]).text());
    for (const auto time : times) {
        writer_.append(lines_.emplace(time, "")->second, time, labelsAsText(labels), message);
        if (auto change = kind == "Node" && isHostName(name) ? changeOf(reason, time) : std::nullopt) {
            change->node = file_->node(name);
            change->evidence = file_->at(object.lineOf({"reason"}));
            changes_->add(std::move(*change));
        }
    }
}

void EventReader::finish() {
    if (lines_.empty()) {
        return;
    }
    auto& section = file_->sections.emplace_back(
        FileSection{.name = std::string(sectionOfEvents), .context = {.isExcerpt = true}});
    std::ranges::for_each(lines_, [&](const auto& line) { section.text += line.second; });
}

} // namespace faultline::ingest::kubernetes
