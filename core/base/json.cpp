#include "core/base/json.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <rapidjson/memorystream.h>
#include <rapidjson/prettywriter.h>
#include <rapidjson/reader.h>
#include <simdjson.h>

#include <algorithm>
#include <array>
#include <utility>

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

/// Lists of records are spread over lines. A table's row stays on one, where grep and diff can work on it.
bool isSpread(const Value& value) {
    const auto isRecord = [](const Value& item) { return !item.fields().empty(); };
    const auto isTable = [&](const auto& field) {
        return field.first != "evidence" && std::ranges::any_of(field.second.items(), isRecord);
    };
    return value.items().empty() ? std::ranges::any_of(value.fields(), isTable) : isRecord(value.items()[0]);
}

/// RapidJSON's output stream. Its writer starts a line for each item; this joins those lines where asked.
struct JsonOutput {
    using Ch = char;
    std::string text;
    bool oneLine = false;

    // NOLINTBEGIN(readability-identifier-naming): RapidJSON's names.
    void Put(char c) {
        if (c != '\n' || !oneLine) {
            text += c;
        } else if (text.ends_with(',')) {
            text += ' ';
        }
    }
    void Flush() {}
    // NOLINTEND(readability-identifier-naming)
};

class JsonWriter {
public:
    explicit JsonWriter(JsonOutput& output) : output_(&output), writer_(output) {}

    void write(const Value& value, bool spread) {
        if (value.as<Value::List>() != nullptr) {
            writer_.StartArray();
            const bool outer = setSpread(spread);
            for (const auto& item : value.items()) {
                write(item, spread && isSpread(item));
            }
            writer_.EndArray();
            setSpread(outer);
        } else if (value.as<Value::Record>() != nullptr) {
            writer_.StartObject();
            const bool outer = setSpread(spread);
            for (const auto& [key, field] : value.fields()) {
                writeString(key);
                write(field, spread && isSpread(field));
            }
            writer_.EndObject();
            setSpread(outer);
        } else if (value.isNull()) {
            writer_.Null();
        } else if (value.number() || value.as<bool>() != nullptr) {
            // RapidJSON would write 2 as 2.0, and not always the shortest digits.
            const auto text = value.text();
            writer_.RawValue(text.data(), text.size(), rapidjson::kNumberType);
        } else {
            writeString(value.text());
        }
    }

    /// As write(), for a spread record that holds one list. Calls `afterItem` after each item.
    void writeListUnder(std::string_view key, std::size_t count, const auto& itemAt, const auto& afterItem) {
        writer_.StartObject();
        setSpread(true);
        writeString(key);
        writer_.StartArray();
        bool spread = false;
        for (std::size_t at = 0; at < count; ++at) {
            const auto item = itemAt(at);
            spread = at == 0 ? !item.fields().empty() : spread;
            setSpread(spread);
            write(item, spread && isSpread(item));
            afterItem();
        }
        writer_.EndArray();
        setSpread(true);
        writer_.EndObject();
    }

private:
    /// Returns what it was before.
    bool setSpread(bool spread) {
        writer_.SetIndent(' ', spread ? 2 : 0);
        return !std::exchange(output_->oneLine, !spread);
    }

    void writeString(std::string_view bytes) {
        const auto text = toUtf8(bytes);
        writer_.String(text.data(), static_cast<rapidjson::SizeType>(text.size()));
    }

    JsonOutput* output_;
    rapidjson::PrettyWriter<JsonOutput> writer_;
};

struct KeyCollector : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, KeyCollector> {
    JsonKeys keys;
    int depth = 0;
    bool recordEnded = false;

    // NOLINTBEGIN(readability-identifier-naming): RapidJSON's names. Returning false would stop it.
    bool StartObject() { return ++depth > 0; }
    bool StartArray() { return ++depth > 0; }
    bool EndArray(rapidjson::SizeType /*items*/) { return --depth >= 0; }
    bool EndObject(rapidjson::SizeType /*fields*/) {
        recordEnded = recordEnded || (depth == 3 && !keys.firstRecord.empty());
        return --depth >= 0;
    }
    bool Key(const char* text, rapidjson::SizeType length, bool /*copy*/) {
        if (depth == 1 || (depth == 3 && !recordEnded)) {
            (depth == 1 ? keys.outer : keys.firstRecord).emplace_back(text, length);
        }
        return true;
    }
    // NOLINTEND(readability-identifier-naming)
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
    JsonOutput output;
    const bool spread = layout == JsonLayout::indented && (!value.fields().empty() || isSpread(value));
    JsonWriter(output).write(value, spread);
    return std::move(output.text);
}

void writeJsonList(std::string_view key, std::size_t count, const std::function<Value(std::size_t)>& itemAt,
                   const std::function<void(std::string_view)>& write) {
    JsonOutput output;
    const auto flush = [&] {
        write(output.text);
        output.text.clear();
    };
    JsonWriter(output).writeListUnder(key, count, itemAt, flush);
    flush();
}

JsonKeys keysOfJson(std::string_view start) {
    rapidjson::MemoryStream stream(start.data(), start.size());
    KeyCollector collector;
    // Without recursion, so that no depth of brackets overflows the stack.
    rapidjson::Reader().Parse<rapidjson::kParseIterativeFlag>(stream, collector);
    return std::move(collector.keys);
}

} // namespace faultline
