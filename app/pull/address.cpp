#include "app/pull/address.h"

#include "core/base/error.h"
#include "core/base/ranges.h"
#include "core/base/text.h"

#include <curl/curl.h>
#include <re2/re2.h>

#include <memory>

namespace faultline::pull {
namespace {

using CurlText = std::unique_ptr<char, decltype(&curl_free)>;

std::string partOfUrl(CURLU* url, CURLUPart part, unsigned flags = 0) {
    char* text = nullptr;
    curl_url_get(url, part, &text, flags);
    const CurlText owned(text, curl_free);
    return owned ? owned.get() : "";
}

bool selectsData(std::string_view parameter) {
    return parameter.starts_with("database=") || parameter.starts_with("extra_label=") ||
           parameter.starts_with("extra_filters") || parameter.starts_with("namespace=");
}

} // namespace

std::string Address::shown() const {
    const auto kept = mapped<std::string>(filtered(split(parameters, '&'), selectsData), std::identity());
    return origin + path + (kept.empty() ? "" : "?" + join(kept, "&"));
}

std::vector<std::string> Address::secrets() const {
    static const RE2 secret(R"((?i)[^=]*(?:pass|token|key|secret|auth|sig)[^=]*=(.+))");
    return mappedIfPresent(split(parameters, '&'), [](std::string_view parameter) {
        std::string value;
        return RE2::FullMatch(parameter, secret, &value) ? std::optional(value) : std::nullopt;
    });
}

Address addressOf(const std::string& url) {
    static const RE2 ofApi(R"((?:(?:/loki)?/api/v1(?:/(?:query|query_range|push))?|/graph|/play)?/*$)");
    static const RE2 loopback(R"((?i)localhost|127\.\d+\.\d+\.\d+|\[::1\])");
    const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parts(curl_url(), curl_url_cleanup);
    const auto code = curl_url_set(parts.get(), CURLUPART_URL, std::string(trim(url)).c_str(), 0);
    const auto scheme = partOfUrl(parts.get(), CURLUPART_SCHEME);
    if (code != CURLUE_OK || (scheme != "http" && scheme != "https")) {
        // The URL is not repeated, since it may hold a password.
        fail("the server's address is not an http:// or https:// URL{}. Write it like "
             "https://metrics.example.org:9090",
             code == CURLUE_OK ? "" : fmt::format(" ({})", curl_url_strerror(code)));
    }
    const auto host = lower(partOfUrl(parts.get(), CURLUPART_HOST));
    const auto port = partOfUrl(parts.get(), CURLUPART_PORT, CURLU_NO_DEFAULT_PORT);
    Address address{.origin = fmt::format("{}://{}{}{}", scheme, host, port.empty() ? "" : ":", port),
                    .path = partOfUrl(parts.get(), CURLUPART_PATH),
                    .parameters = partOfUrl(parts.get(), CURLUPART_QUERY),
                    .user = partOfUrl(parts.get(), CURLUPART_USER, CURLU_URLDECODE),
                    .password = partOfUrl(parts.get(), CURLUPART_PASSWORD, CURLU_URLDECODE),
                    .isLoopback = RE2::FullMatch(host, loopback)};
    RE2::Replace(&address.path, ofApi, "");
    return address;
}

std::string percentEncoded(std::string_view text) {
    const CurlText encoded(
        curl_easy_escape(nullptr, std::string(text).c_str(), static_cast<int>(text.size())), curl_free);
    return encoded.get();
}

} // namespace faultline::pull
