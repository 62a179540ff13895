#include "core/ingest/fabric/descriptions.h"

#include "core/base/text.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest::fabric {

AdapterName adapterNameIn(std::string_view description) {
    // Captures would make these ten times slower, and a dump has one description for each adapter.
    static const RE2 named(R"([\w.-]+(?: +(?:HCA-\d+|[a-z][\w.-]*\d\w*).*)?)");
    static const RE2 nobody(R"((?i)localhost.*|ubuntu|MT\d+|mellanox|nvidia|connectx.*|mlx\d.*|HCA-\d+)");
    description = trim(description);
    const auto host = description.substr(0, std::min(description.find(' '), description.find(".mlx")));
    if (!RE2::FullMatch(description, named) || RE2::FullMatch(host, nobody)) {
        return {};
    }
    return {host, trim(description.substr(std::min(host.size() + 1, description.size())))};
}

std::string switchNameIn(std::string_view description) {
    static const RE2 managed(R"((?:MF\d;)?([\w.-]+)(?::\w+/(?:U1|([\w/]+)))?)");
    std::string name;
    std::string board;
    RE2::FullMatch(description, managed, &name, &board);
    std::ranges::replace(board, '/', '-');
    return board.empty() ? name : name.append("-").append(board);
}

bool describesSwitch(std::string_view description) {
    static const RE2 words(
        R"((?i)^MF\d;|switch|quantum|infiniscale|leaf|spine|(?:^|[^a-z])(?:core|(?:ib)?sw)(?:$|[^a-z]))");
    return !describesAdapter(description) && RE2::PartialMatch(description, words);
}

bool describesAdapter(std::string_view description) {
    return !adapterNameIn(description).adapter.empty() ||
           containsAny(description, {"ConnectX", "Aggregation Node", " HCA-", " mlx"});
}

} // namespace faultline::ingest::fabric
