#pragma once

#include "app/pull/address.h"
#include "app/pull/wanted.h"

namespace faultline::pull {

/// Of the environment. Empty if it is not set.
std::string valueOfVariable(std::string_view name);

/// What is sent to prove who asks. It lives only as long as a pull.
class Login {
public:
    /// Reads the token from the file or the environment.
    Login(const Connection& connection, const Address& address);

    /// Empty if the secret is a bearer token.
    const std::string& user() const { return user_; }
    const std::string& secret() const { return secret_; }
    /// What to tell the user when the server refuses it.
    const std::string& advice() const { return advice_; }
    /// A server may repeat in its error what it was sent.
    std::string withoutSecrets(std::string text) const;

private:
    std::string user_;
    std::string secret_;
    std::string advice_;
    std::vector<std::string> secrets_;
};

} // namespace faultline::pull
