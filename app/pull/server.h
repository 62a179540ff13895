#pragma once

#include "app/pull/login.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/progress.h"

#include <memory>

namespace faultline::pull {

/// The server understood that it was asked something, and said no. It may still answer another query.
class Refusal : public Error {
public:
    using Error::Error;
};

/// The answer would pass one of the server's limits. It may be had in parts.
class TooMuch : public Refusal {
public:
    using Refusal::Refusal;
};

/// Patterns for what an engine says in its errors, where the HTTP status does not tell.
struct Wording {
    /// The answer would pass a limit.
    const char* tooMuch;
    /// It will say the same however often it is asked.
    const char* lasting;
    /// It is busy now.
    const char* busy = "$^.";
    /// It does not know the user, or the password is wrong.
    const char* wrongLogin = "$^.";
};

class Transfer;

struct Query {
    std::string path;
    std::vector<std::pair<std::string, std::string>> parameters = {};
};

/// One server, over HTTP. Every error starts with its address, and holds no secret.
class Server {
public:
    /// It calls nobody yet.
    Server(const Connection& connection, Wording wording, const Progress& progress);
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    ~Server();

    /// With the tenant, if there is one.
    const std::string& name() const { return name_; }

    /// Runs `attempt` again, after growing pauses, while the server is busy or breaks off.
    void retry(const std::function<void()>& attempt) const;
    /// These three are for an attempt. `take` gets the answer piece by piece.
    void send(const Query& query, const Sink& take);
    /// Throws for an error that the server has put inside its answer.
    [[noreturn]] void failWith(std::string_view message) const;
    [[noreturn]] void failAsBroken(std::string_view cause) const;

    /// A warning of the server's, made fit to show and to store.
    std::string quote(std::string_view message) const;

private:
    [[noreturn]] void failWith(long status, std::string_view body, std::chrono::seconds retryAfter) const;

    Connection connection_;
    Address address_;
    Login login_;
    std::string name_;
    Wording wording_;
    const Progress* progress_;
    std::unique_ptr<Transfer> transfer_;
};

} // namespace faultline::pull
