#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

// The logic of a bisection, over nodes that are plain numbers. It knows nothing of cases or runs.
namespace faultline::bisect {

/// Sorted node numbers.
using Members = std::vector<std::size_t>;

enum class Strategy : std::uint8_t { fast, halves };

struct Trial {
    Members members;
    bool passed = false;
    /// 0 for one from before the bisection began.
    std::size_t round = 0;
    /// It failed by computing wrong values, which may come and go, so no pass clears them.
    bool corrupted = false;
};

struct Problem {
    /// Nodes below this are being searched. Those from here to `total` are known good, and only lent.
    std::size_t searched = 0;
    std::size_t total = 0;
    /// The user vouches for these.
    Members vouched;
    /// Other evidence is against these. It orders the tests and convicts nobody.
    Members hinted;
    Strategy strategy = Strategy::fast;
};

enum class Standing : std::uint8_t {
    suspect,
    good,
    bad,
    /// It has passed, and has also failed with several good partners.
    erratic
};

/// What the trials prove. It is worked out afresh from all of them, so their order hardly matters.
struct Knowledge {
    std::vector<Standing> standing;
    std::vector<std::pair<std::size_t, std::size_t>> links;
    /// The searched nodes that are fit for use together: all but the bad, the erratic and one end of each
    /// link.
    Members remaining;
    /// The last trial of all of those passed.
    bool verified = false;
    /// Failed trials that no bad node, bad link or later pass accounts for.
    std::vector<const Trial*> unexplained;

    Members with(Standing wanted, std::size_t below) const;
};

/// The result points into `trials`.
Knowledge assess(const Problem& problem, std::span<const Trial> trials);

/// The next round's tests, which share no node. None when nothing more can be learnt.
std::vector<Members> planRound(const Problem& problem, std::span<const Trial> trials);

/// Tests that halve the pairs within `failing` that could be its bad link. None if no pair could be.
std::vector<Members> planLinkHunt(const Members& failing, std::span<const Trial> trials);

bool holds(const Members& members, std::size_t node);

} // namespace faultline::bisect
