// nvidia-smi nvlink -s, with the rate of each link, and nvidia-smi nvlink -e, with its counts of errors.
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/gpu_hardware.h"
#include "core/ingest/checks/nvidia_headings.h"
#include "core/ingest/formats/registry.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest {
namespace smi_nvlink {
namespace {

using enum CheckResult::Outcome;

constexpr std::string_view errorsCheck = "link errors";

/// The rows under one GPU.
struct Links {
    std::size_t active = 0;
    std::vector<std::string> inactive;
    bool allInactive = false;
    /// It has no NVLink, or is in MIG mode.
    bool cannotTell = false;
    std::size_t counters = 0;
    CheckResult errors{.check = std::string(errorsCheck), .illness = "nvlink"};

    std::size_t rows() const { return active + inactive.size() + counters; }
    bool saysNothing() const { return rows() == 0 && !allInactive && !cannotTell; }
};

void countErrors(CheckResult& errors, const std::string& link, const std::string& counter,
                 std::uint64_t count) {
    // A link that had to be retrained was down. Even a healthy link resends a packet now and then.
    constexpr std::uint64_t many = 100;
    const bool wasDown = counter == "Recovery Errors" || counter == "Link recovery failed events";
    const bool recovered = counter == "Link recovery successful events";
    if (count == 0 || (!wasDown && !recovered && !counter.ends_with("Errors"))) {
        return;
    }
    if (wasDown || ((recovered || count >= many) && errors.fault.empty())) {
        errors.outcome = failed;
        errors.fault = wasDown ? "nvlink_retrained" : "nvlink_counts_errors";
    }
    constexpr std::size_t longest = 200;
    if (errors.detail.size() < longest || wasDown) {
        errors.detail +=
            fmt::format("{}link {} counts {} {}", errors.detail.empty() ? "" : "; ", link, count, counter);
    }
}

Links linksIn(std::span<const Transcript::Row* const> rows) {
    static const RE2 status(R"(Link (\d+): (?:(<inactive>|0 GB/s)|[\d.]+ GB/s|<?[Ss]leep>?))");
    static const RE2 counter(R"(Link (\d+): ([^:]*(?:Errors|events)): (\d+))");
    Links links;
    for (const auto* row : rows) {
        const auto text = trim(row->text);
        std::string link;
        std::string word;
        if (std::uint64_t count = 0; RE2::FullMatch(text, counter, &link, &word, &count)) {
            ++links.counters;
            countErrors(links.errors, link, word, count);
        } else if (!RE2::FullMatch(text, status, &link, &word)) {
            links.allInactive = links.allInactive || contains(lower(text), "all links are inactive");
            links.cannotTell = links.cannotTell || contains(text, "support");
        } else if (word.empty()) {
            ++links.active;
        } else {
            links.inactive.push_back(link);
        }
    }
    return links;
}

CheckResult statusOf(const ListedGpu& gpu, const Links& links) {
    CheckResult result{.check = std::string(nvlinkStatusCheck),
                       .illness = "nvlink",
                       .model = gpu.model,
                       .detail = counted(links.active, "link") + " active",
                       .value = static_cast<double>(links.active)};
    if (links.active == 0) {
        result.detail = "all its NVLinks are inactive";
    } else if (!links.inactive.empty()) {
        result.detail = fmt::format("{} of {} NVLinks are active (inactive: {})", links.active,
                                    links.active + links.inactive.size(), join(links.inactive, ", "));
    }
    if ((links.active == 0 || !links.inactive.empty()) && hasWiredNvlinks(gpu.model)) {
        result.outcome = failed;
        result.fault = "nvlink_inactive";
    }
    return result;
}

/// Whether the transcript stops among the links of its last GPU.
bool breaksOff(const Transcript& transcript, const HeadedGpus& run, std::span<const Links> links) {
    const auto lastLine = run.rows.back().empty() ? run.gpus.back().line : run.rows.back().back()->number;
    return lastLine == transcript.rows.back().number && !links.back().allInactive &&
           !links.back().cannotTell && run.gpus.back().model == run.gpus.front().model &&
           links.back().rows() < links.front().rows();
}

void readRun(const Transcript& transcript, const HeadedGpus& run) {
    auto links = mapped(run.rows, [](const auto& rows) { return linksIn(rows); });
    if (std::ranges::all_of(links, &Links::saysNothing)) {
        return;
    }
    const bool ofErrors = std::ranges::any_of(links, [](const Links& each) { return each.counters > 0; });
    // The command may have been run for one GPU, so the listing gives no count of GPUs.
    GpuListing listing{
        .tool = ofErrors ? nvlinkErrorsTool : nvlinkStatusTool, .line = run.gpus[0].line, .gpus = run.gpus};
    std::size_t active = 0;
    for (std::size_t at = 0; at < links.size(); ++at) {
        auto& gpu = listing.gpus[at];
        active += links[at].active;
        if (ofErrors ? links[at].counters > 0 : !links[at].cannotTell) {
            gpu.results.push_back(ofErrors ? links[at].errors : statusOf(gpu, links[at]));
        }
    }
    listing.remark = ofErrors ? "" : counted(active, "link") + " active";
    if (run.isCut || breaksOff(transcript, run, links)) {
        auto& last = listing.gpus.back();
        transcript.file->skip(last.line,
                              "the listing is incomplete: it breaks off at " + last.part().label());
        if (!last.fails("nvlink") || links.back().saysNothing()) {
            last.results = {{.check = std::string(ofErrors ? errorsCheck : nvlinkStatusCheck),
                             .illness = "nvlink",
                             .outcome = incomplete,
                             .detail = "the listing breaks off there"}};
        }
    }
    listing.addTo(transcript);
}

bool detect(const Sample& sample) {
    return hasGpuHeading(sample) && speaksOfNvlinks(sample.text());
}

void read(const Transcript& transcript) {
    for (const auto& run : headedGpusIn(transcript)) {
        readRun(transcript, run);
    }
}

} // namespace
} // namespace smi_nvlink

const Format nvidiaSmiNvlinkFormat = transcriptFormat("nvidia-smi-nvlink", "the output of nvidia-smi nvlink",
                                                      smi_nvlink::detect, smi_nvlink::read);

} // namespace faultline::ingest
