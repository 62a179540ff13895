#include "core/ingest/checks/nvidia_query.h"

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/cluster/gpu_hardware.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest {

std::optional<std::string> lostGpuIn(std::string_view line) {
    static const RE2 address(R"(([[:xdigit:]]{4}:[[:xdigit:]]{2}:[[:xdigit:]]{2}\.\d))");
    if (!contains(line, " the device handle for ")) {
        return std::nullopt;
    }
    std::string bus;
    RE2::PartialMatch(line, address, &bus);
    return bus;
}

NvidiaQuery::NvidiaQuery(const Transcript& transcript, LineNumber line)
    : transcript_(&transcript), listing_{nvidiaSmiTool, line}, firstLine_(line), lastLine_(line) {}

void NvidiaQuery::startGpu(std::string_view bus, LineNumber line) {
    gpus_.emplace_back(ListedGpu{.line = line, .index = std::ssize(gpus_), .bus = std::string(bus)});
    reaches_.push_back(Reach::someSections);
    headings_.clear();
}

void NvidiaQuery::readNodeField(std::string_view key, std::string_view value, LineNumber line) {
    if (key == "Timestamp") {
        transcript_->file->checkZoneOf(value);
        listing_.time = parseTime(value, transcript_->file->options().timeContext());
    } else if (key == "Driver Version" || key == "KMD Version") {
        listing_.driver = value.substr(0, value.find(' '));
    } else if (const auto count = key == "Attached GPUs" ? parseInteger(value) : std::nullopt; count >= 0) {
        listing_.count = count;
        listing_.line = line;
    }
}

void NvidiaQuery::readField(std::size_t depth, std::string_view key, std::string_view value,
                            LineNumber line) {
    lastLine_ = line;
    if (gpus_.empty()) {
        readNodeField(key, value, line);
        return;
    }
    constexpr std::size_t deepest = 8;
    while (!headings_.empty() && (headings_.back().first >= depth || headings_.size() > deepest)) {
        headings_.pop_back();
    }
    auto path = headings_.empty() ? std::string() : headings_.back().second;
    path.append(path.empty() || key.empty() ? "" : "/").append(key);
    auto& reach = reaches_.back();
    if (reach == Reach::someSections && path == "Product Name") {
        reach = Reach::name;
    } else if (reach == Reach::name && path == "Clocks") {
        reach = Reach::clocks;
    } else if (reach == Reach::clocks && path == "Fabric/Status") {
        reach = Reach::fabric;
    } else if (reach >= Reach::clocks && path == "Processes") {
        reach = Reach::processes;
    }
    gpus_.back().read(path, value, line);
    headings_.emplace_back(depth, std::move(path));
}

std::int64_t NvidiaQuery::lostGpus() const {
    constexpr std::ptrdiff_t around = 10;
    const auto& rows = transcript_->rows;
    const auto first = std::ranges::lower_bound(rows, firstLine_, {}, &Transcript::Row::number);
    const auto last = std::ranges::upper_bound(rows, lastLine_, {}, &Transcript::Row::number);
    return std::count_if(first - std::min(around, first - rows.begin()),
                         last + std::min(around, rows.end() - last), [&](const Transcript::Row& row) {
                             const auto bus = lostGpuIn(row.text);
                             return bus && std::ranges::none_of(gpus_, [&](const NvidiaFields& gpu) {
                                        return !bus->empty() && lower(gpu.bus()).ends_with(lower(*bus));
                                    });
                         });
}

bool NvidiaQuery::seemsCut() const {
    if (gpus_.empty()) {
        return lostGpus() == 0 && listing_.count != 0;
    }
    // A listing of one GPU (-i) or of some sections (-d) is not cut short, but proves only what it shows.
    return reaches_.back() == Reach::name || reaches_.back() < reaches_.front() ||
           (gpus_.size() > 1 && std::ssize(gpus_) + lostGpus() < listing_.count);
}

std::string NvidiaQuery::whereItEnds() const {
    const auto announced = counted(static_cast<std::size_t>(listing_.count.value_or(0)), "GPU");
    if (gpus_.empty()) {
        return fmt::format("it announces {} and ends before the first", announced);
    }
    const bool isLastWhole = reaches_.back() >= std::max(Reach::clocks, reaches_.front());
    return fmt::format("it announces {} and ends {} number {}", announced, isLastWhole ? "after" : "inside",
                       gpus_.size());
}

void NvidiaQuery::finish(bool isCut) {
    std::ranges::transform(gpus_, std::back_inserter(listing_.gpus), &NvidiaFields::judged);
    auto& checks = transcript_->file->records.checks;
    const auto first = checks.size();
    listing_.addTo(*transcript_);
    // A listing of one of several GPUs looks like a cut one, so it can show a fault but not health.
    if (!isCut && gpus_.size() == 1 && 1 + lostGpus() < listing_.count) {
        transcript_->file->warn(listing_.line, "it shows 1 of {} GPUs: it was cut short, or taken with -i",
                                listing_.count.value_or(0));
        for (auto& result : std::span(checks).subspan(first)) {
            if (result.check != gpuIdentity) {
                result.outcome = std::max(result.outcome, CheckResult::Outcome::noted);
            }
        }
    }
    if (isCut) {
        listing_.addCut(*transcript_, whereItEnds());
    }
    if (isCut || lostGpus() > 0 || !listing_.showsEveryGpu() || std::ranges::min(reaches_) < Reach::clocks) {
        return;
    }
    const auto noneFails = [&](std::string_view illness) {
        return std::ranges::none_of(listing_.gpus, [&](const ListedGpu& gpu) { return gpu.fails(illness); });
    };
    // A GPU that does not answer shows nothing of its memory or its clocks.
    if (!noneFails("gpu_fault")) {
        return;
    }
    for (const std::string_view illness : {"gpu_fault", "gpu_memory", "gpu_slowdown", "nvlink"}) {
        if (noneFails(illness) &&
            (illness != "nvlink" || std::ranges::all_of(gpus_, &NvidiaFields::hasJoinedFabric))) {
            listing_.addPass(*transcript_, "listing", illness);
        }
    }
}

} // namespace faultline::ingest
