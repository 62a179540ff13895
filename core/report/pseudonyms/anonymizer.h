#pragma once

#include "core/report/pseudonyms/pseudonyms.h"
#include "core/report/report.h"

namespace faultline::report {

/// The default title of a pseudonymous report, since a case's own name comes from the user's file or folder.
inline constexpr std::string_view pseudonymousTitle = "Cluster report";

/// Replaces a case's hosts, users, accounts, job names, addresses, domains and paths with pseudonyms, in
/// every part of a report. One case always gives the same pseudonyms.
class Anonymizer {
public:
    /// The report's `title` may hold names that the case does not.
    explicit Anonymizer(const Request& request, std::string_view title = {});
    /// Replaces only what `names` does.
    explicit Anonymizer(std::shared_ptr<const NameReplacer> names) : names_(std::move(names)) {}

    std::string operator()(std::string_view text) const;
    Phrase operator()(const Phrase& phrase) const;
    Value operator()(const Value& value) const;
    Table operator()(Table table) const;
    Report operator()(Report report) const;

    /// Each pseudonym with its real name.
    Table key() const;

private:
    /// Anonymizes the value of a field or a column. Its key says what kind of text it is, such as a path.
    Value inField(std::string_view key, const Value& value) const;
    void hideKey(std::string& key) const;
    void hide(std::string& text) const { text = (*this)(std::string_view(text)); }
    void hide(std::vector<Fact>& facts) const;
    void hide(Figure& figure) const;
    void hide(Block& block) const;
    void hide(Section& section) const;

    std::shared_ptr<const NameReplacer> names_;
};

} // namespace faultline::report
