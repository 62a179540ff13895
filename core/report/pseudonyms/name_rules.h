#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace re2 {
class RE2;
}

namespace faultline::report {

/// A name that is of several kinds takes its pseudonym from the kind listed first here.
enum class NameKind : std::uint8_t {
    node,
    user,
    account,
    job,
    /// A host that is no node of the case.
    machine,
    fileSystem,
    domain,
    address,
    /// The folder in which the user keeps the inputs.
    folder,
    /// A word of a path, of a job's record or of a command's arguments.
    word,
    /// Text that a log holds in hexadecimal. It is left out, and has no pseudonym.
    encoded,
    /// A command line. Only its words get pseudonyms.
    command,
    /// Only its words get pseudonyms.
    path
};

/// A pattern for a position in a line that holds a name: one [[place]] of pseudonyms.toml.
struct NamePlace {
    std::shared_ptr<const re2::RE2> regex;
    /// A match of `regex` is ignored if it also matches this. May be null.
    std::shared_ptr<const re2::RE2> unless;
    /// The kind of name in each group of `regex`.
    std::vector<NameKind> kinds;
    /// Whatever the pattern captures is a name, even a common word.
    bool isSure = false;
    std::string example;
    std::string finds;
};

/// resources/pseudonyms.toml, which explains each member, and the user's own additions.
struct NameRules {
    using Words = std::set<std::string, std::less<>>;

    Words noNames;
    Words jobFormats;
    Words systemFolders;
    Words libraryFolders;
    Words topDomains;
    Words otherTopDomains;
    Words secondDomains;
    Words publicDomains;
    Words publicHosts;
    Words versionWords;
    Words toolWords;
    Words toolCommands;
    Words vendorWords;
    /// resources/common-words.txt, and the tool words.
    Words commonWords;
    std::map<std::string, NameKind, std::less<>> columns;
    std::vector<NamePlace> places;

    /// The kind of name in a column or a level, by its heading's first known word: users, for "Asset owner".
    std::optional<NameKind> kindUnder(std::string_view heading) const;
    /// Whether the text has only numbers and tool words, as "nccl_rack4.out" has.
    bool hasOnlyToolWords(std::string_view text) const;
    bool hasOnlyCommonWords(std::string_view text) const;
    /// Whether the name can be replaced wherever it appears. "tbrandt" can; "test" cannot.
    bool isDistinctive(std::string_view name, NameKind kind) const;
};

/// Throws if the user's own file is faulty.
const NameRules& nameRules();

} // namespace faultline::report
