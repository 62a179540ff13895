// Lines that start a secret again and again, on which a careless search would take quadratic time.
#include "core/catalog/secrets.h"
#include "tests/bench/bench.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::bench {
namespace {

/// The quickest of three runs.
double millisecondsToBlank(std::string_view unit, std::size_t repeats) {
    std::string line;
    while (line.size() < repeats * unit.size()) {
        line += unit;
    }
    const auto once = [&] { return millisecondsOf([&] { catalog::withoutSecrets(line); }); };
    return std::min({once(), once(), once()});
}

} // namespace

void secrets() {
    for (const std::string_view unit : {"password=EXAMPLE ", "token=${token=", "ipmitool x ", "password=\"",
                                        "a://b:", "password=“", " -u a -p b"}) {
        reportAtMost(fmt::format("16 times the repeats of `{}`, times as long", unit),
                     millisecondsToBlank(unit, 64'000) / millisecondsToBlank(unit, 4'000), 64);
    }
}

} // namespace faultline::bench
