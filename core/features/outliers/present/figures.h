#pragma once

#include "core/features/outliers/grade.h"
#include "core/present/figure.h"

// The handle of each line that can be dragged is its setting's key.
namespace faultline::outliers {

Figure histogram(const GradingPtr& test);
Figure rankedPlot(const GradingPtr& test);
/// A row a rack and a cell a node, coloured by category.
Figure rackMap(const GradingPtr& test);

} // namespace faultline::outliers
