#include "core/base/json.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <simdjson.h>

#include <algorithm>

namespace faultline {
namespace {

Value fromElement(simdjson::dom::element element) {
    using Type = simdjson::dom::element_type;
    switch (element.type()) {
    case Type::ARRAY: {
        Value::List list;
        for (const auto item : simdjson::dom::array(element)) {
            list.push_back(fromElement(item));
        }
        return list;
    }
    case Type::OBJECT: {
        Value::Record record;
        for (const auto field : simdjson::dom::object(element)) {
            record.emplace_back(field.key, fromElement(field.value));
        }
        return record;
    }
    case Type::INT64: return static_cast<std::int64_t>(element);
    case Type::UINT64:
    case Type::DOUBLE: return static_cast<double>(element);
    case Type::STRING: return static_cast<std::string_view>(element);
    case Type::BOOL: return static_cast<bool>(element);
    default: return {};
    }
}

std::string withoutNonNumbers(std::string_view text) {
    static constexpr std::array<std::string_view, 7> nonNumbers = {"-Infinity", "Infinity", "NaN", "-nan",
                                                                   "nan",       "-inf",     "inf"};
    std::string mended;
    bool inString = false;
    while (!text.empty()) {
        const auto* word =
            std::ranges::find_if(nonNumbers, [&](auto w) { return !inString && text.starts_with(w); });
        const std::size_t length = word != nonNumbers.end() ? word->size() : (text[0] == '\\' ? 2 : 1);
        mended += word != nonNumbers.end() ? "null" : text.substr(0, length);
        inString = inString != (text[0] == '"');
        text.remove_prefix(std::min(length, text.size()));
    }
    return mended;
}

class JsonWriter {
public:
    std::string out;

    void write(const Value& value, bool indented, std::size_t depth) {
        if (value.as<Value::List>() != nullptr) {
            writeList(value.items(), indented, depth);
        } else if (value.as<Value::Record>() != nullptr) {
            writeRecord(value.fields(), indented, depth);
        } else if (value.isNull()) {
            out += "null";
        } else if (value.number() || value.as<bool>() != nullptr) {
            out += value.text();
        } else {
            writeString(value.text());
        }
    }

private:
    static bool holdsRecords(const Value& value) {
        return std::ranges::any_of(value.items(), [](const Value& item) { return !item.fields().empty(); });
    }

    void separate(bool first, bool indented, std::size_t depth) {
        if (!first) {
            out += indented ? "," : ", ";
        }
        if (indented) {
            out.append("\n").append(2 * depth, ' ');
        }
    }

    void writeList(const Value::List& list, bool indented, std::size_t depth) {
        indented = indented && !list.empty() && !list[0].fields().empty();
        out += '[';
        for (const auto& item : list) {
            separate(&item == list.data(), indented, depth + 1);
            write(item, indented, depth + 1);
        }
        separate(true, indented, depth);
        out += ']';
    }

    void writeRecord(const Value::Record& record, bool indented, std::size_t depth) {
        // A table's row stays on one line, where grep and diff can work on it.
        indented = indented && (depth == 0 || std::ranges::any_of(record, [](const auto& field) {
                                    return field.first != "evidence" && holdsRecords(field.second);
                                }));
        out += '{';
        for (const auto& field : record) {
            separate(&field == record.data(), indented, depth + 1);
            writeString(field.first);
            out += ": ";
            write(field.second, indented, depth + 1);
        }
        separate(true, indented, depth);
        out += '}';
    }

    void writeString(std::string_view text) {
        out += '"';
        for (const char c : toUtf8(text)) {
            if (c == '"' || c == '\\') {
                out += {'\\', c};
            } else if (c == '\n') {
                out += "\\n";
            } else if (static_cast<unsigned char>(c) < 0x20) {
                out += fmt::format("\\u{:04x}", static_cast<int>(c));
            } else {
                out += c;
            }
        }
        out += '"';
    }
};

} // namespace

Value parseJson(std::string_view text) {
    thread_local simdjson::dom::parser parser;
    if (parser.max_depth() != maxJsonDepth &&
        parser.allocate(text.size(), maxJsonDepth) != simdjson::SUCCESS) {
        fail("not enough memory for {} bytes of JSON", text.size());
    }
    simdjson::dom::element root;
    auto error = parser.parse(text.data(), text.size()).get(root);
    if (error != simdjson::SUCCESS && error != simdjson::DEPTH_ERROR) {
        error = parser.parse(withoutNonNumbers(text)).get(root);
    }
    if (error == simdjson::DEPTH_ERROR) {
        fail("the JSON nests more than {} deep", maxJsonDepth);
    }
    if (error != simdjson::SUCCESS) {
        fail("not valid JSON");
    }
    return fromElement(root);
}

std::string toJson(const Value& value, JsonLayout layout) {
    JsonWriter writer;
    writer.write(value, layout == JsonLayout::indented, 0);
    return std::move(writer.out);
}

} // namespace faultline
