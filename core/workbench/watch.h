#pragma once

#include "core/features/failures/job_index.h"
#include "core/features/prediction/matching.h"
#include "core/ingest/logs/live_log.h"

#include <map>

namespace faultline {

/// Watches a live log for a model's chains. It raises the alarms that a test of that model would.
class Watch {
public:
    struct Listeners {
        std::function<void(const Value& alarm)> alarm;
        ingest::LiveLog::Warn warning;
    };

    /// The settings are the model's, and go under `chosen`. `known` gives the jobs at risk and the aliases.
    Watch(prediction::Model model, const Settings& chosen, std::shared_ptr<const Snapshot> known,
          ReadOptions options, Listeners listeners);
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch() = default;

    /// Takes the lines.
    ingest::LiveLog& log() { return log_; }

private:
    struct Said {
        Time time;
        LineNumber number = 0;
        std::string text;
    };
    struct Node {
        NodeId id{};
        std::string name;
        std::optional<NodeId> inCase;
        const prediction::Service* service = nullptr;
        /// The last line of each chain and step.
        std::map<std::pair<std::uint32_t, std::uint8_t>, Said> said;
    };
    struct TextHash : std::hash<std::string_view> {
        using is_transparent = void; // NOLINT(readability-identifier-naming): the standard's name
    };

    void hear(const ingest::LiveLog::Message& message);
    const std::vector<prediction::Place>& placesOf(std::string_view shape);
    Node& nodeNamed(std::string_view host);
    Value alarmOf(const Node& node, prediction::Place place, std::size_t matched, Time time) const;

    prediction::Model model_;
    prediction::Tuning tuning_;
    std::vector<prediction::Trigger> triggers_;
    prediction::Matcher matcher_;
    prediction::HoldOff holdOff_;
    std::shared_ptr<const Snapshot> known_;
    failures::JobIndex jobs_;
    std::function<void(const Value&)> raise_;
    std::unordered_map<std::string, std::vector<prediction::Place>, TextHash, std::equal_to<>> placesOfShape_;
    /// By name, in lower case.
    std::unordered_map<std::string, Node> nodes_;
    ingest::LiveLog log_;
};

} // namespace faultline
