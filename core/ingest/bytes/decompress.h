#pragma once

#include "core/ingest/bytes/byte_stream.h"

namespace faultline::ingest {

/// The content of a gzip, zstd, xz or bzip2 stream; null for any other.
std::unique_ptr<ByteStream> decompress(PeekStream& source);

} // namespace faultline::ingest
