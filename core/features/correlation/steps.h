#pragma once

#include "core/features/correlation/observed_time.h"

// The steps of correlate() and judge(). Each reads what those before it filled in.
namespace faultline::correlation {

std::vector<Incident> findIncidents(const Correlation& correlation, const ObservedTime& observed);
/// An id for each of Reliability::failures. The failures of one incident share an id, and no others do.
std::vector<std::uint32_t> eventIdsOf(const Correlation& correlation);
std::vector<Hotspot> findHotspots(const Correlation& correlation);
Patterns findPatterns(const Correlation& correlation, const ObservedTime& observed, Sample all, Sample placed,
                      std::span<const Grouping> levels);
std::vector<Suspect> findSuspects(const Correlation& correlation);

/// How many different values there are.
std::size_t distinctCount(std::vector<std::uint32_t> values);

} // namespace faultline::correlation
