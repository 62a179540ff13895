#pragma once

#include "core/report/pseudonyms/mentions.h"

#include <unordered_map>
#include <unordered_set>

namespace faultline::report {

/// The names found in some text. The result does not depend on the order in which the text is added.
struct NameSurvey {
    struct Name {
        std::string spelling;
        NameKind kind = NameKind::word;
        /// It is replaced wherever it appears, and not only where a name is expected.
        bool isDistinctive = false;
    };

    void add(std::string_view name, NameKind kind, bool isSure = true);
    void addText(std::string_view text, const Snapshot& snapshot);
    /// Adds the names in a source's path, which a report may show whole or by its last parts.
    void addPath(std::string_view path, const Snapshot& snapshot);
    void merge(const NameSurvey& other);

    /// By the name in lower case.
    std::unordered_map<std::string, Name> names;
    /// The paths of the sources whose lines are rows with names in their cells.
    std::unordered_set<std::string> listings;
    std::unordered_set<std::string> jobRecords;
};

/// Finds the names in every stored line of the case, on all cores. The last result is cached.
std::shared_ptr<const NameSurvey> surveyNames(const std::shared_ptr<const Snapshot>& snapshot);

} // namespace faultline::report
