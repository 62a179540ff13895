#pragma once

#include "core/report/pseudonyms/mentions.h"

#include <unordered_map>
#include <unordered_set>

namespace faultline::report {

/// The names that some text holds. The order in which it is read makes no difference.
struct NameSurvey {
    struct Name {
        std::string spelling;
        NameKind kind = NameKind::word;
        /// It is replaced wherever it stands, and not only in the places of names.
        bool isDistinctive = false;
    };

    void add(std::string_view name, NameKind kind, bool isSure = true);
    void addText(std::string_view text, const Snapshot& snapshot);
    /// Of a source, which a report may give whole or by its last parts.
    void addPath(std::string_view path, const Snapshot& snapshot);
    void merge(const NameSurvey& other);

    /// By their lower case.
    std::unordered_map<std::string, Name> names;
    /// The paths of the sources whose lines are rows with names in their cells.
    std::unordered_set<std::string> listings;
    std::unordered_set<std::string> jobRecords;
};

/// Reads every stored line of the case, on all cores. The last answer is kept.
std::shared_ptr<const NameSurvey> surveyNames(const std::shared_ptr<const Snapshot>& snapshot);

} // namespace faultline::report
