// A link's rate is judged by its own past and by like cables. What both its ends support says little: a
// switch port that is split in two, or a cable of an older kind, is slower by design.
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/fabric/judgement.h"

#include <fmt/format.h>

namespace faultline::fabric {
namespace {

/// How many cables run at each rate.
class RateTally {
public:
    void add(LinkRate rate) {
        ++counts_[rate];
        ++all_;
    }
    std::size_t size() const { return all_; }
    /// The commonest rate; of two as common, the faster.
    LinkRate usual() const {
        return std::ranges::max_element(
                   counts_, {}, [](const auto& entry) { return std::pair(entry.second, entry.first.gbps()); })
            ->first;
    }
    std::size_t fasterThan(LinkRate rate) const {
        return sumOf(counts_,
                     [&](const auto& entry) { return entry.first.gbps() > rate.gbps() ? entry.second : 0; });
    }

private:
    std::map<LinkRate, std::size_t> counts_;
    std::size_t all_ = 0;
};

class RateJudge {
public:
    explicit RateJudge(Judgement& judgement)
        : judgement_(&judgement), fabric_(judgement.fabric.get()),
          hostKinds_(hostKindsOf(*fabric_->snapshot)) {
        std::map<std::tuple<int, std::uint32_t, std::string>, std::uint32_t> groups;
        for (const auto& cable : fabric_->cables) {
            groupOfCable_.push_back(groups.try_emplace(likenessOf(cable), groups.size()).first->second);
            ofGroups_.resize(groups.size());
            if (isRated(cable)) {
                ofGroups_[groupOfCable_.back()].add(cable.rate);
                ofAll_.add(cable.rate);
            }
        }
    }

    void judge(CableAt at) {
        const auto& cable = fabric_->cables[at];
        if (!isRated(cable)) {
            return;
        }
        if (cable.fastest.gbps() > cable.rate.gbps()) {
            const auto then = fabric_->whenOf(cable.fastestSeen);
            add(at, isAfter(fabric_->whenOf(cable.rateSeen), then) ? NodeAction::drain : NodeAction::retest,
                fmt::format("and ran at {} {}", cable.fastest.label(),
                            then.time ? "on " + displayTime(*then.time) : "in another listing"),
                cable.fastestSeen);
            return;
        }
        const auto& like = ofGroups_[groupOfCable_[at]];
        // A link that cannot train falls back to one lane, or to the slowest speed.
        const auto& wider = like.size() >= few ? like : ofAll_;
        const auto usual = wider.usual();
        const bool fellBack =
            (cable.rate.lanes == 1 && usual.lanes > 1) ||
            (cable.rate.speed == LinkSpeed::sdr && usual.speed > LinkSpeed::sdr && cable.best != cable.rate);
        if (fellBack) {
            add(at, NodeAction::drain, "where like cables run at " + usual.label());
        } else if (like.size() >= few && usual.gbps() > cable.rate.gbps() && !isSlowByDesign(at)) {
            const auto ifTold = cable.best == cable.rate ? NodeAction::monitor : NodeAction::drain;
            add(at, cable.best.isKnown() ? ifTold : NodeAction::retest,
                "where like cables run at " + usual.label());
        } else if (like.size() < few && cable.rate.lanes < 4 && cable.best.lanes == 4) {
            add(at, NodeAction::drain, "though both its ends can do 4x");
        } else if (ofAll_.size() < few && cable.rate.lanes == 1 && cable.rate.speed < LinkSpeed::ndr) {
            add(at, NodeAction::retest, "which is one lane where a cable has four");
        }
    }

private:
    static constexpr std::size_t few = 3;

    static bool isRated(const Cable& cable) { return cable.rate.isKnown() && !cable.lacked; }

    /// Trunks between the same tiers are alike, and so are the cables of one adapter on like hosts.
    std::tuple<int, std::uint32_t, std::string> likenessOf(const Cable& cable) const {
        const auto& lower = fabric_->lowerOf(cable);
        if (lower.node != noNode) {
            return {0, hostKinds_[indexOf(lower.node)], lower.hasOwnName ? deviceNameOf(lower.name) : ""};
        }
        if (!lower.isSwitch()) {
            return {1, 0, std::string(lower.description)};
        }
        return {2 + lower.tier, cable.upper ? fabric_->devices[cable.upper->device].tier : 0, ""};
    }

    /// Its neighbours are as slow, as in a part of the cluster that is of an older generation.
    bool isSlowByDesign(CableAt at) const {
        const auto& cable = fabric_->cables[at];
        const auto& like = ofGroups_[groupOfCable_[at]];
        const auto asSlow = like.size() - like.fasterThan(cable.rate);
        if (asSlow > 1 && asSlow * (cable.upper ? 2 : 4) > like.size()) {
            return true;
        }
        return std::ranges::any_of(cable.ends(), [&](End end) {
            const auto& device = fabric_->devices[end.device];
            RateTally others;
            for (const auto other :
                 device.node != noNode ? fabric_->cablesOfNode[indexOf(device.node)] : device.cables) {
                if (other != at && isRated(fabric_->cables[other]) &&
                    (device.node != noNode || groupOfCable_[other] == groupOfCable_[at])) {
                    others.add(fabric_->cables[other].rate);
                }
            }
            return others.size() >= 2 &&
                   others.fasterThan(cable.rate) * (device.node != noNode ? others.size() : 2) <
                       others.size();
        });
    }

    void add(CableAt at, NodeAction action, const std::string& beside, std::optional<Sight> also = {}) {
        const auto& cable = fabric_->cables[at];
        Reason reason{Problem::slow,
                      action,
                      fmt::format("It runs at {}, {}.", cable.rate.label(), beside),
                      {fabric_->evidenceOf(cable.rateSeen)},
                      fabric_->whenOf(cable.rateSeen)};
        if (also) {
            reason.evidence.push_back(fabric_->evidenceOf(*also));
        }
        addReason(judgement_->ofCables, at, std::move(reason));
    }

    Judgement* judgement_;
    const Fabric* fabric_;
    std::vector<std::uint32_t> hostKinds_;
    std::vector<std::uint32_t> groupOfCable_;
    std::vector<RateTally> ofGroups_;
    RateTally ofAll_;
};

void judgeIdleLinks(Judgement& judgement) {
    const auto& fabric = *judgement.fabric;
    const auto idle = indexesWhere<CableAt>(fabric.cables.size(), [&](CableAt at) {
        return fabric.cables[at].state == LinkState::idle && !fabric.cables[at].lacked;
    });
    const bool areMost = idle.size() > 2 && idle.size() * 2 > fabric.cables.size();
    if (areMost) {
        judgement.remarks.push_back(
            {Tone::bad, fmt::format("{} of {} are up but not active, so no subnet manager is running.",
                                    Value(idle.size()).text(0), counted(fabric.cables.size(), "link"))});
    }
    for (const auto at : areMost ? std::span<const CableAt>() : idle) {
        const auto seen = fabric.cables[at].seen;
        addReason(judgement.ofCables, at,
                  {Problem::idle,
                   NodeAction::retest,
                   "Its link is up, but the subnet manager has not made it active.",
                   {fabric.evidenceOf(seen)},
                   fabric.whenOf(seen)});
    }
}

} // namespace

void judgeRates(Judgement& judgement) {
    RateJudge rates(judgement);
    for (CableAt at = 0; at < judgement.fabric->cables.size(); ++at) {
        rates.judge(at);
    }
    judgeIdleLinks(judgement);
}

} // namespace faultline::fabric
