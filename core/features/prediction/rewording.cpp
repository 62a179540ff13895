#include "core/features/prediction/rewording.h"

#include "core/logstore/templates/cluster.h"
#include "core/stats/counts.h"

#include <algorithm>
#include <map>
#include <set>

namespace faultline::prediction {
namespace {

/// A wording must precede this many failures to be taken for a message of its own, and not a variable.
constexpr std::size_t leastOccurrences = 3;

/// The wordings of the templates that have several.
class Wordings {
public:
    explicit Wordings(const Past& past) : log_(&past.log()), ofShape_(log_->shapes.size()) {
        std::vector<std::size_t> places;
        for (std::size_t shape = 0; shape < ofShape_.size(); ++shape) {
            if (past.phrases.isLoose(shape)) {
                looseShapes_.push_back(log_->shapes[shape]);
                places.push_back(shape);
            }
        }
        found = templates::wordings(looseShapes_);
        templateOf.resize(found.size());
        for (std::size_t at = 0; at < places.size(); ++at) {
            ofShape_[places[at]] = found.ofShape(at);
            templateOf[found.ofShape(at)] = past.phrases.ofShape[places[at]];
        }
    }

    std::optional<std::uint32_t> ofShape(std::size_t shape) const { return ofShape_[shape]; }
    std::optional<std::uint32_t> ofRow(LogRow row) const { return ofShape_[log_->kind(row).shape]; }

    /// For each wording, its share of the lines of its template.
    std::vector<double> shares() const {
        std::vector<double> lines(templateOf.size());
        std::vector<double> linesOfTemplate(log_->templates.size());
        for (LogRow row = 0; row < log_->size(); ++row) {
            if (const auto wording = ofRow(row)) {
                ++lines[*wording];
                ++linesOfTemplate[indexOf(templateOf[*wording])];
            }
        }
        for (std::size_t at = 0; at < lines.size(); ++at) {
            lines[at] /= linesOfTemplate[indexOf(templateOf[at])];
        }
        return lines;
    }

    templates::Templates found;
    std::vector<TemplateId> templateOf;

private:
    const Log* log_;
    /// What `found` refers to.
    std::vector<std::string_view> looseShapes_;
    std::vector<std::optional<std::uint32_t>> ofShape_;
};

/// For each wording, the failures that it came before, in order.
using FailuresOfWording = std::map<std::uint32_t, std::vector<failures::OutageAt>>;

FailuresOfWording failuresAfter(const Wordings& wordings, const AlarmClassifier& classifier) {
    constexpr std::size_t mostLines = 1000;
    FailuresOfWording after;
    for (const auto at : classifier.failures()) {
        const auto& failure = classifier.outages().all[at];
        for (const auto row : classifier.outages().activity->linesBefore(failure.node, failure.start,
                                                                         classifier.horizon(), mostLines)) {
            if (const auto wording = wordings.ofRow(row)) {
                if (auto& own = after[*wording]; own.empty() || own.back() != at) {
                    own.push_back(at);
                }
            }
        }
    }
    return after;
}

bool mostlyComeTogether(std::span<const failures::OutageAt> a, std::span<const failures::OutageAt> b) {
    std::vector<failures::OutageAt> both;
    std::ranges::set_intersection(a, b, std::back_inserter(both));
    return both.size() >= leastOccurrences && both.size() * 2 > std::max(a.size(), b.size());
}

std::set<std::uint32_t> wordingsApart(const Wordings& wordings, const FailuresOfWording& after) {
    constexpr double level = 0.001;
    std::map<TemplateId, std::size_t> occurrences;
    std::map<TemplateId, std::vector<std::uint32_t>> recurring;
    for (const auto& [wording, failed] : after) {
        occurrences[wordings.templateOf[wording]] += failed.size();
        if (failed.size() >= leastOccurrences) {
            recurring[wordings.templateOf[wording]].push_back(wording);
        }
    }
    const auto shares = wordings.shares();
    std::set<std::uint32_t> apart;
    for (const auto& [phrase, kin] : recurring) {
        for (const auto wording : kin) {
            const auto& own = after.at(wording);
            const auto all = occurrences[phrase];
            const bool standsOut =
                static_cast<double>(own.size()) >= 2 * shares[wording] * static_cast<double>(all) &&
                stats::binomialTail(own.size(), all, shares[wording]) <= level;
            const auto isNextStep = [&, self = wording](std::uint32_t other) {
                return other != self && mostlyComeTogether(own, after.at(other));
            };
            if (standsOut || std::ranges::any_of(kin, isNextStep)) {
                apart.insert(wording);
            }
        }
    }
    return apart;
}

} // namespace

void separateWordings(Past& past, const AlarmClassifier& classifier) {
    const Wordings wordings(past);
    auto& table = past.phrases;
    std::map<std::uint32_t, TemplateId> phraseOf;
    for (const auto wording : wordingsApart(wordings, failuresAfter(wordings, classifier))) {
        phraseOf[wording] = table.add(wordings.found.text(wording), wordings.found.outline(wording));
    }
    for (std::size_t shape = 0; shape < table.ofShape.size(); ++shape) {
        if (const auto wording = wordings.ofShape(shape); wording && phraseOf.contains(*wording)) {
            table.ofShape[shape] = phraseOf[*wording];
        }
    }
}

} // namespace faultline::prediction
