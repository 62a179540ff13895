#include "app/pull/server.h"

#include "app/pull/transfer.h"
#include "core/base/json.h"
#include "core/base/ranges.h"
#include "core/base/text.h"

#include <re2/re2.h>

#include <thread>

namespace faultline::pull {
namespace {

using namespace std::chrono_literals;

/// A failure that the same request may not meet again.
class Setback : public Error {
public:
    explicit Setback(const std::string& message, std::chrono::seconds wait = {})
        : Error(message), retryAfter(wait) {}

    std::chrono::seconds retryAfter;
};

/// Without the JSON or the HTML around it.
std::string messageIn(std::string_view body) {
    static const RE2 field(R"re("(?:error|message|exception)"\s*:\s*("(?:[^"\\]|\\.)*"))re");
    static const RE2 title(R"((?is)<title>(.*?)</title>)");
    std::string found;
    if (trim(body).starts_with('{') && RE2::PartialMatch(body, field, &found)) {
        try {
            return parseJson(found).text();
        } catch (const Error&) {
            return found;
        }
    }
    return RE2::PartialMatch(body, title, &found) ? found : std::string(body);
}

std::string formOf(const Query& query) {
    return join(mapped(query.parameters,
                       [](const auto& each) {
                           return percentEncoded(each.first) + "=" + percentEncoded(each.second);
                       }),
                "&");
}

[[noreturn]] void failInTransfer(const std::string& server, const Transfer::Reply& reply,
                                 std::chrono::seconds timeout) {
    switch (reply.code) {
    case CURLE_OPERATION_TIMEDOUT:
        fail("{}: timed out: the server was silent for too long ({} s). Ask for less, or raise the timeout",
             server, timeout.count());
    case CURLE_PEER_FAILED_VERIFICATION:
        fail(
            "{}: its TLS certificate cannot be trusted ({}). If your site has a certificate authority of its "
            "own, name its file",
            server, reply.failure);
    case CURLE_COULDNT_CONNECT:
        throw Setback(fmt::format("{}: cannot connect: the server is down, or the address is wrong ({})",
                                  server, reply.failure));
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_RECV_ERROR:
    case CURLE_SEND_ERROR:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
        throw Setback(fmt::format("{}: the connection broke off ({})", server, reply.failure));
    default: fail("{}: {}", server, reply.failure);
    }
}

} // namespace

Server::Server(const Connection& connection, Wording wording, const Progress& progress)
    : connection_(connection), address_(addressOf(connection.url)), login_(connection, address_),
      name_(address_.shown() + (connection.tenant.empty() ? "" : " tenant " + printable(connection.tenant))),
      wording_(wording), progress_(&progress),
      transfer_(std::make_unique<Transfer>(connection, address_, login_, progress)) {}

Server::~Server() = default;

void Server::retry(const std::function<void()>& attempt) const {
    constexpr int mostTries = 5;
    constexpr auto longestPause = 2min;
    std::chrono::milliseconds pause = 500ms;
    for (int tries = 1;; ++tries, pause *= 2) {
        try {
            attempt();
            return;
        } catch (const Setback& setback) {
            if (setback.retryAfter > longestPause) {
                fail("{}. It asks to wait {}", setback.what(), displayDuration(setback.retryAfter));
            }
            if (tries == mostTries) {
                fail("{}. Tried {} times", setback.what(), tries);
            }
            const auto end = std::chrono::steady_clock::now() +
                             std::max<std::chrono::milliseconds>(pause, setback.retryAfter);
            for (; std::chrono::steady_clock::now() < end; std::this_thread::sleep_for(50ms)) {
                progress_->throwIfCancelled();
            }
        }
    }
}

void Server::send(const Query& query, const Sink& take) {
    // Proxies refuse long URLs, and some read-only ones refuse POST.
    constexpr std::size_t longestInUrl = 3500;
    constexpr int mostRedirects = 5;
    auto form = formOf(query);
    std::string body;
    if (form.size() > longestInUrl) {
        // ClickHouse takes the query itself as the body.
        body = connection_.engine == Engine::clickhouse ? query.parameters.at(0).second : form;
        form.clear();
    }
    auto parameters = std::vector{address_.parameters, form};
    std::erase(parameters, "");
    auto url = address_.origin + address_.path + query.path + (parameters.empty() ? "" : "?") +
               join(parameters, "&");
    for (int redirects = 0;; ++redirects) {
        auto reply = transfer_->perform(url, body, take);
        if (reply.code != CURLE_OK && reply.status < 300) {
            reply.failure = quote(reply.failure);
            failInTransfer(name_, reply, connection_.timeout);
        }
        if (reply.status / 100 == 2) {
            return;
        }
        if (reply.location.empty() || redirects == mostRedirects) {
            failWith(reply.status, reply.errorBody, reply.retryAfter);
        }
        if (const auto origin = addressOf(reply.location).origin; origin != address_.origin) {
            fail("{}: it redirects to another server, {}, which is not followed. If that is the right one, "
                 "give "
                 "its address. If it is a login page, give a token",
                 name_, quote(origin));
        }
        url = reply.location;
    }
}

std::string Server::quote(std::string_view message) const {
    const auto whole = login_.withoutSecrets(toUtf8(message));
    return printable(shortened(join(mapped<std::string>(words(whole), std::identity()), " "), 400));
}

void Server::failWith(std::string_view message) const {
    constexpr long success = 200;
    failWith(success, message, {});
}

void Server::failAsBroken(std::string_view cause) const {
    throw Setback(fmt::format("{}: the answer broke off: {}", name_, quote(cause)));
}

void Server::failWith(long status, std::string_view body, std::chrono::seconds retryAfter) const {
    const auto message = messageIn(body);
    const auto says = [&](const char* pattern) { return RE2::PartialMatch(message, pattern); };
    const auto detail = fmt::format("HTTP {}{}{}", status, trim(message).empty() ? "" : ": ", quote(message));
    if (status == 401 || status == 403 || says(wording_.wrongLogin)) {
        fail("{}: access is refused ({}). {}", name_, detail,
             says("no org id") ? "Name the tenant" : login_.advice());
    }
    if (status == 429 || says(wording_.busy)) {
        throw Setback(fmt::format("{}: the server limits the rate of queries ({})", name_, detail),
                      retryAfter);
    }
    if (status == 413 || status == 504 || says(wording_.tooMuch)) {
        throw TooMuch(fmt::format("{}: the query passes a limit of the server ({})", name_, detail));
    }
    if (status >= 500 && !says(wording_.lasting)) {
        throw Setback(fmt::format("{}: the server failed ({})", name_, detail), retryAfter);
    }
    if (status == 404 && !says(wording_.lasting)) {
        throw Refusal(fmt::format("{}: no API of {} is there ({}). Check the address, and any path in it",
                                  name_, termOf(connection_.engine).label, detail));
    }
    throw Refusal(fmt::format("{}: the query is refused ({})", name_, detail));
}

} // namespace faultline::pull
