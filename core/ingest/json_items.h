#pragma once

#include "core/ingest/format.h"

#include <functional>
#include <string>
#include <string_view>

namespace faultline::ingest {

/// Streams the objects of a JSON list, so that a document of any size, or one that was cut short, can be
/// read. The list is either the whole document or the value of one of its top-level keys.
class JsonItems {
public:
    /// `key` is empty if the list is the document.
    using Visitor = std::function<void(const std::string& key, LineNumber line, std::string_view object)>;

    explicit JsonItems(Visitor visit) : visit_(std::move(visit)) {}

    void feed(std::string_view text);
    /// Whether every bracket so far has been closed.
    bool isWhole() const { return open_.empty(); }

private:
    void readStringCharacter(char c);

    Visitor visit_;
    std::string open_;
    std::string key_;
    std::string item_;
    /// How many brackets are open around the item being gathered; 0 between items.
    std::size_t itemDepth_ = 0;
    LineNumber line_ = 1;
    LineNumber itemLine_ = 0;
    bool inString_ = false;
    bool escaped_ = false;
};

/// Visits each object of the list under `key`. A damaged one, or one for which `visit` throws, counts as
/// skipped.
void readJsonItems(Parse& file, std::string_view key,
                   const std::function<void(LineNumber, const Value&)>& visit);

/// `host` is the one that pdsh or clush names, or empty.
using JsonObjectVisitor = std::function<void(const std::string& host, std::string_view object)>;

/// Visits the JSON objects that follow each other in a file, or that its list holds, host by host. An object
/// that the text ends inside goes to `visitCut`.
void forEachJsonObject(std::string_view text, const JsonObjectVisitor& visit,
                       const JsonObjectVisitor& visitCut);

} // namespace faultline::ingest
