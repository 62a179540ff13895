#pragma once

#include "core/findings/signs.h"

namespace faultline::health {

using findings::Illness;
using findings::Sign;
using findings::Signs;
using findings::SignsPtr;

/// Of the settings it reads only the site's faults and the baseline, which says how many GPUs and ports a
/// node should have.
Signs gather(std::shared_ptr<const Log> log, const Settings& settings);

const Illness& illnessOf(const CheckResult& result);

} // namespace faultline::health
