#include "core/catalog/secret_encodings.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <charconv>

namespace faultline::catalog {
namespace {

/// The digits of each byte.
std::vector<std::string_view> encodedBytesOf(std::string_view encoded, ByteEncoding encoding) {
    std::vector<std::string_view> numbers;
    if (encoding == ByteEncoding::hex) {
        for (std::size_t at = 0; at < encoded.size(); at += 2) {
            numbers.push_back(encoded.substr(at, 2));
        }
    } else {
        for (const auto number : split(encoded, ',')) {
            numbers.push_back(trim(number));
        }
    }
    return numbers;
}

} // namespace

ByteEncoding byteEncodingNamed(std::string_view name) {
    if (name.empty()) {
        return ByteEncoding::none;
    }
    if (name != "hex" && name != "decimal") {
        fail("its encoding must be hex or decimal, not '{}'", name);
    }
    return name == "hex" ? ByteEncoding::hex : ByteEncoding::decimal;
}

std::string decodeBytes(std::string_view encoded, ByteEncoding encoding) {
    std::string text;
    for (const auto digits : encodedBytesOf(encoded, encoding)) {
        std::uint8_t byte = 0;
        std::from_chars(digits.data(), digits.data() + digits.size(), byte,
                        encoding == ByteEncoding::hex ? 16 : 10);
        text += byte == 0 ? ' ' : static_cast<char>(byte);
    }
    return text;
}

std::string withEncodedStars(std::string_view encoded, ByteEncoding encoding, std::string_view blanked) {
    const bool isHex = encoding == ByteEncoding::hex;
    std::string text;
    for (std::size_t at = 0; const auto digits : encodedBytesOf(encoded, encoding)) {
        text += isHex || at == 0 ? "" : ",";
        // A byte of one digit, such as a tab, has no room for a star's two.
        const bool isStar = blanked[at++] == '*' && digits.size() > 1;
        const std::string_view star = isHex ? "2A" : "42";
        text += isStar ? star : digits;
    }
    // All padding goes at the end, so that it does not reveal which bytes had three digits.
    text.resize(encoded.size(), ' ');
    return text;
}

} // namespace faultline::catalog
