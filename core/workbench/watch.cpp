#include "core/workbench/watch.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/catalog/log_patterns.h"
#include "core/features/prediction/forecast.h"

namespace faultline {
namespace {

constexpr const char* liveSource = "standard input";

Settings overlaid(Settings settings, const Settings& chosen) {
    settings.merge(chosen);
    return settings;
}

ReadOptions withEveryLogPattern(ReadOptions options) {
    append(options.patterns, catalog::userLogPatterns());
    return options;
}

} // namespace

Watch::Watch(prediction::Model model, const Settings& chosen, std::shared_ptr<const Snapshot> known,
             ReadOptions options, Listeners listeners)
    : model_(std::move(model)), tuning_(overlaid(model_.settings, chosen)),
      triggers_(tuning_.triggersOf(model_.chains)), matcher_(model_.chains), holdOff_(tuning_.horizon),
      known_(std::move(known)), jobs_(*known_, 1), raise_(std::move(listeners.alarm)),
      log_(
          liveSource, withEveryLogPattern(std::move(options)), [this](const auto& message) { hear(message); },
          std::move(listeners.warning)) {}

void Watch::hear(const ingest::LiveLog::Message& message) {
    const auto& places = placesOf(message.shape);
    if (places.empty()) {
        return;
    }
    auto& node = nodeNamed(message.host);
    for (const auto place : places) {
        if (model_.chains[place.chain].forServices && node.service == nullptr) {
            continue;
        }
        node.said[{place.chain, place.step}] = {message.time, message.number, std::string(message.text)};
        const auto matched = matcher_.advance(node.id, place, message.time);
        if (matched > 0 && triggers_[place.chain].firesAt(place.step, matched) &&
            holdOff_.allows(node.id, message.time)) {
            raise_(alarmOf(node, place, matched, message.time));
        }
    }
}

const std::vector<prediction::Place>& Watch::placesOf(std::string_view shape) {
    // A watch may run for months.
    constexpr std::size_t mostShapes = 100'000;
    if (const auto found = placesOfShape_.find(shape); found != placesOfShape_.end()) {
        return found->second;
    }
    if (placesOfShape_.size() == mostShapes) {
        placesOfShape_.clear();
    }
    return placesOfShape_.emplace(shape, matcher_.placesOf(shape)).first->second;
}

Watch::Node& Watch::nodeNamed(std::string_view host) {
    auto inCase = known_->findNode(host);
    inCase = inCase ? inCase : known_->findNode(host.substr(0, host.find('.')));
    const auto name = inCase ? known_->name(*inCase) : toUtf8(host);
    const auto [entry, added] = nodes_.try_emplace(lower(name));
    if (added) {
        entry->second = {idAt<NodeId>(nodes_.size() - 1), name, inCase, model_.service(name)};
    }
    return entry->second;
}

Value Watch::alarmOf(const Node& node, prediction::Place place, std::size_t matched, Time time) const {
    const auto& chain = model_.chains[place.chain];
    Value::List evidence;
    for (const auto& [where, said] : node.said) {
        if (where.first == place.chain && where.second <= place.step && time - said.time <= chain.window) {
            evidence.emplace_back(
                Value::Record{{"source", liveSource}, {"line", said.number}, {"text", toUtf8(said.text)}});
        }
    }
    return Value::Record{
        {"node", node.name},
        {"time", time},
        {"chain", chain.id()},
        {"similarity", triggers_[place.chain].similarity(matched)},
        {"typical_lead_s", secondsOf(chain.steps[place.step].lead)},
        {"jobs", prediction::jobsAtRisk(*known_, jobs_, node.inCase, time)},
        {"clients", node.service != nullptr ? Value::listOf(node.service->clients) : Value::List()},
        {"evidence", std::move(evidence)}};
}

} // namespace faultline
