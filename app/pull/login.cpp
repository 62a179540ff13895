#include "app/pull/login.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"

#include <re2/re2.h>

#include <cstdlib>

namespace faultline::pull {

std::string valueOfVariable(std::string_view name) {
    const char* value = std::getenv(std::string(name).c_str()); // NOLINT(concurrency-mt-unsafe): none is set
    return value != nullptr ? value : "";
}

Login::Login(const Connection& connection, const Address& address)
    : user_(connection.user.empty() ? address.user : connection.user), secrets_(address.secrets()) {
    std::string place;
    if (!connection.tokenFile.empty()) {
        place = connection.tokenFile;
        secret_ = replaceAll(readFile(connection.tokenFile), "\xEF\xBB\xBF", "");
    } else if (!connection.tokenVariable.empty()) {
        // A name that is not set is not repeated: it may be the token itself, typed in the wrong place.
        secret_ = valueOfVariable(connection.tokenVariable);
        place = secret_.empty() ? "the environment variable that was named" : "$" + connection.tokenVariable;
    } else if (!address.password.empty()) {
        place = "the URL";
        secret_ = address.password;
    } else if (const auto usual = valueOfVariable(usualTokenVariable); usual.empty()) {
        advice_ = fmt::format("No token was sent: put one in ${}, or name its file", usualTokenVariable);
    } else if (!address.isEncrypted() && !address.isLoopback) {
        advice_ =
            fmt::format("${} was not sent, since http:// would show it to the network. Use https://, or "
                        "name the variable to send it all the same",
                        usualTokenVariable);
    } else {
        place = fmt::format("${}", usualTokenVariable);
        secret_ = usual;
    }
    secret_ = trim(secret_);
    if (!place.empty()) {
        if (secret_.empty() || printable(secret_) != secret_ || contains(secret_, "\n")) {
            fail("{} must hold a token, on one line", place);
        }
        advice_ = "Check the token in " + place;
        secrets_.push_back(secret_);
        secrets_.push_back(percentEncoded(secret_));
    }
    // ClickHouse knows only users and their passwords.
    if (connection.engine == Engine::clickhouse && user_.empty() && !secret_.empty()) {
        user_ = "default";
    }
}

std::string Login::withoutSecrets(std::string text) const {
    static const RE2 header(R"(\b(Basic|Bearer) [\w+/=.~-]{8,})");
    for (const auto& secret : secrets_) {
        text = replaceAll(text, secret, "***");
    }
    RE2::GlobalReplace(&text, header, "\\1 ***");
    return text;
}

} // namespace faultline::pull
