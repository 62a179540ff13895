#include "core/store/compression.h"

#include "core/base/error.h"

#define ZSTD_STATIC_LINKING_ONLY
#include <zstd.h>

#include <memory>

namespace faultline::store {
namespace {

/// Above any chunk that the longest line allowed can make, and low enough that a forged size is harmless.
constexpr unsigned long long maxChunkBytes = 256ULL << 20U;

auto quickContext() {
    std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    const auto set = [&](ZSTD_cParameter parameter, int value) {
        return ZSTD_isError(ZSTD_CCtx_setParameter(context.get(), parameter, value)) == 0;
    };
    set(ZSTD_c_compressionLevel, 1);
    set(ZSTD_c_checksumFlag, 1);
    // Shorter matches are mostly chance among digits: without them logs pack a third faster, and no larger.
    set(ZSTD_c_minMatch, 7);
    // A table that fits the processor's nearest cache, and a longer stride, save a sixth of the time for 5%
    // more bytes. The stride alone would stop zstd from coding literals, and not every build offers that
    // switch.
    set(ZSTD_c_hashLog, 12);
    if (set(ZSTD_c_literalCompressionMode, ZSTD_ps_enable)) {
        set(ZSTD_c_targetLength, 2);
    }
    return context;
}

} // namespace

std::string pack(std::string_view bytes) {
    thread_local const auto context = quickContext();
    const auto room = ZSTD_compressBound(bytes.size());
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): a string would first fill all this room with zeros.
    const auto packed = std::make_unique_for_overwrite<char[]>(room);
    const auto size = ZSTD_compress2(context.get(), packed.get(), room, bytes.data(), bytes.size());
    if (ZSTD_isError(size) != 0) {
        fail("compression failed: {}", ZSTD_getErrorName(size));
    }
    return {packed.get(), size};
}

bool unpack(std::string_view packed, std::string& bytes) {
    thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                                    ZSTD_freeDCtx);
    // Both of zstd's error values are above the limit.
    const auto size = ZSTD_getFrameContentSize(packed.data(), packed.size());
    if (size > maxChunkBytes) {
        return false;
    }
    bytes.resize(size);
    return ZSTD_decompressDCtx(context.get(), bytes.data(), bytes.size(), packed.data(), packed.size()) ==
           size;
}

} // namespace faultline::store
