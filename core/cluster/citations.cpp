#include "core/cluster/citations.h"

#include "core/base/ranges.h"

namespace faultline {
namespace {

auto placeInFiles(Evidence place) {
    return std::pair(place.source, place.line);
}

} // namespace

const Citations::State& Citations::read() const {
    auto& state = *state_;
    const std::scoped_lock lock(state.mutex);
    if (state.ofRow.size() < state.rows) {
        auto ofRow = mapped(std::views::iota(std::size_t{0}, state.rows), std::cref(state.evidenceOf));
        std::ranges::for_each(ofRow, [&](const auto& evidence) { append(state.places, evidence); });
        std::ranges::sort(state.places, {}, placeInFiles);
        state.places.erase(std::ranges::unique(state.places).begin(), state.places.end());
        state.lines = mapped(state.places, [&](Evidence place) { return state.snapshot->lineAt(place); });
        state.ofRow = std::move(ofRow);
    }
    return state;
}

Value Citations::operator()(std::size_t row) const {
    return of(read().ofRow[row]);
}

Value Citations::of(std::span<const Evidence> evidence) const {
    const auto& state = read();
    return mapped<Value>(evidence, [&](Evidence place) {
        const auto found = std::ranges::equal_range(state.places, placeInFiles(place), {}, placeInFiles);
        return state.snapshot->cite(place, found.empty() ? state.snapshot->lineAt(place)
                                                         : state.lines[found.begin() - state.places.begin()]);
    });
}

} // namespace faultline
