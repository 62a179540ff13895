#include "core/ingest/checks/dcgm_run.h"

#include "core/base/text.h"
#include "core/cluster/dcgm_tests.h"

#include <re2/re2.h>

#include <algorithm>
#include <set>

namespace faultline::ingest::dcgm {
namespace {

using enum CheckResult::Outcome;

constexpr std::size_t longestDetail = 300;

Part partOf(std::optional<int> gpu) {
    return gpu ? Part::gpu(std::to_string(*gpu)) : Part();
}

std::string illnessOf(const Test& test) {
    const auto key = dcgmTestOf(test.name).key;
    if (key == "memory" || key == "memtest" || test.name.starts_with("Page Retirement")) {
        return "gpu_memory";
    }
    return key == "software" && test.name != "Inforom" ? "gpu_driver" : "gpu_fault";
}

Status worstOf(const Test& test) {
    auto worst = test.status.value_or(Status::skip);
    std::ranges::for_each(test.gpus, [&](const auto& gpu) { worst = std::max(worst, gpu.second); });
    return worst;
}

/// Version 4 prints Warn only in the test's own row, and the same result as Fail in each GPU's.
Status statusOn(const Test& test, std::optional<int> gpu) {
    const auto own = gpu ? test.gpus.find(*gpu) : test.gpus.end();
    // A test may fail for an error of a GPU that it skipped.
    const bool blamesNoGpu =
        test.status >= Status::warn &&
        std::ranges::none_of(test.gpus, [](const auto& each) { return each.second >= Status::warn; });
    const auto status = own != test.gpus.end() && !blamesNoGpu ? own->second : worstOf(test);
    return test.status == Status::warn ? std::min(status, Status::warn) : status;
}

std::optional<int> gpuOf(const Message& error) {
    static const RE2 named(R"(\bGPU (\d{1,3})\b)");
    int gpu = 0;
    return !error.gpu && RE2::PartialMatch(error.text, named, &gpu) ? gpu : error.gpu;
}

/// The result for a failure or a warning. `error` has no text if the status came without a message.
CheckResult complaintOf(const Test& test, std::optional<int> gpu, const Message& error) {
    static constexpr std::array verbs = {"was skipped", "passed with an error", "warns", "failed"};
    const auto text = trim(error.text);
    const auto status = statusOn(test, gpu);
    const auto meaning = meaningOf(text.empty() ? test.name : text, error.severity);
    CheckResult result{.tool = std::string(dcgmTool),
                       .check = test.name,
                       .illness = meaning.illness.empty() ? illnessOf(test) : std::string(meaning.illness),
                       .outcome = failed,
                       .fault = meaning.fault,
                       .part = partOf(gpu),
                       .detail = fmt::format("{} {}{}{}", test.name, verbs.at(indexOf(status)),
                                             text.empty() ? "" : ": ", shortened(text, longestDetail))};
    if (meaning.kind == Meaning::Kind::unfinished) {
        result.outcome = incomplete;
        result.fault = "unfinished_test";
    } else if ((meaning.kind == Meaning::Kind::skip && status == Status::pass) ||
               (status == Status::skip && meaning.kind != Meaning::Kind::damage)) {
        result.outcome = noted;
    } else if (meaning.kind == Meaning::Kind::failure && status != Status::fail) {
        result.fault = "check_warning";
    } else if (result.fault.empty()) {
        result.fault = dcgmTestOf(test.name).level == 4 ? "dcgm_long" : "dcgm";
    }
    return result;
}

std::vector<CheckResult> complaintsOf(const Test& test) {
    std::set<int> unexplained;
    for (const auto& [gpu, status] : test.gpus) {
        if (status >= Status::warn) {
            unexplained.insert(gpu);
        }
    }
    // A deployment check that fails for one GPU marks them all.
    if (dcgmTestOf(test.name).key == "software" && !test.errors.empty() && unexplained.size() > 1) {
        unexplained.clear();
    }
    std::vector<CheckResult> results;
    std::vector<Message> general;
    for (const auto& error : test.errors) {
        if (const auto gpu = gpuOf(error)) {
            results.push_back(complaintOf(test, gpu, error));
            unexplained.erase(*gpu);
        } else {
            general.push_back(error);
        }
    }
    for (const auto& error : general) {
        constexpr std::size_t mostNamed = 32;
        if (unexplained.empty() || unexplained.size() > mostNamed) {
            results.push_back(complaintOf(test, std::nullopt, error));
            continue;
        }
        std::ranges::for_each(unexplained,
                              [&](int gpu) { results.push_back(complaintOf(test, gpu, error)); });
    }
    if (general.empty()) {
        std::ranges::for_each(unexplained, [&](int gpu) { results.push_back(complaintOf(test, gpu, {})); });
    }
    if (worstOf(test) >= Status::warn &&
        std::ranges::count(results, noted, &CheckResult::outcome) == std::ssize(results)) {
        results.push_back(complaintOf(test, std::nullopt, {}));
    }
    return results;
}

/// A pass of the whole node has the number of GPUs tested as its value.
std::vector<CheckResult> passesOf(const Test& test) {
    CheckResult pass{.tool = std::string(dcgmTool), .check = test.name, .illness = illnessOf(test)};
    const auto hasPassed = [](const auto& gpu) { return gpu.second == Status::pass; };
    if (test.gpus.empty()) {
        return {pass};
    }
    if (test.gpus.contains(0) && std::ranges::all_of(test.gpus, hasPassed)) {
        pass.value = static_cast<double>(test.gpus.size());
        return {pass};
    }
    // It was run on some of the GPUs, as with -i.
    std::vector<CheckResult> passes;
    for (const auto& gpu : test.gpus) {
        if (hasPassed(gpu)) {
            pass.part = partOf(gpu.first);
            passes.push_back(pass);
        }
    }
    return passes;
}

/// A pass closes only the faults that its test can find. `doubted` has the tests that failed or warned.
void reportPasses(const Transcript& transcript, const Run& run, const std::set<std::string_view>& doubted) {
    std::vector<const Test*> sound;
    std::vector<std::string> skipped;
    int level = 1;
    for (const auto& test : run.tests) {
        const auto known = dcgmTestOf(test.name);
        if (worstOf(test) == Status::skip) {
            skipped.push_back(test.name);
        } else if (!doubted.contains(known.key)) {
            sound.push_back(&test);
            level = std::max(level, known.level);
        }
    }
    auto summary = fmt::format("level {}: {} passed{}{}", level, counted(sound.size(), "test"),
                               skipped.empty() ? "" : "; it skipped ", join(skipped, ", "));
    for (const auto* test : sound) {
        for (auto& pass : passesOf(*test)) {
            pass.detail = std::exchange(summary, {});
            transcript.add(test->line, std::move(pass));
        }
    }
}

} // namespace

Status statusOf(std::string_view word) {
    static const std::map<std::string, Status> statuses = {
        {"pass", Status::pass}, {"warn", Status::warn}, {"fail", Status::fail}};
    const auto found = statuses.find(lower(word.substr(0, 4)));
    return found == statuses.end() ? Status::skip : found->second;
}

bool complains(const Run& run) {
    return std::ranges::any_of(
        run.tests, [](const Test& test) { return worstOf(test) >= Status::warn || !test.errors.empty(); });
}

void report(const Transcript& transcript, const Run& run) {
    std::set<std::string_view> doubted;
    bool vouches = true;
    bool ran = false;
    for (const auto& test : run.tests) {
        ran = ran || worstOf(test) != Status::skip;
        for (auto& complaint : complaintsOf(test)) {
            if (complaint.outcome != noted) {
                doubted.insert(dcgmTestOf(test.name).key);
                vouches =
                    vouches && (complaint.fault == "gpu_configuration" || complaint.fault == "check_warning");
            }
            transcript.add(test.line, std::move(complaint));
        }
    }
    if (!run.trouble.empty() || !ran) {
        transcript.add(
            run.line,
            {.tool = std::string(dcgmTool),
             .check = std::string(allChecks),
             .illness = "gpu_fault",
             .outcome = incomplete,
             .detail = run.trouble.empty() ? "no test ran" : shortened(trim(run.trouble), longestDetail)});
    } else if (vouches) {
        reportPasses(transcript, run, doubted);
    }
}

} // namespace faultline::ingest::dcgm
