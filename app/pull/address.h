#pragma once

#include <string>
#include <vector>

namespace faultline::pull {

/// A server's URL, taken apart.
struct Address {
    /// "https://metrics.example.org:9090"
    std::string origin;
    /// What stands before the API's own paths, such as "/prometheus". It has no slash at its end.
    std::string path;
    /// As they were written, without the question mark. They go with every request.
    std::string parameters;
    std::string user;
    std::string password;
    bool isLoopback = false;

    bool isEncrypted() const { return origin.starts_with("https:"); }
    /// What may be shown and stored: no login, and only the parameters that select data.
    std::string shown() const;
    /// The values of the other parameters.
    std::vector<std::string> secrets() const;
};

/// Throws unless it is an http or https URL. An ending that belongs to an API, such as /api/v1/query, is
/// dropped.
Address addressOf(const std::string& url);

std::string percentEncoded(std::string_view text);

} // namespace faultline::pull
