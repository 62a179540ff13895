#include "core/cluster/labels.h"

#include "core/base/text.h"

#include <fmt/compile.h>
#include <re2/re2.h>

namespace faultline {

bool isNodeHardwareMetric(std::string_view metric) {
    static const RE2 ofHardware(
        R"(node_(?:hwmon_(?:temp_celsius|fan_rpm|in_volts|curr_amps|power_(?:average_|input_)?watt)|thermal_zone_temp|)"
        R"(load\d+|memory_Mem\w+|rapl_\w+|cpu_\w+_throttles_total|edac_(?:un)?correctable_errors_total|infiniband_\w+))");
    return RE2::FullMatch(metric, ofHardware);
}

std::string quotedLabel(std::string_view text) {
    std::string quoted = "\"";
    for (const char c : text) {
        if (static_cast<unsigned char>(c) < ' ') {
            quoted += fmt::format("\\x{:02x}", static_cast<int>(c));
        } else {
            quoted.append(c == '"' || c == '\\' ? 1 : 0, '\\').push_back(c);
        }
    }
    return quoted + '"';
}

std::string labelsAsText(const Labels& labels) {
    std::string text = "{";
    for (const auto& [name, value] : labels) {
        text += text.size() > 1 ? ", " : "";
        std::ranges::replace_copy_if(
            name, std::back_inserter(text), [](char c) { return !isLetter(c) && !isDigit(c); }, '_');
        text.append("=").append(quotedLabel(value));
    }
    return text + '}';
}

void LabelledLineWriter::append(std::string& out, Time time, std::string_view labels,
                                std::string_view message) {
    if (const Time second = std::chrono::floor<std::chrono::seconds>(time); second != second_) {
        second_ = second;
        secondText_ = formatUtc("%Y-%m-%dT%H:%M:%S", second);
    }
    out.append(secondText_).append(fmt::format(FMT_COMPILE(".{:06}Z "), (time - second_).count()));
    out.append(labels).push_back(' ');
    message = message.substr(0, message.find_last_not_of("\r\n") + 1);
    for (auto end = message.find('\n'); end != std::string_view::npos; end = message.find('\n')) {
        out.append(message.substr(0, end + 1)).push_back('\t');
        message.remove_prefix(end + 1);
    }
    out.append(message).push_back('\n');
}

} // namespace faultline
