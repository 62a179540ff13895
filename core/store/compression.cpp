#include "core/store/compression.h"

#include "core/base/error.h"

#define ZSTD_STATIC_LINKING_ONLY
#include <zstd.h>

#include <memory>

namespace faultline::store {
namespace {

/// Above any chunk that the longest line allowed can make, and low enough that a forged size is harmless.
constexpr unsigned long long maxChunkBytes = 256ULL << 20U;

/// zstd gives a null context where it lacks memory.
template <typename Made>
Made* checked(Made* context) {
    return context != nullptr ? context : throw std::bad_alloc();
}

using Context = std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)>;

Context quickContext() {
    Context context(checked(ZSTD_createCCtx()), ZSTD_freeCCtx);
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

void appendFrame(std::string& packed, ZSTD_CCtx* context, std::string_view bytes) {
    const auto room = ZSTD_compressBound(bytes.size());
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): a string would first fill all this room with zeros.
    const auto frame = std::make_unique_for_overwrite<char[]>(room);
    const auto size = ZSTD_compress2(context, frame.get(), room, bytes.data(), bytes.size());
    if (ZSTD_isError(size) != 0) {
        fail("compression failed: {}", ZSTD_getErrorName(size));
    }
    packed.append(frame.get(), size);
}

} // namespace

std::string pack(std::string_view bytes) {
    thread_local const auto context = quickContext();
    std::string packed;
    appendFrame(packed, context.get(), bytes);
    return packed;
}

std::string packParts(std::span<const std::string> parts) {
    // Each frame gets a code table of its own, which a small part does not pay for.
    constexpr std::size_t leastFrame = 1024;
    // A higher level gains most on short texts, where it also costs little.
    constexpr std::size_t longestThorough = std::size_t{60} << 10U;
    thread_local const Context context(checked(ZSTD_createCCtx()), ZSTD_freeCCtx);
    std::string packed;
    std::string waiting;
    for (const auto& part : parts) {
        if (part.size() < leastFrame && &part != &parts.back()) {
            waiting += part;
            continue;
        }
        const std::string_view bytes = waiting.empty() ? part : waiting.append(part);
        if (!bytes.empty() || packed.empty()) {
            ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
            ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel,
                                   bytes.size() <= longestThorough ? 5 : 1);
            appendFrame(packed, context.get(), bytes);
        }
        waiting.clear();
    }
    return packed;
}

bool unpack(std::string_view packed, std::string& bytes, std::size_t padding) {
    thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(
        checked(ZSTD_createDCtx()), ZSTD_freeDCtx);
    // Both of zstd's error values are above the limit.
    const auto size = ZSTD_findDecompressedSize(packed.data(), packed.size());
    if (packed.empty() || size > maxChunkBytes) {
        return false;
    }
    bytes.resize(size + padding);
    return ZSTD_decompressDCtx(context.get(), bytes.data(), size, packed.data(), packed.size()) == size;
}

} // namespace faultline::store
