#include "core/ingest/yaml_document.h"

#include "core/base/error.h"

#include <yaml.h>

#include <algorithm>
#include <optional>

namespace faultline::ingest {
namespace yaml_document {
namespace {

/// libyaml's time grows with the square of the depth.
constexpr int deepest = 32;

/// Builds nodes from libyaml's events, since its own loader has no limit on depth.
class Reader {
public:
    explicit Reader(std::string_view text) {
        if (yaml_parser_initialize(&parser_) == 0) {
            throw std::bad_alloc();
        }
        yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(text.data()),
                                     text.size());
    }
    ~Reader() {
        yaml_event_delete(&event_);
        yaml_parser_delete(&parser_);
    }
    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;

    /// Absent at the end of a list, of a mapping or of the text.
    std::optional<YamlNode> next(int depth) {
        const auto type = nextEvent();
        YamlNode node{.line = static_cast<LineNumber>(event_.start_mark.line + 1)};
        if (depth > deepest) {
            fail("line {} is nested too deeply", node.line);
        }
        switch (type) {
        case YAML_SCALAR_EVENT:
            node.text.assign(reinterpret_cast<const char*>(event_.data.scalar.value),
                             event_.data.scalar.length);
            return node;
        case YAML_SEQUENCE_START_EVENT:
            while (auto item = next(depth + 1)) {
                node.children.push_back(std::move(*item));
            }
            return node;
        case YAML_MAPPING_START_EVENT:
            while (auto key = next(depth + 1)) {
                node.children.push_back(next(depth + 1).value_or(YamlNode()));
                node.children.back().key = std::move(key->text);
            }
            return node;
        case YAML_ALIAS_EVENT: fail("line {} has an alias: write its value out", node.line);
        default: return std::nullopt;
        }
    }

private:
    yaml_event_type_t nextEvent() {
        while (true) {
            yaml_event_delete(&event_);
            if (yaml_parser_parse(&parser_, &event_) == 0) {
                fail("line {} is not valid YAML, or is cut short: {}", parser_.problem_mark.line + 1,
                     parser_.problem != nullptr ? parser_.problem : "out of memory");
            }
            if (event_.type != YAML_STREAM_START_EVENT && event_.type != YAML_DOCUMENT_START_EVENT &&
                event_.type != YAML_DOCUMENT_END_EVENT) {
                return event_.type;
            }
        }
    }

    yaml_parser_t parser_{};
    yaml_event_t event_{};
};

} // namespace
} // namespace yaml_document

const YamlNode& YamlNode::operator[](std::string_view wanted) const {
    static const YamlNode none;
    const auto found = std::ranges::find(children, wanted, &YamlNode::key);
    return found == children.end() ? none : *found;
}

std::vector<YamlNode> parseYaml(std::string_view text) {
    // libyaml asserts that it is given a pointer.
    yaml_document::Reader reader(text.empty() ? "" : text);
    std::vector<YamlNode> documents;
    while (auto document = reader.next(0)) {
        documents.push_back(std::move(*document));
    }
    return documents;
}

} // namespace faultline::ingest
