#include "core/logstore/signature_matcher.h"

#include "core/base/error.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/logstore/capture_tests.h"
#include "core/logstore/templates/as_written.h"
#include "core/logstore/templates/shape.h"

#include <re2/re2.h>
#include <re2/set.h>

#include <algorithm>
#include <deque>
#include <mutex>

namespace faultline {
namespace {

RE2::Options roomyOptions() {
    RE2::Options options(RE2::Quiet);
    options.set_max_mem(std::int64_t{64} << 20U);
    return options;
}

} // namespace

/// One signature's own patterns and tests.
class CompiledSignature {
public:
    explicit CompiledSignature(const Signature& signature)
        : signature_(&signature), pattern_(signature.pattern, RE2::Quiet),
          follower_(signature.followedBy, RE2::Quiet),
          tests_(signature.where.begin(), signature.where.end()) {}

    void check() const {
        if (!pattern_.ok()) {
            fail("its pattern is not a regular expression: {}", pattern_.error());
        }
        if (!follower_.ok()) {
            fail("its followed_by is not a regular expression: {}", follower_.error());
        }
        for (const auto& test : tests_) {
            if (!pattern_.NamedCapturingGroups().contains(test.capture())) {
                fail("it tests '{0}', but its pattern has no capture (?P<{0}>...)", test.capture());
            }
        }
    }

    bool fitsSpecimen(std::string_view specimen) const {
        return tests_.empty() && RE2::PartialMatch(specimen, pattern_);
    }

    bool hasCaptureInTitle() const { return titleWith({}) != signature_->title; }

    bool isAmong(std::span<const std::string_view> followers) const {
        return std::ranges::any_of(followers, [&](std::string_view shape) {
            return RE2::PartialMatch(templates::specimenOf(shape), follower_);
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
    RE2 follower_;
    std::vector<CaptureTest> tests_;
};

struct SignatureMatcher::Patterns {
    /// Most signatures are never a candidate in a case, and so are never compiled by themselves.
    struct Lazy {
        std::once_flag once;
        std::unique_ptr<const CompiledSignature> compiled;
    };

    RE2::Set ofSpecimens{roomyOptions(), RE2::UNANCHORED};
    std::deque<Lazy> own;

    const CompiledSignature& compiled(std::span<const Signature> signatures, std::uint32_t index) {
        auto& lazy = own[index];
        std::call_once(lazy.once,
                       [&] { lazy.compiled = std::make_unique<const CompiledSignature>(signatures[index]); });
        return *lazy.compiled;
    }
};

SignatureMatcher::SignatureMatcher(std::span<const Signature> signatures)
    : signatures_(signatures), patterns_(std::make_unique<Patterns>()) {
    for (const auto& signature : signatures) {
        if (std::string error;
            patterns_->ofSpecimens.Add(templates::patternForSpecimens(signature.pattern), &error) < 0) {
            fail("signature '{}': its pattern is not a regular expression: {}", signature.id, error);
        }
        patterns_->own.emplace_back();
    }
    if (!patterns_->ofSpecimens.Compile()) {
        fail("the signatures' patterns are too large to be used together: simplify your own");
    }
}

SignatureMatcher::~SignatureMatcher() = default;

std::vector<SignatureMatcher::Candidate> SignatureMatcher::candidates(std::string_view shape) const {
    const auto specimen = templates::specimenOf(shape);
    std::vector<int> matching;
    patterns_->ofSpecimens.Match(specimen, &matching);
    std::ranges::sort(matching);
    std::vector<Candidate> found;
    for (const int place : matching) {
        const auto index = static_cast<std::uint32_t>(place);
        const auto& own = patterns_->compiled(signatures_, index);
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
        const auto& own = patterns_->compiled(signatures_, index);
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
    return patterns_->compiled(signatures_, index).titleWith({});
}

void checkPatterns(const Signature& signature) {
    CompiledSignature(signature).check();
}

} // namespace faultline
