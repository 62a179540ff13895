#pragma once

#include "core/features/feature.h"
#include "core/features/logs/bookmarks.h"
#include "core/features/logs/known.h"
#include "core/features/logs/selection.h"
#include "core/logstore/search.h"

namespace faultline::logs {

extern const Feature feature;

std::shared_ptr<const Known> knownFor(const Request& request);
std::shared_ptr<const std::vector<Bookmark>> bookmarksFor(const Request& request);

/// The lines of `log` that have the text. Null for an empty query.
std::shared_ptr<const Hits> hitsFor(const Request& request, const std::shared_ptr<const Log>& log,
                                    const TextQuery& query, const HitsSoFar& soFar = {});
SelectionPtr selectionFor(const Request& request, const Query& query);
/// The search and the selection at once, by the request's own scope and filter.
SelectionPtr selectionFor(const Request& request);

} // namespace faultline::logs
