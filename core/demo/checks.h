#pragma once

#include "core/demo/outages.h"

namespace faultline::demo {

/// When the black hole node loses its mount and starts to fail jobs.
inline constexpr double mountLost = (13 * day) + (4 * hour);
inline constexpr std::pair<double, double> scratchDrain = {(10 * day) + (6 * hour), (10 * day) + (9 * hour)};

/// What the health script logged. It only warns of a lost mount, so the black hole stays in service.
std::string healthLog();

/// `pdsh -a nvidia-smi --query-gpu=... --format=csv` in the first round.
std::string inventoryOnDelivery();

/// `pdsh -a nvidia-smi -q` after the second round, cut down to the sections that are judged.
std::string gpuListings();

/// The bug report of the node with the failing GPU. gpuListings() leaves that node out.
std::string bugReport();

} // namespace faultline::demo
