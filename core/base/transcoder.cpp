#include "core/base/transcoder.h"

#include "core/base/error.h"

#include <unicode/uchar.h>
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>
#include <unicode/ucsdet.h>

#include <algorithm>

namespace faultline {
namespace {

void throwIfFailed(UErrorCode status) {
    if (U_FAILURE(status)) {
        fail("ICU cannot convert text: {}", u_errorName(status));
    }
}

/// ICU calls this for the few bytes that are not UTF-8, and also when it resets or closes the converter.
/// ICU's detector cannot choose between the two encodings: it takes an English line of UTF-8 with one accent
/// for Latin-1, and "temp 45 °C" in Windows-1252 for UTF-16.
void readAsWindows1252(const void* converter, UConverterToUnicodeArgs* output, const char* bytes,
                       std::int32_t length, UConverterCallbackReason reason, UErrorCode* status) {
    if (reason > UCNV_IRREGULAR) {
        return;
    }
    *status = U_ZERO_ERROR;
    std::array<char16_t, 8> text{};
    length = ucnv_toUChars(static_cast<UConverter*>(const_cast<void*>(converter)), text.data(), text.size(),
                           bytes, length, status);
    // ICU reads the five bytes that Windows-1252 leaves unused as control codes, which terminals obey.
    std::ranges::replace_if(text, u_isISOControl, u'\uFFFD');
    ucnv_cbToUWriteUChars(output, text.data(), length, 0, status);
}

} // namespace

Transcoder::Converter Transcoder::open(const char* encoding) {
    auto status = U_ZERO_ERROR;
    Converter converter(ucnv_open(encoding, &status), ucnv_close);
    throwIfFailed(status);
    return converter;
}

Transcoder::Transcoder(const char* from, const char* to)
    : windows1252_(open("windows-1252")), from_(open(from)), to_(open(to)) {
    if (auto status = U_ZERO_ERROR; ucnv_getType(from_.get()) == UCNV_UTF8) {
        ucnv_setToUCallBack(from_.get(), readAsWindows1252, windows1252_.get(), nullptr, nullptr, &status);
    }
}

std::string Transcoder::convert(std::string_view bytes, Extent extent) {
    const bool isWhole = extent == Extent::whole;
    std::string text;
    std::array<char, 4096> buffer;
    const auto* next = bytes.data();
    auto status = U_ZERO_ERROR;
    for (bool more = !bytes.empty(); more; more = status == U_BUFFER_OVERFLOW_ERROR) {
        auto* end = buffer.data();
        status = U_ZERO_ERROR;
        ucnv_convertEx(to_.get(), from_.get(), &end, end + buffer.size(), &next, bytes.data() + bytes.size(),
                       pivot_.data(), &pivotRead_, &pivotWritten_, pivot_.data() + pivot_.size(),
                       /*reset=*/static_cast<UBool>(isWhole && text.empty()),
                       /*flush=*/static_cast<UBool>(isWhole), &status);
        text.append(buffer.data(), end);
    }
    throwIfFailed(status);
    return text;
}

std::string detectUtf16(std::string_view start) {
    // ICU's test for UTF-16 looks no further, and its tests for other encodings take time for each byte.
    start = start.substr(0, 30);
    auto status = U_ZERO_ERROR;
    const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
    ucsdet_setText(detector.getAlias(), start.data(), static_cast<std::int32_t>(start.size()), &status);
    const auto* match = ucsdet_detect(detector.getAlias(), &status);
    const bool isSure = match != nullptr && ucsdet_getConfidence(match, &status) == 100;
    const std::string name = isSure ? ucsdet_getName(match, &status) : "";
    return name.starts_with("UTF-16") ? name : "";
}

} // namespace faultline
