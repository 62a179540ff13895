#pragma once

#include <span>
#include <string>
#include <string_view>

// Every blob of a case is one zstd frame or several, each with a checksum.
namespace faultline::store {

/// Quickly, for a source's text as it comes.
std::string pack(std::string_view bytes);

/// For parts whose bytes are unlike each other's. They unpack as one.
std::string packParts(std::span<const std::string> parts);

/// False if `packed` is damaged. It reuses the room that `bytes` has, and adds `padding` bytes at the end.
bool unpack(std::string_view packed, std::string& bytes, std::size_t padding = 0);

} // namespace faultline::store
