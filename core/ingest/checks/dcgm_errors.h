#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// The meaning of dcgmi diag's errors. Its table has no error ids, so the messages are matched.
namespace faultline::ingest::dcgm {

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
