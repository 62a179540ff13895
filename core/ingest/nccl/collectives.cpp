#include "core/ingest/nccl/collectives.h"

#include "core/base/text.h"

#include <array>

namespace faultline::ingest {

std::string collectiveIn(std::string_view name) {
    // Longer names first, since they hold the shorter ones.
    static constexpr std::array<std::string_view, 11> collectives = {
        "reduce_scatter", "all_reduce", "all_gather", "alltoallv", "alltoall", "broadcast",
        "sendrecv",       "hypercube",  "scatter",    "gather",    "reduce"};
    const auto letters = [](std::string_view text) {
        auto plain = lower(text);
        std::erase_if(plain, [](char c) { return c == '_' || c == '-'; });
        return plain;
    };
    const auto text = letters(name);
    for (const auto collective : collectives) {
        const auto word = letters(collective);
        // "gathered", "scattered" and "reduced" are plain English.
        const bool isPastTense =
            word.size() <= 7 && contains(text, word + (word.ends_with('e') ? "d" : "ed"));
        if (contains(text, word) && !isPastTense) {
            return std::string(collective);
        }
    }
    return contains(text, "all2all") ? "alltoall" : "";
}

std::string collectiveOfPath(std::string_view path) {
    const auto parts = split(path, '/');
    const auto byName = collectiveIn(parts.back());
    return byName.empty() && parts.size() > 1 ? collectiveIn(parts[parts.size() - 2]) : byName;
}

} // namespace faultline::ingest
