#pragma once

#include "core/cluster/signature.h"

#include <functional>
#include <memory>
#include <span>

namespace faultline {

/// Finds a line's signature in two steps. Its shape gives the candidates, which for most lines settles it.
/// Only for the rest need the line itself be read. Any thread may ask.
class SignatureMatcher {
public:
    /// A signature that lines of some shape may have.
    struct Candidate {
        /// Its place among the signatures.
        std::uint32_t index = 0;
        /// The pattern matches the specimen, and no capture is tested.
        bool fitsShape = false;
        /// The line as written decides, or gives a part of the title.
        bool readsLine = false;
    };
    struct Match {
        std::uint32_t index = 0;
        /// With the line's captures in it.
        std::string title;
    };
    /// Each is called only when a candidate needs it.
    struct Line {
        /// "program: message".
        std::function<std::string_view()> asWritten;
        /// The shapes of the next `linesThatFollow` lines of the same node and program.
        std::function<std::vector<std::string_view>()> followers;
    };
    /// As far as the part that a firmware's error record names can be from its severity.
    static constexpr std::size_t linesThatFollow = 6;
    /// No line follows another that is further from it.
    static constexpr std::chrono::seconds longestRecord{2};

    /// The signatures must outlive it. It compiles a pattern only once a shape has the pattern's literal
    /// text.
    explicit SignatureMatcher(std::span<const Signature> signatures);
    ~SignatureMatcher();

    /// In the order in which they are tried. None stands after one that every line of the shape has.
    std::vector<Candidate> candidates(std::string_view shape) const;
    /// Whether all the lines that have these candidates have the same signature and title, or none.
    bool settles(std::span<const Candidate> candidates) const;
    std::optional<Match> match(std::span<const Candidate> candidates, const Line& line) const;
    /// Both steps, for an example: a line in the form "program[pid]: message", and any that follow it.
    std::optional<Match> matchExample(std::string_view example) const;
    /// The title for a line whose captures are not known.
    std::string plainTitle(std::uint32_t index) const;

private:
    class Patterns;
    std::span<const Signature> signatures_;
    std::unique_ptr<Patterns> patterns_;
};

/// Throws if a pattern is no regular expression, or a test is not one of a capture of the pattern.
void checkPatterns(const Signature& signature);

} // namespace faultline
