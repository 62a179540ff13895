#pragma once

#include "core/base/error.h"
#include "core/base/progress.h"

#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

namespace faultline::ingest {

/// The input ends early or is corrupt. The message gives the cause, without a path.
class Damage : public Error {
public:
    enum class Kind : std::uint8_t {
        /// The bytes before the damage are good.
        cut,
        /// The bytes before the damage may be wrong.
        corrupt
    };
    Damage(Kind damageKind, const std::string& cause) : Error(cause), kind(damageKind) {}

    Kind kind;
};

/// Bytes that are read once, from start to end.
class ByteStream {
public:
    ByteStream() = default;
    ByteStream(const ByteStream&) = delete;
    ByteStream& operator=(const ByteStream&) = delete;
    virtual ~ByteStream() = default;

    /// Returns 0 only at the end. Throws Damage only after all the good bytes have been returned.
    virtual std::size_t read(std::span<char> buffer) = 0;

    /// Appends what one read gives. False at the end.
    bool appendTo(std::string& bytes);
    void skipToEnd();
};

class FileStream : public ByteStream {
public:
    /// "-" is standard input.
    FileStream(const std::filesystem::path& path, Progress& progress);
    std::size_t read(std::span<char> buffer) override;

private:
    struct Close {
        void operator()(std::FILE* file) const;
    };
    std::unique_ptr<std::FILE, Close> file_;
    Progress* progress_;
};

/// Bytes that come in pieces, until `nextPiece` gives an empty one.
class PieceStream : public ByteStream {
public:
    explicit PieceStream(std::function<std::string()> nextPiece) : nextPiece_(std::move(nextPiece)) {}
    explicit PieceStream(std::string whole) : piece_(std::move(whole)) {}
    std::size_t read(std::span<char> buffer) override;

private:
    std::function<std::string()> nextPiece_;
    std::string piece_;
    std::size_t used_ = 0;
};

/// Lets the start of a stream be inspected without consuming it.
class PeekStream : public ByteStream {
public:
    explicit PeekStream(ByteStream& source) : source_(&source) {}

    /// At least `size` bytes, unless the stream is shorter. Only before the first read.
    std::string_view peek(std::size_t size);
    /// The damage that peeking ran into, which read() throws when it gets there.
    const std::optional<Damage>& damage() const { return damage_; }
    std::size_t read(std::span<char> buffer) override;

private:
    ByteStream* source_;
    std::string head_;
    std::size_t used_ = 0;
    bool ended_ = false;
    std::optional<Damage> damage_;
};

/// The XXH3-128 hash, in hex.
std::string hashOf(std::string_view bytes);

/// Counts and hashes what passes through.
class HashingStream : public ByteStream {
public:
    explicit HashingStream(ByteStream& source);
    ~HashingStream() override;

    std::size_t read(std::span<char> buffer) override;
    std::string hash() const;
    std::uint64_t size() const { return size_; }

private:
    struct State;
    ByteStream* source_;
    std::unique_ptr<State> state_;
    std::uint64_t size_ = 0;
};

} // namespace faultline::ingest
