#include "core/ingest/kubernetes/objects.h"

#include "core/base/number.h"

namespace faultline::ingest::kubernetes {
namespace {

std::size_t positionOf(std::string_view text, std::initializer_list<std::string_view> strings) {
    std::size_t at = 0;
    for (const auto string : strings) {
        at = text.find(fmt::format("\"{}\"", string), at);
    }
    return at == std::string_view::npos ? 0 : at;
}

} // namespace

LineNumber Object::lineOf(std::initializer_list<std::string_view> strings) const {
    return line + countLineEnds(text.substr(0, positionOf(text, strings)));
}

LineNumber Object::lineOfRecordWith(std::initializer_list<std::string_view> strings) const {
    return line + countLineEnds(text.substr(0, text.rfind('{', positionOf(text, strings))));
}

std::optional<Time> timeIn(const Value& value) {
    const auto time = parseTime(value.text());
    return time > Time() ? time : std::nullopt;
}

const Value& conditionOf(const Object& object, std::string_view type) {
    static const Value none;
    const auto& all = object["status"]["conditions"].items();
    const auto found = std::ranges::find(all, type, [](const Value& each) { return each["type"].text(); });
    return found == all.end() ? none : *found;
}

std::optional<double> amountIn(const Value& quantity) {
    auto text = quantity.text();
    if (text.ends_with('m') || text.ends_with('k')) {
        text.replace(text.size() - 1, 1, text.back() == 'm' ? "e-3" : "e3");
    }
    constexpr double most = 1e9;
    const auto amount = parseNumber(text);
    return amount >= 0 && amount < most ? amount : std::nullopt;
}

void NodeChanges::finish(Records& records) {
    std::ranges::stable_sort(changes_, {}, &Downtime::start);
    // By node, and by whether it is out because of a cordon or a taint.
    std::map<std::pair<NodeId, bool>, std::size_t> open;
    for (auto& change : changes_) {
        const std::pair key(change.node, change.kind == Downtime::Kind::drain);
        const auto earlier = open.find(key);
        if (earlier == open.end()) {
            if (!change.isReturn && !change.end) {
                open[key] = records.downtimes.size();
            }
            records.downtimes.push_back(std::move(change));
        } else if (auto& out = records.downtimes[earlier->second]; change.isReturn) {
            out.end = change.start;
            open.erase(earlier);
        } else if (!change.end && change.cause.size() > out.cause.size()) {
            // A node's condition says more than the event that announced it.
            out = {out.node, out.start, {}, change.kind, out.origin, change.cause, {}, change.evidence};
        }
    }
}

} // namespace faultline::ingest::kubernetes
