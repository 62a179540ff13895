#include "core/logstore/signature_matcher.h"

#include "core/base/error.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/logstore/capture_tests.h"
#include "core/logstore/regex_prefilter.h"
#include "core/logstore/templates/as_written.h"
#include "core/logstore/templates/shape.h"

#include <re2/re2.h>

#include <algorithm>
#include <mutex>

namespace faultline {

/// A value that the first thread to ask for it makes.
template <typename Value>
class MadeOnce {
public:
    const Value& get(const auto&... arguments) {
        std::call_once(once_, [&] { value_ = std::make_unique<const Value>(arguments...); });
        return *value_;
    }

private:
    std::once_flag once_;
    std::unique_ptr<const Value> value_;
};

/// One signature's own patterns and tests.
class CompiledSignature {
public:
    explicit CompiledSignature(const Signature& signature)
        : signature_(&signature), pattern_(signature.pattern, RE2::Quiet),
          tests_(signature.where.begin(), signature.where.end()) {
        if (!signature.followedBy.empty()) {
            follower_.emplace(signature.followedBy, RE2::Quiet);
        }
    }

    void check() const {
        if (!pattern_.ok()) {
            fail("its pattern is not a regular expression: {}", pattern_.error());
        }
        if (follower_ && !follower_->ok()) {
            fail("its followed_by is not a regular expression: {}", follower_->error());
        }
        for (const auto& test : tests_) {
            if (!pattern_.NamedCapturingGroups().contains(test.capture())) {
                fail("it tests '{0}', but its pattern has no capture (?P<{0}>...)", test.capture());
            }
        }
    }

    const RE2& pattern() const { return pattern_; }

    bool fitsSpecimen(std::string_view specimen) const {
        return tests_.empty() && RE2::PartialMatch(specimen, pattern_);
    }

    bool hasCaptureInTitle() const { return titleWith({}) != signature_->title; }

    bool isAmong(std::span<const std::string_view> followers) const {
        return std::ranges::any_of(followers, [&](std::string_view shape) {
            return RE2::PartialMatch(templates::specimenOf(shape), *follower_);
        });
    }

    /// Absent unless the line matches and passes the tests.
    std::optional<std::string> titleOf(std::string_view line) const {
        std::vector<re2::StringPiece> groups(static_cast<std::size_t>(pattern_.NumberOfCapturingGroups()) +
                                             1);
        if (!pattern_.Match(line, 0, line.size(), RE2::UNANCHORED, groups.data(),
                            static_cast<int>(groups.size()))) {
            return std::nullopt;
        }
        const auto passes = [&](const CaptureTest& test) {
            return test.passes(groupIn(groups, pattern_.NamedCapturingGroups().at(test.capture())));
        };
        return std::ranges::all_of(tests_, passes) ? std::optional(titleWith(groups)) : std::nullopt;
    }

    std::string titleWith(std::span<const re2::StringPiece> groups) const {
        constexpr std::size_t longestCapture = 60;
        auto title = signature_->title;
        for (const auto& [name, group] : pattern_.NamedCapturingGroups()) {
            const auto value = groups.empty() ? "…" : shortened(groupIn(groups, group), longestCapture);
            title = replaceAll(title, fmt::format("{{{}}}", name), value);
        }
        return title;
    }

private:
    static std::string_view groupIn(std::span<const re2::StringPiece> groups, int group) {
        const auto& found = groups[static_cast<std::size_t>(group)];
        return {found.data(), found.size()};
    }

    const Signature* signature_;
    RE2 pattern_;
    std::optional<RE2> follower_;
    std::vector<CaptureTest> tests_;
};

/// Most signatures get past the prefilter with no line of a case, and so are never compiled.
class SignatureMatcher::Patterns {
public:
    explicit Patterns(std::span<const Signature> signatures)
        : signatures_(signatures),
          forSpecimens_(mapped(
              signatures,
              [](const Signature& signature) { return templates::patternForSpecimens(signature.pattern); })),
          prefilter_(forSpecimens_), compiledForSpecimens_(signatures.size()), compiled_(signatures.size()) {}

    const RegexPrefilter& prefilter() const { return prefilter_; }
    const CompiledSignature& compiled(std::uint32_t index) {
        return compiled_[index].get(signatures_[index]);
    }

    /// Whether a line with this specimen may match, for some numbers in place of the masked ones.
    bool mayMatch(std::uint32_t index, std::string_view specimen) {
        const auto& signature = signatures_[index];
        const auto& regex = forSpecimens_[index] == signature.pattern
                                ? compiled(index).pattern()
                                : compiledForSpecimens_[index].get(forSpecimens_[index], RE2::Quiet);
        if (!regex.ok()) {
            fail("signature '{}': its pattern is not a regular expression: {}", signature.id, regex.error());
        }
        return RE2::PartialMatch(specimen, regex);
    }

private:
    std::span<const Signature> signatures_;
    std::vector<std::string> forSpecimens_;
    RegexPrefilter prefilter_;
    std::vector<MadeOnce<RE2>> compiledForSpecimens_;
    std::vector<MadeOnce<CompiledSignature>> compiled_;
};

SignatureMatcher::SignatureMatcher(std::span<const Signature> signatures)
    : signatures_(signatures), patterns_(std::make_unique<Patterns>(signatures)) {}

SignatureMatcher::~SignatureMatcher() = default;

std::vector<SignatureMatcher::Candidate> SignatureMatcher::candidates(std::string_view shape) const {
    const auto specimen = templates::specimenOf(shape);
    std::vector<Candidate> found;
    for (const auto index : patterns_->prefilter().admitted(specimen)) {
        if (!patterns_->mayMatch(index, specimen)) {
            continue;
        }
        const auto& own = patterns_->compiled(index);
        const bool fits = own.fitsSpecimen(specimen);
        found.push_back({index, fits, !fits || own.hasCaptureInTitle()});
        if (fits && signatures_[index].followedBy.empty()) {
            break;
        }
    }
    return found;
}

bool SignatureMatcher::settles(std::span<const Candidate> candidates) const {
    return candidates.empty() ||
           (!candidates[0].readsLine && signatures_[candidates[0].index].followedBy.empty());
}

std::optional<SignatureMatcher::Match> SignatureMatcher::match(std::span<const Candidate> candidates,
                                                               const Line& line) const {
    for (const auto& [index, fitsShape, readsLine] : candidates) {
        const auto& own = patterns_->compiled(index);
        const auto title = readsLine ? own.titleOf(line.asWritten()) : std::nullopt;
        if ((fitsShape || title) &&
            (signatures_[index].followedBy.empty() || own.isAmong(line.followers()))) {
            return Match{index, title ? *title : own.titleWith({})};
        }
    }
    return std::nullopt;
}

std::optional<SignatureMatcher::Match> SignatureMatcher::matchExample(std::string_view example) const {
    const auto first = example.substr(0, example.find('\n'));
    auto shapes = mapped(split(example, '\n'), templates::shapeOfLine);
    shapes.resize(std::clamp<std::size_t>(shapes.size(), 1, linesThatFollow + 1));
    const auto written = templates::lineAsWritten(shapes[0], first).value_or(std::string(first));
    return match(candidates(shapes[0]),
                 {[&] { return std::string_view(written); },
                  [&] { return std::vector<std::string_view>(shapes.begin() + 1, shapes.end()); }});
}

std::string SignatureMatcher::plainTitle(std::uint32_t index) const {
    return patterns_->compiled(index).titleWith({});
}

void checkPatterns(const Signature& signature) {
    CompiledSignature(signature).check();
}

} // namespace faultline
