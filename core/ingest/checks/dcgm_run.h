#pragma once

#include "core/ingest/checks/transcript.h"

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

// One run of dcgmi diag, whether it was printed as a table or as JSON.
namespace faultline::ingest::dcgm {

/// Ordered from the mildest.
enum class Status : std::uint8_t { skip, pass, warn, fail };

/// "Pass", "Fail" or "Warn". Any other word says that the test did not run.
Status statusOf(std::string_view word);

struct Message {
    std::string text;
    /// Absent if only the text can name the GPU.
    std::optional<int> gpu = {};
    /// The JSON's error_severity.
    int severity = 0;
};

struct Test {
    std::string name;
    LineNumber line = 0;
    /// The status of the whole test. Version 3 gives none if its GPUs differ.
    std::optional<Status> status = {};
    std::map<int, Status> gpus = {};
    std::vector<Message> errors = {};
};

struct Run {
    LineNumber line = 0;
    std::vector<Test> tests = {};
    /// Why the run is incomplete; empty if it is complete.
    std::string trouble = {};
};

/// Whether a test failed or warned, or recorded an error.
bool complains(const Run& run);

void report(const Transcript& transcript, const Run& run);

/// What an error of dcgmi diag means. Its table has no error ids, so the messages are matched.
struct Meaning {
    enum class Kind : std::uint8_t {
        /// As serious as the status of its test.
        failure,
        /// A part is broken, even where the test says Warn or Pass.
        damage,
        configuration,
        /// The test could not do its work, and so proves nothing.
        unfinished,
        /// The test does not apply to this GPU.
        skip
    };

    Kind kind = Kind::failure;
    /// Empty if the illness follows from the test.
    std::string_view illness = {};
    std::string fault = {};
};

/// `severity` is the JSON's error_severity, which decides for an unknown message.
Meaning meaningOf(std::string_view message, int severity = 0);

} // namespace faultline::ingest::dcgm
