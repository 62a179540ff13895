#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

struct UConverter;

namespace faultline {

/// Converts text from one encoding to another with ICU, whose names for them it takes. In text from UTF-8,
/// bytes that are not UTF-8 are read as Windows-1252.
class Transcoder {
public:
    Transcoder(const char* from, const char* to);
    Transcoder(const Transcoder&) = delete;
    Transcoder& operator=(const Transcoder&) = delete;

    /// In a `piece` of a stream, a character that the end of `bytes` cuts is kept for the next call.
    enum class Extent : std::uint8_t { whole, piece };
    std::string convert(std::string_view bytes, Extent extent = Extent::whole);

private:
    using Converter = std::unique_ptr<UConverter, void (*)(UConverter*)>;
    static Converter open(const char* encoding);

    Converter windows1252_;
    Converter from_;
    Converter to_;
    /// ICU converts by way of UTF-16, and keeps here what it has read but not yet written.
    std::array<char16_t, 1024> pivot_{};
    char16_t* pivotRead_ = pivot_.data();
    char16_t* pivotWritten_ = pivot_.data();
};

/// "UTF-16LE" or "UTF-16BE" if ICU is sure that a file which starts so is in that encoding; else empty.
std::string detectUtf16(std::string_view start);

} // namespace faultline
