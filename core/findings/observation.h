#pragma once

#include "core/catalog/faults.h"
#include "core/cluster/when.h"
#include "core/findings/pages.h"
#include "core/findings/proof.h"

#include <functional>

namespace faultline::findings {

/// A node, or a part of one.
struct NodePart {
    NodeId node{};
    Part part = {};
    /// Of the GPU that was in that slot at the time, where the case tells.
    std::string_view serial = {};
    std::string_view uuid = {};

    bool namesCard() const { return !serial.empty() || !uuid.empty(); }
    /// False where nothing tells.
    bool isOtherCardThan(const NodePart& other) const {
        const auto differ = [](std::string_view a, std::string_view b) {
            return !a.empty() && !b.empty() && a != b;
        };
        // Two GPUs may share a serial, as those of one board do.
        return differ(serial, other.serial) || differ(uuid, other.uuid);
    }
};

/// An observation, spelt out for people. No rule reads it.
struct Account {
    /// A sentence without its full stop.
    Phrase text;
    std::vector<Evidence> evidence = {};
    /// The page that shows it and, on the Outliers page, the test.
    Term page = {};
    std::string_view test = {};
    /// Where the evidence suggests something better than the fault's own advice.
    std::string_view advice = {};
    /// The text already says when.
    bool isDated = false;
    /// What the result itself says of the GPU.
    Gpu gpu = {};
    /// The NCCL run that would decide. With no nodes, any healthy partner will do.
    std::vector<NodeId> run = {};
    std::string_view collective = {};
    Proof proof = {};
    /// How far it is from its peers, by its own feature's measure. Of many nodes with one fault, the furthest
    /// is told in full.
    double distance = 0;
};

enum class Effect : std::uint8_t {
    opens,
    /// A test was passed.
    passes,
    /// The source says that `fault` has ended or, with none, whatever it reported of the subject's part.
    closes,
    boots,
    /// The scheduler put the node back in service.
    resumes,
    /// Any other sign of life.
    lives,
    /// The subject's card is in its slot.
    identifies,
    /// The engineer vouched, at `when.imported`, for all that the case held of the node.
    vouches
};

/// One thing that the evidence says of a subject at one time.
struct Observation {
    NodePart subject;
    Effect effect = Effect::opens;
    When when;
    const catalog::Fault* fault = nullptr;
    /// For people, where it says more than the fault's title: "Lustre request timed out".
    std::string_view title = {};

    /// The test that found the fault, or was passed; null for anything else.
    const catalog::Retest* test = nullptr;
    /// Which of its checks or metrics; empty for all. Faults with other checks are followed apart.
    std::string_view check = {};
    /// A pass closes a failure of the same check only if it is at least as deep, as in counting as many
    /// ports.
    std::uint32_t depth = 0;
    /// A pass that stands for its whole test, and so can close a fault that something else found.
    bool whole = false;
    /// For a pass of dcgmi diag, the level of its test; else 0.
    int dcgmLevel = 0;
    /// The test to run again, if not the fault's own.
    const catalog::Retest* retest = nullptr;

    /// The card showed this fault in another slot, and has been moved here.
    bool cameWithCard = false;

    /// How many bursts of lines it stands for.
    std::uint32_t bursts = 1;
    /// Called only for what is shown, since a drag may open a fault on every node of a fleet.
    std::function<Account()> account = {};

    const catalog::Retest& testToPass() const { return retest != nullptr ? *retest : *fault->test; }
};

} // namespace faultline::findings
