#pragma once

#include <cstddef>

// Limits on input. Each is far above real use, and stops a hostile or broken file from using up the machine.
namespace faultline::ingest {

/// How much of the start of a file the detectors see.
inline constexpr std::size_t detectedBytes = std::size_t{256} << 10U;
inline constexpr std::size_t maxLineBytes = std::size_t{64} << 20U;
/// For formats that must be held whole, such as JSON documents.
inline constexpr std::size_t maxDocumentBytes = std::size_t{256} << 20U;
/// The depth of archives within archives. A .tar.gz counts as two.
inline constexpr int maxNesting = 16;
/// Beyond this size, a file may unpack to at most maxUnpackRatio times its own. Logs compress 10 to 50 times.
inline constexpr std::size_t alwaysUnpackedBytes = std::size_t{256} << 20U;
inline constexpr std::size_t maxUnpackRatio = 500;
inline constexpr std::size_t maxColumns = 100'000;
/// For each log: its distinct messages with their numbers masked, and its hosts.
inline constexpr std::size_t maxShapeBytes = std::size_t{48} << 20U;
inline constexpr std::size_t maxHosts = 1'000'000;

} // namespace faultline::ingest
