#pragma once

#include <boost/pending/disjoint_sets.hpp>

namespace faultline {

/// Groups the numbers below a count, which start out apart: union_set() and find_set().
using DisjointSets = boost::disjoint_sets_with_storage<>;

} // namespace faultline
