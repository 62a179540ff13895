#include "core/store/text_chunk.h"

#include "core/model/error.h"

#include <zstd.h>

#include <memory>

namespace faultline::store {
namespace {

/// Above any chunk that the longest line allowed can make, and low enough that a forged size is harmless.
constexpr unsigned long long maxChunkBytes = 256ULL << 20U;

} // namespace

std::string packText(std::string_view lines) {
    thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                                    ZSTD_freeCCtx);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    std::string chunk(ZSTD_compressBound(lines.size()), '\0');
    const auto size = ZSTD_compress2(context.get(), chunk.data(), chunk.size(), lines.data(), lines.size());
    if (ZSTD_isError(size) != 0) {
        fail("compression failed: {}", ZSTD_getErrorName(size));
    }
    chunk.resize(size);
    return chunk;
}

std::optional<std::string> unpackText(std::string_view chunk) {
    // Both of zstd's error values are above the limit.
    const auto size = ZSTD_getFrameContentSize(chunk.data(), chunk.size());
    if (size > maxChunkBytes) {
        return std::nullopt;
    }
    std::string lines(size, '\0');
    if (ZSTD_decompress(lines.data(), lines.size(), chunk.data(), chunk.size()) != size) {
        return std::nullopt;
    }
    return lines;
}

} // namespace faultline::store
