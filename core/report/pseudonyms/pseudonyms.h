#pragma once

#include "core/report/pseudonyms/name_replacer.h"
#include "core/report/pseudonyms/name_survey.h"

#include <array>
#include <map>
#include <span>

namespace faultline::report {

/// The pseudonym of each name in a case, and the replacing of those names in text.
class Pseudonyms final : public NameReplacer {
public:
    /// `nodes` has the snapshot's nodes first, in their order. The names of each survey are numbered after
    /// those of the one before, so that a note or a title changes no other pseudonym.
    Pseudonyms(std::shared_ptr<const Snapshot> snapshot, std::span<const std::string> nodes,
               std::span<const Alias> aliases, std::span<const NameSurvey* const> surveys);

    std::optional<std::string> ofHost(std::string_view name) const override;
    std::optional<std::string> ofUser(std::string_view name) const override;
    /// Each replaces the names in its text, and also blanks secrets.
    std::string inText(std::string_view text) const override;
    std::string inPath(std::string_view path) const override;
    std::string inLineOf(const std::string& path, std::string_view line) const override;

private:
    struct Entry {
        std::string pseudonym;
        NameKind kind = NameKind::word;
        bool isDistinctive = false;
    };
    /// Text to put in place of the next `length` bytes.
    struct Replacement {
        std::size_t length = 0;
        std::string text;
    };
    enum class Context : std::uint8_t { text, path, listing, jobRecord };

    void addNodes(std::span<const std::string> nodes, std::span<const Alias> aliases);
    void addNames(const NameSurvey& survey);
    void addEntry(const std::string& lowerCase, const Entry& entry);
    void addMaskedSpelling(const std::string& name);
    void addProcessNames();
    void addHostPrefixes();
    const Entry* find(std::string_view name) const;

    std::string replaced(std::string_view text, Context context) const;
    std::string inLine(std::string_view line, Context context) const;
    Mentions cellsWithNames(std::string_view line) const;
    Replacement ofMention(const Mention& mention) const;
    Replacement ofKnownName(std::string_view line, std::size_t at, Context context) const;
    Replacement ofCutName(std::string_view rest, Context context) const;
    Replacement ofHostlist(std::string_view rest) const;
    Replacement ofHostlistByPrefix(std::string_view list) const;

    std::shared_ptr<const Snapshot> snapshot_;
    /// By the name in lower case, after withMarks().
    std::map<std::string, Entry, std::less<>> entries_;
    /// By a name's first run of letters or digits: the lengths of such distinctive names, longest first.
    std::unordered_map<std::string, std::set<std::size_t, std::greater<>>> lengths_;
    /// The host name prefixes that may come before a hostlist's first bracket.
    std::unordered_map<std::string, NameKind> hostPrefixes_;
    std::map<NameKind, std::size_t> counts_;
    std::unordered_set<std::string> listings_;
    std::unordered_set<std::string> jobRecords_;
};

} // namespace faultline::report
