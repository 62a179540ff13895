#pragma once

#include "core/catalog/secrets.h"
#include "core/ingest/bytes/text_stream.h"

namespace faultline::ingest {

/// A file's bytes as text with its secrets blanked. All code that parses or stores a file reads through this.
class FileText {
public:
    explicit FileText(ByteStream& content);

    PeekStream& text() { return text_; }
    bool isBinary() const { return decoded_.isBinary(); }
    /// Hashes the rest of a file that will not be parsed.
    void skipToEnd();

    // The size and the hashes are valid once the file has been read to its end.
    std::uint64_t bytes() const { return raw_.size(); }
    std::string rawHash() const { return raw_.hash(); }
    std::string textHash() const { return hashed_.hash(); }
    std::size_t blankedSecrets() const { return blanked_.count(); }

private:
    class BlankingStream : public ByteStream {
    public:
        explicit BlankingStream(ByteStream& source) : source_(&source) {}

        std::size_t read(std::span<char> buffer) override;
        std::size_t count() const { return blanker_.count(); }
        const std::optional<Damage>& damage() const { return damage_; }

    private:
        /// The fast path, with no copy: blanks and returns the whole lines of one read, if it has any.
        std::size_t blankInPlace(std::span<char> buffer);
        void readToLineEnd();

        ByteStream* source_;
        catalog::SecretBlanker blanker_;
        std::string buffer_;
        /// How many bytes of `buffer_` are blanked. The rest is an incomplete line.
        std::size_t blanked_ = 0;
        std::size_t given_ = 0;
        bool ended_ = false;
        std::optional<Damage> damage_;
    };

    HashingStream raw_;
    TextStream decoded_;
    BlankingStream blanked_;
    HashingStream hashed_;
    PeekStream text_;
};

} // namespace faultline::ingest
