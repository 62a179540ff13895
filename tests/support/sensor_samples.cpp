#include "tests/support/sensor_samples.h"

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/features/telemetry/feature.h"

#include <fmt/format.h>

#include <cmath>

namespace faultline::testing {

std::string stampAtMinute(double minute) {
    return formatTime(atMinute(minute));
}

std::string sensorTable(std::string_view metrics, int nodes, int minutes, int beat,
                        const std::function<std::vector<double>(int node, int minute)>& values) {
    auto text = fmt::format("time,node,{}\n", metrics);
    for (int minute = 0; minute < minutes; minute += beat) {
        for (int node = 1; node <= nodes; ++node) {
            text += fmt::format("{},n{}", stampAtMinute(minute), node);
            for (const double value : values(node, minute)) {
                text += std::isnan(value) ? ",N/A" : fmt::format(",{}", value);
            }
            text += '\n';
        }
    }
    return text;
}

std::vector<double> drift(stats::Random& random, std::size_t count, double memory) {
    std::vector<double> values(count);
    double last = 0;
    for (double& value : values) {
        last = (memory * last) + random.normal();
        value = last;
    }
    return values;
}

Value telemetryOf(Imported& input, const std::vector<std::string>& settings, const Scope& scope) {
    return telemetry::toValue(telemetry::findingsFor(input.ask(settings, scope)));
}

Value pairOf(const Value& list, std::string_view a, std::string_view b) {
    for (const auto& entry : list.items()) {
        if ((entry["a"].text() == a && entry["b"].text() == b) ||
            (entry["a"].text() == b && entry["b"].text() == a)) {
            return entry;
        }
    }
    return {};
}

std::string seriesOf(Imported& input, std::string_view metric, const std::vector<std::string>& settings,
                     const Scope& scope) {
    const auto frame = telemetry::frameFor(input.ask(settings, scope));
    const auto signal = frame->find(metric);
    if (!signal) {
        return fmt::format("(no {}) {}", metric, frame->absence);
    }
    std::vector<std::string> members;
    for (std::size_t member = 0; member < frame->members.size(); ++member) {
        std::vector<std::string> bins;
        for (const double value : frame->series(*signal, member, frame->binsOf(*signal))) {
            bins.push_back(std::isnan(value) ? "-" : exactNumber(roundTo(value, 4)));
        }
        if (frame->metrics[*signal].has[member]) {
            members.push_back(frame->members[member].name + "=" + join(bins, ","));
        }
    }
    return join(members, " ");
}

} // namespace faultline::testing
