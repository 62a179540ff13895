#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Text that a log holds as numbers, one for each byte.
namespace faultline::catalog {

enum class ByteEncoding : std::uint8_t {
    none,
    /// Two digits a byte, as audit writes a command line.
    hex,
    /// With commas between them, as the journal's JSON has a message that is not printable.
    decimal
};

ByteEncoding byteEncodingNamed(std::string_view name);

/// Each NUL becomes a space, since NULs separate the words of a command line.
std::string decodeBytes(std::string_view encoded, ByteEncoding encoding);

/// Encodes a '*' in `encoded` wherever its decoded text, `blanked`, has one. The length does not change.
std::string withEncodedStars(std::string_view encoded, ByteEncoding encoding, std::string_view blanked);

} // namespace faultline::catalog
