#include "app/pull/transfer.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/version.h"

#include <utility>

namespace faultline::pull {

void Transfer::set(CURLoption option, auto value) {
    if (const auto code = curl_easy_setopt(handle_.get(), option, value); code != CURLE_OK) {
        fail("libcurl refuses a setting: {}", curl_easy_strerror(code));
    }
}

Transfer::Transfer(const Connection& connection, const Address& address, const Login& login,
                   const Progress& progress)
    : progress_(&progress) {
    // A server that sends less than this is as good as silent.
    constexpr long leastBytesPerSecond = 30;
    set(CURLOPT_ERRORBUFFER, failure_.data());
    set(CURLOPT_USERAGENT, fmt::format("faultline/{}", version()).c_str());
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_ACCEPT_ENCODING, address.isLoopback ? nullptr : "gzip");
    set(CURLOPT_CONNECTTIMEOUT, std::min<long>(connection.timeout.count(), 20));
    set(CURLOPT_LOW_SPEED_LIMIT, leastBytesPerSecond);
    set(CURLOPT_LOW_SPEED_TIME, static_cast<long>(connection.timeout.count()));
    set(CURLOPT_WRITEFUNCTION, &Transfer::receive);
    set(CURLOPT_WRITEDATA, this);
    set(CURLOPT_NOPROGRESS, 0L);
    set(CURLOPT_XFERINFODATA, this);
    set(
        CURLOPT_XFERINFOFUNCTION, +[](void* self, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
            return static_cast<Transfer*>(self)->progress_->cancelled() ? 1 : 0;
        });
    if (address.isLoopback) {
        set(CURLOPT_NOPROXY, "*");
    }
    if (const auto trusted = connection.caFile.empty() ? valueOfVariable("SSL_CERT_FILE") : connection.caFile;
        !trusted.empty()) {
        set(CURLOPT_CAINFO, trusted.c_str());
        set(CURLOPT_CAPATH, static_cast<const char*>(nullptr));
    }
    if (!login.user().empty()) {
        set(CURLOPT_USERNAME, login.user().c_str());
        set(CURLOPT_PASSWORD, login.secret().c_str());
    } else if (!login.secret().empty()) {
        addHeader("Authorization: Bearer " + login.secret());
    }
    if (!connection.tenant.empty()) {
        addHeader("X-Scope-OrgID: " + printable(connection.tenant));
    }
    addHeader("Expect:");
    set(CURLOPT_HTTPHEADER, headers_.get());
}

void Transfer::addHeader(const std::string& header) {
    headers_.reset(curl_slist_append(headers_.release(), header.c_str()));
}

std::size_t Transfer::receive(char* bytes, std::size_t size, std::size_t count, void* self) {
    constexpr std::size_t longestError = 16384;
    auto& transfer = *static_cast<Transfer*>(self);
    auto& reply = transfer.reply_;
    const std::string_view piece(bytes, size * count);
    curl_easy_getinfo(transfer.handle_.get(), CURLINFO_RESPONSE_CODE, &reply.status);
    try {
        if (reply.status / 100 == 2) {
            (*transfer.take_)(piece);
        } else {
            reply.errorBody.append(piece.substr(0, longestError - reply.errorBody.size()));
        }
    } catch (...) {
        // An exception must not pass through libcurl.
        transfer.thrown_ = std::current_exception();
        return 0;
    }
    return piece.size();
}

Transfer::Reply Transfer::perform(const std::string& url, const std::string& body, const Sink& take) {
    progress_->throwIfCancelled();
    take_ = &take;
    reply_ = {};
    failure_.fill(0);
    set(CURLOPT_URL, url.c_str());
    if (body.empty()) {
        set(CURLOPT_HTTPGET, 1L);
    } else {
        set(CURLOPT_POSTFIELDSIZE, static_cast<long>(body.size()));
        set(CURLOPT_POSTFIELDS, body.c_str());
    }
    reply_.code = curl_easy_perform(handle_.get());
    if (thrown_) {
        std::rethrow_exception(std::exchange(thrown_, nullptr));
    }
    if (reply_.code == CURLE_ABORTED_BY_CALLBACK) {
        throw Cancelled();
    }
    char* location = nullptr;
    curl_off_t retryAfter = 0;
    curl_easy_getinfo(handle_.get(), CURLINFO_RESPONSE_CODE, &reply_.status);
    curl_easy_getinfo(handle_.get(), CURLINFO_REDIRECT_URL, &location);
    curl_easy_getinfo(handle_.get(), CURLINFO_RETRY_AFTER, &retryAfter);
    reply_.failure = failure_[0] != 0 ? failure_.data() : curl_easy_strerror(reply_.code);
    reply_.location = location != nullptr ? location : "";
    reply_.retryAfter = std::chrono::seconds(retryAfter);
    return reply_;
}

} // namespace faultline::pull
