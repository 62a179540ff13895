#pragma once

#include "core/ingest/bytes/byte_stream.h"
#include "core/ingest/line_reader.h"
#include "core/model/records.h"
#include "core/model/source.h"

namespace faultline::ingest {

/// Detects and parses one file. `source` comes with its id, path, date and options, and leaves with
/// all the rest: a fault in the file becomes its status and warnings, never an exception.
Records readSource(Source& source, ByteStream& content, const LineReader::Keep& keep);

/// The last date, such as 2026-03-01, that a path spells out.
std::optional<Time> dateInPath(std::string_view path, const Zone& zone);

} // namespace faultline::ingest
