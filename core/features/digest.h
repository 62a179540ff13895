// What each kind of evidence says by itself, for a case in which the verdicts say little.
#pragma once

#include "core/findings/observed.h"
#include "core/present/section.h"
#include "core/request/request.h"

namespace faultline {

struct Digest {
    /// A sentence on how much there is, and on what stands out. Its page is the one that shows the counts.
    findings::Finding summary;
    Tally counts = {};
    std::vector<findings::Finding> findings = {};
    /// Absent if no figure fits.
    std::optional<Figure> figure = {};
};

struct EvidenceKind {
    enum class Role : std::uint8_t {
        /// It is a test, whose answer is the verdicts.
        tests,
        /// It has more to tell than the verdicts can hold.
        tells,
        /// It describes the cluster, and says nothing of its health.
        describes
    };

    Term name;
    Role role = Role::tells;
    /// Of the kinds that a case has, the one with the lowest number leads.
    int precedence = 0;
    bool (*isIn)(const Request& request) = nullptr;
    /// Of the request's scope.
    Digest (*digest)(const Request& request) = nullptr;
};

/// A count for a Tally. For a count of 1, a label that ends in "s" loses it.
Fact countOf(std::string label, std::size_t count, Tone tone = Tone::plain, std::string detail = {});

/// A bar for each count that is not 0. `unit` labels their axis. One bar alone is not drawn.
Figure countBars(std::string title, std::string unit, std::span<const std::pair<Term, std::size_t>> counts);

/// Absent for a figure with nothing to draw.
std::optional<Figure> ifDrawn(Figure figure);

} // namespace faultline
