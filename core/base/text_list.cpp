#include "core/base/text_list.h"

#include "core/base/parallel.h"
#include "core/base/ranges.h"

#include <algorithm>

namespace faultline {
namespace {

/// A text's place, beside a few of its bytes, so that most comparisons need not fetch the text.
struct SortKey {
    std::uint64_t bytes = 0;
    std::uint32_t place = 0;
};

/// The first eight bytes as a number that sorts as they do, with 0 for any that are missing.
std::uint64_t leadingBytes(std::string_view text) {
    std::uint64_t number = 0;
    for (std::size_t at = 0; at < sizeof number; ++at) {
        number = (number << 8U) | (at < text.size() ? static_cast<unsigned char>(text[at]) : 0U);
    }
    return number;
}

/// Sorts texts that agree in their first `depth` bytes.
void sortFromDepth(std::span<SortKey> keys, std::span<const std::string_view> texts, std::size_t depth) {
    constexpr std::size_t fewTexts = 16;
    constexpr std::size_t manyTexts = 100'000;
    constexpr std::size_t deepest = 256;
    if (keys.size() <= fewTexts || depth >= deepest) {
        std::ranges::sort(keys, {}, [&](const SortKey& key) { return texts[key.place]; });
        return;
    }
    for (auto& key : keys) {
        const auto text = texts[key.place];
        key.bytes = leadingBytes(text.substr(std::min(depth, text.size())));
    }
    std::ranges::sort(keys, {}, &SortKey::bytes);
    std::vector<std::span<SortKey>> ties;
    forEachRun(keys, &SortKey::bytes, [&](std::span<SortKey> run) {
        if (run.size() > 1) {
            ties.push_back(run);
        }
    });
    const auto sortTie = [&](std::size_t at) {
        sortFromDepth(ties[at], texts, depth + sizeof(SortKey::bytes));
    };
    if (keys.size() >= manyTexts) {
        parallelFor(ties.size(), sortTie);
    } else {
        std::ranges::for_each(std::views::iota(std::size_t{0}, ties.size()), sortTie);
    }
}

} // namespace

TextList::TextList(std::vector<std::string_view> texts) : texts_(std::move(texts)) {
    auto bytes = std::make_shared<std::string>();
    bytes->reserve(sumOf(texts_, &std::string_view::size));
    for (auto& text : texts_) {
        const auto start = bytes->size();
        text = std::string_view(bytes->append(text)).substr(start);
    }
    bytes_ = std::move(bytes);
}

TextList TextList::subset(std::span<const std::uint32_t> places) const {
    return {bytes_, mapped(places, [&](std::uint32_t place) { return texts_[place]; })};
}

std::vector<std::uint32_t> sortedPlaces(std::span<const std::string_view> texts) {
    std::vector<SortKey> keys(texts.size());
    for (std::uint32_t place = 0; place < keys.size(); ++place) {
        keys[place].place = place;
    }
    sortFromDepth(keys, texts, 0);
    return mapped(keys, &SortKey::place);
}

} // namespace faultline
