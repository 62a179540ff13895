#pragma once

#include "app/pull/feed.h"

#include <simdjson.h>

namespace faultline::pull {

/// The form of answer that Prometheus and Loki share: {"status":"success","data":...,"warnings":[...]}.
class JsonApi {
public:
    explicit JsonApi(std::shared_ptr<Server> server) : server_(std::move(server)) {}

    const Server& server() const { return *server_; }

    /// `read` gets the answer's data. Returns the server's warnings that some data may be missing.
    std::vector<std::string> ask(const Query& query, const std::function<void(simdjson::dom::element)>& read);
    /// For an answer whose data is a list of texts.
    std::vector<std::string> askForNames(const Query& query);
    /// For an answer with numbers: their sum at each of its times.
    std::map<Time, double> askForSums(const Query& query);

private:
    std::shared_ptr<Server> server_;
    simdjson::dom::parser parser_;
    std::string body_;
};

Labels labelsOf(simdjson::dom::object fields);

} // namespace faultline::pull
