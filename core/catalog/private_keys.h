#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace faultline::catalog {

/// Finds the base64 of private keys in PEM form, on one line or on many. Each line may have a prefix, and
/// other lines may come between, such as those of another rank that prints the same key.
class PrivateKeyLines {
public:
    /// Starts a key at a BEGIN marker, a view into `line`. Returns the key's parts on the rest of that line.
    std::vector<std::string_view> begin(std::string_view line, std::string_view marker);
    /// Whether the next line may hold more of a key.
    bool isOpen() const { return open_ > 0; }
    std::vector<std::string_view> partsOf(std::string_view line);

private:
    bool standsLikeMarker(std::string_view line, std::size_t from, std::size_t until) const;

    std::size_t open_ = 0;
    /// Lines since the last full line of base64. A key whose END marker was lost ends after too many.
    std::size_t linesSinceFull_ = 0;
    /// The marker's column, and the bytes just before it.
    std::size_t column_ = 0;
    std::string lead_;
};

} // namespace faultline::catalog
