#include "core/cluster/provenance.h"

#include "core/base/ranges.h"

namespace faultline {
namespace {

template <typename Integer>
std::optional<Integer> wholeNumberIn(const Value& value) {
    const auto* number = value.as<std::int64_t>();
    return number != nullptr ? std::optional(static_cast<Integer>(*number)) : std::nullopt;
}

Value microsOrNull(std::optional<Time> time) {
    return time ? Value(microsOf(*time)) : Value();
}

std::optional<Time> timeOfMicros(const Value& value) {
    const auto micros = wholeNumberIn<std::int64_t>(value);
    return micros ? std::optional(timeFromMicros(*micros)) : std::nullopt;
}

} // namespace

Value toValue(const Provenance& provenance) {
    auto copies = mapped<Value>(provenance.earlierCopies, [&](const auto& copy) {
        return Value::Record{{"path", copy.path},
                             {"identity", copy.identity},
                             {"hash", copy.hash},
                             {"bytes", copy.bytes},
                             {"lines", copy.lines},
                             {"date", microsOrNull(copy.date)},
                             {"modified", microsOrNull(copy.modified)},
                             {"imported", microsOf(copy.imported)}};
    });
    Value::List lines;
    for (const auto& [first, last, imported] : provenance.earlierLines) {
        lines.emplace_back(Value::List{first, last, microsOf(imported)});
    }
    Value::Record fields{{"identity", textOrNull(provenance.identity)},
                         {"former_path", textOrNull(provenance.formerPath)},
                         {"location", textOrNull(provenance.location)},
                         {"outer_length", provenance.outerLength},
                         {"path_host", provenance.pathHost},
                         {"collected", provenance.collected},
                         {"cut", textOrNull(provenance.cut)},
                         {"year", provenance.year},
                         {"opening", textOrNull(provenance.opening)},
                         {"earlier_copies", copies.empty() ? Value() : Value(std::move(copies))},
                         {"earlier_lines", lines.empty() ? Value() : Value(std::move(lines))},
                         {"pulled", provenance.pulled ? toValue(*provenance.pulled) : Value()}};
    std::erase_if(fields, [](const auto& field) { return field.second.isNull(); });
    return fields;
}

Provenance provenanceFrom(const Value& value) {
    const auto& pathHost = value["path_host"];
    Provenance provenance{.identity = value["identity"].text(),
                          .formerPath = value["former_path"].text(),
                          .location = value["location"].text(),
                          .outerLength = wholeNumberIn<std::size_t>(value["outer_length"]).value_or(0),
                          .pathHost = pathHost.isNull() ? std::nullopt : std::optional(pathHost.text()),
                          .collected = value["collected"].text() == "true",
                          .cut = value["cut"].text(),
                          .year = wholeNumberIn<int>(value["year"]),
                          .opening = value["opening"].text(),
                          .pulled = pulledFrom(value["pulled"])};
    for (const auto& copy : value["earlier_copies"].items()) {
        provenance.earlierCopies.push_back({.path = copy["path"].text(),
                                            .identity = copy["identity"].text(),
                                            .hash = copy["hash"].text(),
                                            .bytes = wholeNumberIn<std::uint64_t>(copy["bytes"]).value_or(0),
                                            .lines = wholeNumberIn<LineNumber>(copy["lines"]).value_or(0),
                                            .date = timeOfMicros(copy["date"]),
                                            .modified = timeOfMicros(copy["modified"]),
                                            .imported = timeOfMicros(copy["imported"]).value_or(Time())});
    }
    for (const auto& lines : value["earlier_lines"].items()) {
        if (const auto& parts = lines.items(); parts.size() == 3) {
            provenance.earlierLines.push_back({wholeNumberIn<LineNumber>(parts[0]).value_or(0),
                                               wholeNumberIn<LineNumber>(parts[1]).value_or(0),
                                               timeOfMicros(parts[2]).value_or(Time())});
        }
    }
    return provenance;
}

} // namespace faultline
