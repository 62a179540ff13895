#include "app/pull/missing.h"

#include "core/base/ranges.h"

namespace faultline::pull {
namespace {

using Names = std::vector<std::string>;

Names namesWhere(const Names& names, const Names& others, bool isAmongThem) {
    return filtered(
        names, [&](const auto& name) { return std::ranges::binary_search(others, name) == isAmongThem; });
}

/// Takes the nodes of `held` out of `slice`. False if none are left.
bool takeOutNodes(Slice& slice, const Slice& held) {
    if (slice.nodes.empty() && !held.nodes.empty()) {
        append(slice.except, held.nodes);
        sortUnique(slice.except);
        return true;
    }
    if (slice.nodes.empty()) {
        slice.nodes = namesWhere(held.except, std::exchange(slice.except, {}), false);
    } else {
        slice.nodes = held.nodes.empty() ? namesWhere(slice.nodes, held.except, true)
                                         : namesWhere(slice.nodes, held.nodes, false);
    }
    return !slice.nodes.empty();
}

} // namespace

std::vector<Slice> missingFrom(const Slice& wanted, std::span<const Slice> held) {
    constexpr Duration tick(1);
    std::vector edges = {wanted.span.start, wanted.span.end + tick};
    for (const auto& each : held) {
        append(edges, filtered(std::array{each.span.start, each.span.end + tick},
                               [&](Time edge) { return wanted.span.has(edge); }));
    }
    sortUnique(edges);
    std::vector<Slice> missing;
    for (std::size_t at = 0; at + 1 < edges.size(); ++at) {
        Slice part{{edges[at], edges[at + 1] - tick}, wanted.nodes, wanted.except};
        if (!std::ranges::all_of(held, [&](const Slice& each) {
                return !each.span.has(part.span.start) || takeOutNodes(part, each);
            })) {
            continue;
        }
        if (auto* last = missing.empty() ? nullptr : &missing.back();
            last != nullptr && last->span.end + tick == part.span.start && last->nodes == part.nodes &&
            last->except == part.except) {
            last->span.end = part.span.end;
        } else {
            missing.push_back(std::move(part));
        }
    }
    return missing;
}

} // namespace faultline::pull
