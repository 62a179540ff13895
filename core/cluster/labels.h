#pragma once

#include "core/base/time.h"

#include <array>
#include <map>
#include <string>

// The labels by which Prometheus and Loki tell their series and streams apart.
namespace faultline {

using Labels = std::map<std::string, std::string, std::less<>>;

/// The labels that may name a node, the most telling first.
inline constexpr auto nodeLabels =
    std::to_array<std::string_view>({"Hostname", "hostname", "nodename", "node", "node_name",
                                     "kubernetes_node", "k8s_node_name", "host", "host_name", "instance"});
/// The labels that may state the severity of a line, the most telling first.
inline constexpr auto severityLabels =
    std::to_array<std::string_view>({"level", "severity", "severity_text", "priority", "detected_level"});

/// node_exporter's metric that gives the name of the node behind an address.
inline constexpr std::string_view nodeNameMetric = "node_uname_info";
/// Of node_exporter's thousand metrics, most are the kernel's bookkeeping. These few are about hardware.
bool isNodeHardwareMetric(std::string_view metric);

/// In double quotes, with the escapes that PromQL, LogQL and logcli have in common.
std::string quotedLabel(std::string_view text);
/// `{host="n1", job="syslog"}`
std::string labelsAsText(const Labels& labels);

/// Writes lines as logcli prints them: the time, the labels and the message.
class LabelledLineWriter {
public:
    /// `labels` is from labelsAsText(). The further lines of a message get a tab before them, so that none
    /// can pass for a message of its own.
    void append(std::string& out, Time time, std::string_view labels, std::string_view message);

private:
    /// The last line's time to the second, and its text.
    Time second_ = Time::min();
    std::string secondText_;
};

} // namespace faultline
