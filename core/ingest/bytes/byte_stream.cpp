#include "core/ingest/bytes/byte_stream.h"

#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

#include <array>
#include <cerrno>

namespace faultline::ingest {
namespace {

constexpr std::size_t readSize = std::size_t{64} << 10U;

std::size_t takeFrom(const std::string& bytes, std::size_t& used, std::span<char> buffer) {
    const auto count = bytes.copy(buffer.data(), buffer.size(), used);
    used += count;
    return count;
}

std::string inHex(XXH128_hash_t digest) {
    return fmt::format("{:016x}{:016x}", digest.high64, digest.low64);
}

std::string whyUnreadable() {
    return "it cannot be read: " + std::generic_category().message(errno);
}

} // namespace

bool ByteStream::appendTo(std::string& bytes) {
    std::array<char, readSize> buffer;
    const auto count = read(buffer);
    bytes.append(buffer.data(), count);
    return count > 0;
}

void ByteStream::skipToEnd() {
    std::array<char, readSize> buffer;
    while (read(buffer) > 0) {
    }
}

void FileStream::Close::operator()(std::FILE* file) const {
    if (file != stdin) {
        std::fclose(file);
    }
}

FileStream::FileStream(const std::filesystem::path& path, Progress& progress)
    : file_(path == "-" ? stdin : std::fopen(path.string().c_str(), "rb")), progress_(&progress) {
    if (!file_) {
        throw Damage(Damage::Kind::corrupt, whyUnreadable());
    }
}

std::size_t FileStream::read(std::span<char> buffer) {
    const auto count = std::fread(buffer.data(), 1, buffer.size(), file_.get());
    progress_->advance(count);
    progress_->throwIfCancelled();
    if (count == 0 && std::ferror(file_.get()) != 0) {
        throw Damage(Damage::Kind::cut, whyUnreadable());
    }
    return count;
}

std::size_t PieceStream::read(std::span<char> buffer) {
    if (used_ == piece_.size() && nextPiece_) {
        piece_ = nextPiece_();
        used_ = 0;
    }
    return takeFrom(piece_, used_, buffer);
}

std::string_view PeekStream::peek(std::size_t size) {
    try {
        while (head_.size() < size && !ended_) {
            ended_ = !source_->appendTo(head_);
        }
    } catch (const Damage& damage) {
        damage_ = damage;
        ended_ = true;
    }
    return head_;
}

std::size_t PeekStream::read(std::span<char> buffer) {
    if (used_ < head_.size()) {
        return takeFrom(head_, used_, buffer);
    }
    if (damage_) {
        throw Damage(*damage_);
    }
    return ended_ ? 0 : source_->read(buffer);
}

std::string hashOf(std::string_view bytes) {
    return inHex(XXH3_128bits(bytes.data(), bytes.size()));
}

struct HashingStream::State {
    XXH3_state_t xxh3{};
};

HashingStream::HashingStream(ByteStream& source) : source_(&source), state_(std::make_unique<State>()) {
    XXH3_128bits_reset(&state_->xxh3);
}

HashingStream::~HashingStream() = default;

std::size_t HashingStream::read(std::span<char> buffer) {
    const auto count = source_->read(buffer);
    XXH3_128bits_update(&state_->xxh3, buffer.data(), count);
    size_ += count;
    return count;
}

std::string HashingStream::hash() const {
    return inHex(XXH3_128bits_digest(&state_->xxh3));
}

} // namespace faultline::ingest
