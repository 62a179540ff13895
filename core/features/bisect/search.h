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

struct TestResult {
    Members members;
    bool passed = false;
    /// 0 for a test from before the bisection began.
    std::size_t round = 0;
    /// It computed wrong values. That may be intermittent, so no pass clears its nodes.
    bool corrupted = false;
};

struct Problem {
    /// Nodes numbered below this are searched. The rest, up to `total`, are good nodes lent as partners.
    std::size_t searched = 0;
    std::size_t total = 0;
    /// The nodes that the user says are good.
    Members vouched;
    /// The nodes that other evidence flags. They are tested first, but that does not make them bad.
    Members hinted;
    Strategy strategy = Strategy::fast;
};

enum class Standing : std::uint8_t {
    suspect,
    good,
    bad,
    /// It has passed a test, and has also failed with several good partners.
    erratic
};

/// What the test results prove. It is computed afresh from all of them, so their order hardly matters.
struct Assessment {
    std::vector<Standing> standing;
    std::vector<std::pair<std::size_t, std::size_t>> links;
    /// The searched nodes that can be used together: all but the bad, the erratic and one end of each link.
    Members remaining;
    /// The last test of all the `remaining` nodes together passed.
    bool verified = false;
    /// The failed tests that no bad node, bad link or later pass accounts for.
    std::vector<const TestResult*> unexplained;

    Members with(Standing wanted, std::size_t below) const;
};

/// The assessment points into `results`.
Assessment assess(const Problem& problem, std::span<const TestResult> results);

/// The next round's tests, which share no node. None when nothing more can be learnt.
std::vector<Members> planRound(const Problem& problem, std::span<const TestResult> results);

/// Tests that halve the pairs within `failing` that could be its bad link. None if no pair could be.
std::vector<Members> planLinkSearch(const Members& failing, std::span<const TestResult> results);

bool holds(const Members& members, std::size_t node);

} // namespace faultline::bisect
