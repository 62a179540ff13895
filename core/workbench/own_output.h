#pragma once

#include "core/ingest/own_output.h"

// For the layers that may not use ingest themselves.
namespace faultline {

using ingest::isOwnOutput;

inline bool isOwnOutput(const Source& source) {
    return source.format == ingest::ownOutputFormat.name;
}

} // namespace faultline
