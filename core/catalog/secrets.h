#pragma once

#include <memory>
#include <span>
#include <string>

namespace faultline::catalog {

/// Overwrites each byte of the secrets in one file with '*', so that lines, columns and quoting stay.
class SecretBlanker {
public:
    /// Takes the file's text in order, in blocks of whole lines. The last may lack its line end.
    void blank(std::span<char> lines);
    /// How many secrets were blanked so far.
    std::size_t count() const { return count_; }

private:
    std::size_t count_ = 0;
};

/// The same for one whole text.
std::string withoutSecrets(std::string text);

} // namespace faultline::catalog
