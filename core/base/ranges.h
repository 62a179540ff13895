#pragma once

#include <algorithm>
#include <functional>
#include <numeric>
#include <ranges>
#include <span>
#include <vector>

// Short forms of the loops over containers that recur everywhere, for which C++20 has no std::ranges::to.

namespace faultline {

/// The result of `convert` for each item, in order. `Item` may name another type to store the results as.
template <typename Item = void>
auto mapped(auto&& items, auto convert) {
    using Converted = std::remove_cvref_t<decltype(std::invoke(convert, *std::ranges::begin(items)))>;
    std::vector<std::conditional_t<std::is_void_v<Item>, Converted, Item>> results;
    if constexpr (std::ranges::sized_range<decltype(items)>) {
        results.reserve(std::ranges::size(items));
    }
    for (auto&& item : items) {
        results.emplace_back(std::invoke(convert, item));
    }
    return results;
}

/// As mapped(), for a `convert` that returns an optional. Absent results are left out.
auto mappedIfPresent(const auto& items, auto convert) {
    using Optional = std::remove_cvref_t<decltype(std::invoke(convert, *std::ranges::begin(items)))>;
    std::vector<typename Optional::value_type> results;
    for (const auto& item : items) {
        if (auto result = std::invoke(convert, item)) {
            results.push_back(std::move(*result));
        }
    }
    return results;
}

/// Copies of the items that pass `test`, in order.
auto filtered(const auto& items, auto test) {
    std::vector<std::ranges::range_value_t<decltype(items)>> kept;
    std::ranges::copy_if(items, std::back_inserter(kept), test);
    return kept;
}

/// The indexes below `count` that pass `test`, in order. `Index` may be an id, such as NodeId.
template <typename Index = std::size_t>
std::vector<Index> indexesWhere(std::size_t count, auto test) {
    std::vector<Index> indexes;
    for (std::size_t at = 0; at < count; ++at) {
        if (test(static_cast<Index>(at))) {
            indexes.push_back(static_cast<Index>(at));
        }
    }
    return indexes;
}

/// The indexes below `count`, sorted by `key`. Those with equal keys stay in order.
std::vector<std::size_t> sortedIndexes(std::size_t count, auto compare, auto key) {
    std::vector<std::size_t> indexes(count);
    std::iota(indexes.begin(), indexes.end(), 0);
    std::ranges::stable_sort(indexes, compare, key);
    return indexes;
}

/// The values of a map, in the order of its keys.
auto valuesOf(auto map) {
    return mapped(map, [](auto& entry) { return std::move(entry.second); });
}

/// A view of the first `count` items, or of all if there are fewer.
auto firstOf(const auto& items, std::size_t count) {
    return std::span(items).first(std::min(count, std::ranges::size(items)));
}

std::size_t countIf(const auto& items, auto test) {
    return static_cast<std::size_t>(std::ranges::count_if(items, test));
}

/// The greatest result of `measure`, or 0 if that is greater or there are no items.
auto maxOf(const auto& items, auto measure) {
    std::remove_cvref_t<decltype(std::invoke(measure, *std::ranges::begin(items)))> most{};
    for (const auto& item : items) {
        most = std::max(most, std::invoke(measure, item));
    }
    return most;
}

/// The sum of the results of `measure`, added up in order.
auto sumOf(const auto& items, auto measure) {
    std::remove_cvref_t<decltype(std::invoke(measure, *std::ranges::begin(items)))> sum{};
    for (const auto& item : items) {
        sum += std::invoke(measure, item);
    }
    return sum;
}

/// Adds the items of `more` at the end. They are moved if `more` is a temporary that owns them.
template <typename Items>
void append(auto& list, Items&& more) {
    if constexpr (std::ranges::borrowed_range<Items>) {
        std::ranges::copy(more, std::back_inserter(list));
    } else {
        std::ranges::move(std::forward<Items>(more), std::back_inserter(list));
    }
}

/// Calls `action` with each run of neighbours that have equal keys.
template <typename Item>
void forEachRun(std::span<Item> items, auto key, auto action) {
    while (!items.empty()) {
        std::size_t length = 1;
        while (length < items.size() && std::invoke(key, items[length]) == std::invoke(key, items[0])) {
            ++length;
        }
        action(items.first(length));
        items = items.subspan(length);
    }
}

/// Sorts the items and drops the repeats.
void sortUnique(auto& items) {
    if (!std::ranges::is_sorted(items)) {
        std::ranges::sort(items);
    }
    items.erase(std::unique(items.begin(), items.end()), items.end());
}

} // namespace faultline
