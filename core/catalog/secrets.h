#pragma once

#include "core/catalog/private_keys.h"
#include "core/catalog/secret_columns.h"
#include "core/catalog/secret_list.h"

namespace faultline::catalog {

/// Overwrites each byte of the secrets in one file with '*', so that lines, columns and quoting are kept.
class SecretBlanker {
public:
    /// Uses secretList(), and so throws if the site's secrets.toml has a mistake.
    SecretBlanker() : SecretBlanker(secretList()) {}
    /// The list must outlive it.
    explicit SecretBlanker(const SecretList& list) : list_(&list) {}

    /// Takes the file's text in order, in blocks of whole lines. The last may lack its line end.
    void blank(std::span<char> lines);
    /// How many secrets were blanked so far. A private key is one, however many lines it has.
    std::size_t count() const { return count_; }

private:
    struct Line;

    void blankLine(Line& line, std::size_t firstCue);
    void continueFromAbove(Line& line);
    void tryAsHeadings(Line& line, const SecretKind& kind);
    void tryKind(Line& line, std::size_t at, const SecretKind& kind);
    void blankMatch(Line& line, const SecretKind& kind, const LazyPattern& pattern, std::size_t at,
                    std::size_t until);
    void blankEncoded(Line& line, const SecretKind& kind);
    void blankValue(Line& line, const SecretKind& kind, std::string_view value);
    void blankKey(Line& line, std::span<const std::string_view> parts);

    const SecretList* list_;
    std::size_t count_ = 0;
    /// The delimiters of the file's first line; absent until that has been read.
    std::optional<std::string> delimiters_;
    std::optional<SecretColumns> table_;
    PrivateKeyLines key_;
    std::size_t uncountedKeys_ = 0;
    /// The kind whose secret is on the next line.
    const SecretKind* announced_ = nullptr;
};

/// Blanks the secrets of one whole text.
std::string withoutSecrets(std::string text);

} // namespace faultline::catalog
