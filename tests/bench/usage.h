#pragma once

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/stats/summary.h"
#include "tests/bench/bench.h"
#include "tests/support/scratch.h"

#include <fstream>

// The time and the memory that programs take.
namespace faultline::bench {

struct Usage {
    std::vector<double> milliseconds;
    double megabytes = 0;
    /// Of the last run.
    std::string output;

    double median() const { return stats::quantile(milliseconds, 0.5); }

    /// Runs a program to its end under GNU time.
    void add(const std::vector<std::string>& command) {
        std::vector<std::string> arguments = {"-f", "\n%M"};
        arguments.insert(arguments.end(), command.begin(), command.end());
        // GNU time counts only hundredths of a second.
        testing::Run run;
        milliseconds.push_back(
            millisecondsOf([&] { run = testing::runCommand("/usr/bin/time", arguments); }));
        if (run.status != 0) {
            fail("{}: {}", command[0], run.err);
        }
        output = run.out;
        megabytes = std::max(megabytes, std::stod(std::string(words(run.err).back())) / 1000);
    }
};

inline double peakMegabytesOfThisProgram() {
    std::ifstream status("/proc/self/status");
    std::string word;
    double kilobytes = 0;
    while (status >> word && word != "VmHWM:") {
    }
    status >> kilobytes;
    return kilobytes / 1000;
}

} // namespace faultline::bench
