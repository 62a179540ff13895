#include "core/present/section.h"

namespace faultline {

template <typename... Kinds>
OneOf<Kinds...>::OneOf() = default;
template <typename... Kinds>
OneOf<Kinds...>::OneOf(const OneOf&) = default;
template <typename... Kinds>
OneOf<Kinds...>::OneOf(OneOf&&) noexcept = default;
template <typename... Kinds>
OneOf<Kinds...>& OneOf<Kinds...>::operator=(const OneOf&) = default;
template <typename... Kinds>
OneOf<Kinds...>& OneOf<Kinds...>::operator=(OneOf&&) noexcept = default;
template <typename... Kinds>
OneOf<Kinds...>::~OneOf() = default;

template struct OneOf<Chart, CellMap, Matrix, Tree, HeatMap, Lanes, Grid, Traces, Coefficients, Tiers>;
template struct OneOf<Remark, Tally, Facts, Table, Figure, Quote, Listing>;

} // namespace faultline
