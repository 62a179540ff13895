#include "tests/support/long_names.h"

#include "core/base/time.h"

#include <fmt/format.h>

#include <regex>

namespace faultline::testing {

std::string uuidOfNode(int node) {
    return fmt::format("{:08}-71b9-47d0-a0a0-fd8126c42acd", node);
}

std::string withUuids(const std::string& text) {
    const std::regex name(R"(\bn(\d+)\b)");
    std::string renamed;
    auto from = text.begin();
    for (std::smatch found; std::regex_search(from, text.end(), found, name); from = found[0].second) {
        renamed += found.prefix().str() + uuidOfNode(std::stoi(found[1]));
    }
    return renamed.append(from, text.end());
}

std::string failureTableOfUuids() {
    std::string table = "node,start,end,category,cause\n";
    for (int failure = 0; failure < 30; ++failure) {
        const auto start = parseTime("2026-01-01").value() + std::chrono::days(3 * failure);
        const auto* category = failure < 15 ? "Hardware" : (failure < 25 ? "Software" : "Cooling");
        table += fmt::format("{},{},{},{},fault {}\n", uuidOfNode((failure % 10) + 1), formatTime(start),
                             formatTime(start + std::chrono::hours(6)), category, failure % 2);
    }
    return table;
}

} // namespace faultline::testing
