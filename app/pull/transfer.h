#pragma once

#include "app/pull/login.h"
#include "core/base/files.h"
#include "core/base/progress.h"

#include <curl/curl.h>

#include <array>
#include <memory>

namespace faultline::pull {

/// libcurl's handle for one server. It keeps its connection open, and follows no redirect.
class Transfer {
public:
    struct Reply {
        CURLcode code = CURLE_OK;
        /// Why the transfer failed, in libcurl's words.
        std::string failure;
        long status = 0;
        /// The start of the body, unless the status is one of success.
        std::string errorBody;
        /// Where a redirect leads, as a whole URL.
        std::string location;
        std::chrono::seconds retryAfter{};
    };

    Transfer(const Connection& connection, const Address& address, const Login& login,
             const Progress& progress);
    Transfer(const Transfer&) = delete;
    Transfer& operator=(const Transfer&) = delete;
    ~Transfer() = default;

    /// A GET, or a POST if there is a body. `take` gets the body of a success, and may throw.
    Reply perform(const std::string& url, const std::string& body, const Sink& take);

private:
    void set(CURLoption option, auto value);
    void addHeader(const std::string& header);
    static std::size_t receive(char* bytes, std::size_t size, std::size_t count, void* self);

    std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers_{nullptr, curl_slist_free_all};
    std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle_{curl_easy_init(), curl_easy_cleanup};
    const Progress* progress_;
    std::array<char, CURL_ERROR_SIZE> failure_{};

    /// Of the request under way.
    const Sink* take_ = nullptr;
    Reply reply_;
    std::exception_ptr thrown_;
};

} // namespace faultline::pull
