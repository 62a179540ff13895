// The manifest of a bundle of collect.sh: the nodes that did not answer, and the tools that failed.
#include "core/base/text.h"
#include "core/cluster/gpu_hardware.h"
#include "core/cluster/hostlist.h"
#include "core/ingest/bundles/bundle.h"
#include "core/ingest/formats/registry.h"

#include <re2/re2.h>

#include <algorithm>
#include <set>

namespace faultline::ingest {
namespace manifest {
namespace {

// The statuses of timeout(1), of the shell and of ssh.
constexpr int timedOut = 124;
constexpr int notInstalled = 127;
constexpr int killed = 137;

struct Entry {
    ManifestRow row;
    LineNumber line = 0;

    std::string_view name() const { return std::string_view(row.file).substr(row.file.rfind('/') + 1); }
    bool hung() const { return row.status == timedOut || row.status == killed; }
    std::string whatHappened() const {
        const auto how = hung() ? "did not finish in time" : fmt::format("ended with status {}", row.status);
        return row.message.empty() ? how : how + ": " + row.message;
    }
};

class Manifest {
public:
    explicit Manifest(Parse& file) : file_(&file) {}

    void add(const Entry& entry) {
        const auto& row = entry.row;
        if (entry.name() == "clock.txt" && !row.node.empty()) {
            ++asked_;
            if (row.status != 0) {
                silent_.push_back(entry);
            }
        } else if (entry.name() == "dmesg.txt" || entry.name() == "journal.txt") {
            (row.status == 0 ? withKernelLog_ : kernelLogFailed_).insert(row.node);
        } else if (row.status == 0) {
            return;
        } else if (row.node.empty()) {
            file_->warn(entry.line, "{} is missing or cut: {} {}", row.file, row.command,
                        entry.whatHappened());
        } else if (row.status != notInstalled || contains(row.message, "shared libraries")) {
            addFailedTool(entry);
        }
    }

    void finish() {
        std::vector<std::string> unread;
        std::ranges::set_difference(kernelLogFailed_, withKernelLog_, std::back_inserter(unread));
        if (!unread.empty()) {
            file_->warn(0, "the kernel's log could not be read on {}: collect as root",
                        shortened(compressHostlist(unread), 200));
        }
        static const RE2 refusal(
            "Permission denied|Access denied|Host key verification|Could not resolve|not found|No such file");
        std::vector<std::string> refused;
        for (const auto& entry : silent_) {
            // An ssh refusal says nothing of the node's health, nor does silence if no node answered.
            if (RE2::PartialMatch(entry.row.message, refusal) || (silent_.size() == asked_ && asked_ > 3)) {
                refused.push_back(entry.row.node);
            } else {
                addResult(entry, {.tool = "ssh",
                                  .check = "answer",
                                  .illness = "network",
                                  .outcome = CheckResult::Outcome::failed,
                                  .fault = "no_answer",
                                  .detail = "the node did not answer; it " + entry.whatHappened()});
            }
        }
        if (!refused.empty()) {
            const auto first =
                std::ranges::find(silent_, refused[0], [](const Entry& entry) { return entry.row.node; });
            file_->warn(first->line, "nothing was gathered from {}, since ssh {}",
                        shortened(compressHostlist(refused), 200), first->whatHappened());
        }
    }

private:
    /// Many healthy nodes have no BMC, fabric manager or NVLink, so only failures of these tools count.
    void addFailedTool(const Entry& entry) {
        const bool isGpuTool =
            entry.name() == "nvidia-smi.txt" || (entry.name().starts_with("nvlink") && entry.hung());
        if (isGpuTool || entry.name() == "ibstat.txt") {
            addResult(entry, {.tool = std::string(isGpuTool ? nvidiaSmiTool : "ibstat"),
                              .check = "listing",
                              .illness = isGpuTool ? "gpu_fault" : "infiniband",
                              .outcome = CheckResult::Outcome::incomplete,
                              .detail = "it " + entry.whatHappened()});
        }
    }

    void addResult(const Entry& entry, CheckResult result) {
        result.node = file_->node(entry.row.node);
        result.time = entry.row.time;
        result.evidence = file_->at(entry.line);
        file_->records.checks.push_back(std::move(result));
    }

    Parse* file_;
    std::size_t asked_ = 0;
    std::vector<Entry> silent_;
    std::set<std::string> withKernelLog_;
    std::set<std::string> kernelLogFailed_;
};

bool detect(const Sample& sample) {
    return sample.text().starts_with(manifestHeader);
}

void parse(Parse& file) {
    Manifest manifest(file);
    while (const auto line = file.lines().next()) {
        if (auto row = manifestRowOn(line->text)) {
            manifest.add({std::move(*row), line->number});
        } else if (line->text != manifestHeader && !line->text.empty()) {
            file.skip(line->number, "it is no row of the manifest");
        }
    }
    manifest.finish();
}

} // namespace
} // namespace manifest

const Format collectionFormat{"collection", "the manifest of a bundle of the collect script",
                              manifest::detect, manifest::parse};

} // namespace faultline::ingest
