// The log of the kubelet, or of another of Kubernetes's programs. Its lines have no year, zone or host.
//   E0326 15:43:36.383485   12398 kubelet_node_status.go:540] "Error updating node status, will retry"
//   err=...
#include "core/base/text.h"
#include "core/cluster/output_line.h"
#include "core/ingest/formats/registry.h"

namespace faultline::ingest {
namespace klog {
namespace {

Fit read(std::string_view text, LogLine& line) {
    line.message = text;
    if (!takeLevelAndDay(line.message, line.stamp, line.severity)) {
        return Fit::none;
    }
    // PyTorch prints the same header into a job's output, with the names of files of Python and C++.
    return contains(text.substr(0, text.size() - line.message.size()), ".go:") ? Fit::firm : Fit::loose;
}

bool detect(const Sample& sample) {
    return contains(sample.text(), ".go:") && fitsSample(sample, read);
}

} // namespace
} // namespace klog

const Format klogFormat{.name = "klog",
                        .title = "the log of the kubelet, or another of Kubernetes's",
                        .detect = klog::detect,
                        .log = {fixedParser<klog::read>}};

} // namespace faultline::ingest
