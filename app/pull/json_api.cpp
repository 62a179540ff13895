#include "app/pull/json_api.h"

#include "core/base/number.h"
#include "core/base/text.h"

namespace faultline::pull {
namespace {

std::vector<std::string> shortfallsIn(simdjson::dom::element answer, const Server& server) {
    std::vector<std::string> shortfalls;
    if (simdjson::dom::array warnings; answer["warnings"].get(warnings) == simdjson::SUCCESS) {
        for (const std::string_view warning : warnings) {
            // PromQL's own warnings are about the query, and do not mean that data is missing.
            if (!warning.starts_with("PromQL ")) {
                shortfalls.push_back("the server warns: " + server.quote(warning));
            }
        }
    }
    if (bool isPartial = false; answer["isPartial"].get(isPartial) == simdjson::SUCCESS && isPartial) {
        shortfalls.emplace_back("some of the server's storage nodes did not answer");
    }
    return shortfalls;
}

} // namespace

std::vector<std::string> JsonApi::ask(const Query& query,
                                      const std::function<void(simdjson::dom::element)>& read) {
    constexpr std::size_t largest = std::size_t{64} << 20U;
    simdjson::dom::element answer;
    server_->retry([&] {
        body_.clear();
        server_->send(query, [&](std::string_view piece) {
            if (body_.append(piece).size() > largest) {
                throw TooMuch(
                    fmt::format("{}: one answer is over {}", server_->name(), formatBytes(largest)));
            }
        });
        if (!trim(body_).empty() && !trim(body_).starts_with('{')) {
            fail("{}: the answer is not the API's JSON. Check the address. It starts: {}", server_->name(),
                 shortened(server_->quote(body_.substr(0, 4096)), 80));
        }
        auto error = parser_.parse(body_).get(answer);
        // A log line need not be UTF-8.
        error = error == simdjson::UTF8_ERROR ? parser_.parse(toUtf8(body_)).get(answer) : error;
        if (error != simdjson::SUCCESS) {
            server_->failAsBroken("its JSON is cut short");
        }
        if (std::string_view status;
            answer["status"].get(status) != simdjson::SUCCESS || status != "success") {
            server_->failWith(body_);
        }
    });
    try {
        // Loki leaves out a list that is empty.
        if (simdjson::dom::element data; answer["data"].get(data) == simdjson::SUCCESS && !data.is_null()) {
            read(data);
        }
        return shortfallsIn(answer, *server_);
    } catch (const simdjson::simdjson_error& error) {
        throw Refusal(fmt::format("{}: the answer of {} has an unknown form ({})", server_->name(),
                                  query.path, error.what()));
    }
}

std::vector<std::string> JsonApi::askForNames(const Query& query) {
    std::vector<std::string> names;
    ask(query, [&](simdjson::dom::array data) {
        for (const std::string_view name : data) {
            names.emplace_back(name);
        }
    });
    return names;
}

std::map<Time, double> JsonApi::askForSums(const Query& query) {
    std::map<Time, double> sums;
    const auto add = [&](simdjson::dom::array point) {
        sums[Time(durationOfSeconds(double(point.at(0))))] +=
            parseNumber(std::string_view(point.at(1))).value_or(0);
    };
    ask(query, [&](simdjson::dom::element data) {
        for (const auto series : data["result"]) {
            if (simdjson::dom::array one; series["value"].get(one) == simdjson::SUCCESS) {
                add(one);
                continue;
            }
            for (const simdjson::dom::array point : series["values"]) {
                add(point);
            }
        }
    });
    return sums;
}

Labels labelsOf(simdjson::dom::object fields) {
    Labels labels;
    for (const auto [name, value] : fields) {
        labels.emplace(name, std::string_view(value));
    }
    return labels;
}

} // namespace faultline::pull
