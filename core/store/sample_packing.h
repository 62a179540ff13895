#pragma once

#include "core/cluster/telemetry_records.h"

namespace faultline::store {

/// Compressed chunks that give back every bit.
std::vector<std::string> packSamples(const Samples& samples);

/// Appends one chunk's. False if it is damaged.
bool unpackSamples(std::string_view chunk, Samples& samples);

} // namespace faultline::store
