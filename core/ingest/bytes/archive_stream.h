#pragma once

#include "core/base/time.h"
#include "core/ingest/bytes/byte_stream.h"

#include <exception>
#include <optional>

struct archive;

namespace faultline::ingest {

/// The members of an archive, one after another: read() gives the current one's content.
class ArchiveStream : public ByteStream {
public:
    enum class Kind : std::uint8_t {
        tar,
        zip,
        /// xz or bzip2, as an archive of one member.
        compressed
    };

    /// tar or zip, by content.
    static std::optional<Kind> kindOf(PeekStream& source);

    ArchiveStream(ByteStream& source, Kind kind);

    struct Member {
        std::string path;
        /// Not a link, a device or a pipe.
        bool isFile = true;
        Time modified;
    };
    /// Skips folders. Absent after the last member.
    std::optional<Member> nextMember();
    std::size_t read(std::span<char> buffer) override;

private:
    [[noreturn]] void throwDamage();

    struct Free {
        void operator()(archive* reader) const;
    };
    ByteStream* source_;
    std::string input_;
    bool inputEnded_ = false;
    /// Exceptions cannot pass through libarchive, so one from `source_` is stored here and rethrown.
    std::exception_ptr sourceFailure_;
    std::unique_ptr<archive, Free> reader_;
};

} // namespace faultline::ingest
