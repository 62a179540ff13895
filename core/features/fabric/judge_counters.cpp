#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/fabric/counter_course.h"
#include "core/features/fabric/judgement.h"
#include "core/features/fabric/present/names.h"
#include "core/features/fabric/settings.h"

#include <fmt/format.h>

#include <set>

namespace faultline::fabric {
namespace {

using Basis = CounterCourse::Basis;

/// The least count that names a cable, and the least growth in a day that drains it.
struct Limits {
    double count = 0;
    double perDay = 0;
    /// How many times the usual count it must be.
    double aboveUsual = 0;
};

Limits limitsOf(PortCounter counter, const Settings& settings) {
    const auto errors = settings.number(setting::leastPortErrors);
    const auto above = settings.number(setting::aboveLikePorts);
    const auto downs = settings.number(setting::leastLinkDowns);
    switch (counter) {
    case PortCounter::symbolErrors:
    case PortCounter::receiveErrors: return {errors, errors, above};
    case PortCounter::linkDowns: return {downs, downs / 2, 3};
    case PortCounter::bitErrorRate: return {settings.number(setting::worstBitErrorRate), 0, 0};
    default: return {errors / 10, errors / 20, above};
    }
}

std::string amountOf(PortCounter counter, double amount) {
    static constexpr std::array nouns = {"symbol error",   "receive error", "link integrity error",
                                         "buffer overrun", "link recovery", "link down"};
    return counted(static_cast<std::size_t>(std::min(amount, 1e18)), nouns.at(indexOf(counter)));
}

/// "leaf1 port 13 counts 4,211 symbol errors", without a full stop.
Phrase clauseOf(const Fabric& fabric, const CounterCourse& course) {
    const auto amount = amountOf(course.series->counter, course.amount);
    auto text = nameOf(fabric, course.series->port);
    if (course.basis == Basis::size) {
        return text + " counts " + amount + (course.isSaturated ? ", which is the counter's limit" : "");
    }
    if (course.basis == Basis::stuck) {
        return text + " stays at " + amount + ", the counter's limit, so any growth is hidden";
    }
    return text + fmt::format(" counted {}{} in {}, up to {}{}",
                              course.isSaturated || course.wasReset ? "at least " : "", amount,
                              displayDuration(*course.to->time - *course.from->time),
                              displayTime(*course.to->time),
                              course.wasReset ? ", across a reset of the counter" : "");
}

/// The upper quartile of `amounts` and as many `zeros`; of a few, their median. Four are too few to excuse
/// each other.
double usualAmong(std::vector<double> amounts, std::size_t zeros) {
    constexpr std::size_t few = 4;
    constexpr std::size_t many = 16;
    const auto all = amounts.size() + zeros;
    const auto place = all / (all >= many ? 4 : 2);
    if (all <= few || place >= amounts.size()) {
        return 0;
    }
    std::ranges::nth_element(amounts, amounts.begin() + static_cast<std::ptrdiff_t>(place), std::greater());
    return amounts[place];
}

class CounterJudge {
public:
    CounterJudge(Judgement& judgement, const Settings& settings)
        : judgement_(&judgement), fabric_(judgement.fabric.get()) {
        for (std::size_t at = 0; at < portCounterCount; ++at) {
            limits_.at(at) = limitsOf(idAt<PortCounter>(at), settings);
        }
        for (const auto& series : fabric_->series) {
            const auto course = courseOf(*fabric_, series, limitsFor(series.counter).perDay);
            auto& worst = worst_.at(indexOf(series.counter)).try_emplace(series.cable, course).first->second;
            worst = rankOf(course) > rankOf(worst) ? course : worst;
        }
        for (const auto& [listing, when] : fabric_->listings) {
            // ibqueryerrors leaves out the clean ports. If it is cut short, it does not say how many those
            // are.
            if (listing->tool == FabricListing::Tool::ibqueryerrors) {
                cablesAsked_ = std::max<std::size_t>(
                    cablesAsked_, listing->portsAsked > 0 ? listing->portsAsked / 2 : UINT32_MAX);
            }
        }
    }

    /// Before the cables, since the errors of a switch's ports are no fault of their cables.
    void judgeSwitches(Problem problem) {
        std::map<CableAt, const CounterCourse*> erring;
        for (std::size_t counter = 0; counter <= indexOf(PortCounter::linkDowns); ++counter) {
            for (const auto& [cable, course] : worst_.at(counter)) {
                if (problemOf(course.series->counter) == problem &&
                    course.amount >= limits_.at(counter).count) {
                    erring.try_emplace(cable, &course);
                }
            }
        }
        for (const auto at : erring.empty() ? std::span<const DeviceAt>() : fabric_->switches) {
            const auto& device = fabric_->devices[at];
            const auto own = mappedIfPresent(device.cables, [&](CableAt cable) {
                return erring.contains(cable) ? std::optional(erring.at(cable)) : std::nullopt;
            });
            const auto others =
                std::max(fabric_->cables.size(), device.isDumped ? 0 : cablesAsked_) - device.cables.size();
            if (areNearlyAll(own.size(), device) && (erring.size() - own.size()) * 2 <= others) {
                blameSwitch(at, problem, own);
            }
        }
    }

    void judgeCables(PortCounter counter) {
        const auto& limits = limitsFor(counter);
        const std::array usual = {usualOf(counter, false), usualOf(counter, true)};
        for (const auto& [cable, course] : worst_.at(indexOf(counter))) {
            if (blamedOnSwitch_.contains({cable, problemOf(counter)})) {
                continue;
            }
            if (course.amount < (course.basis == Basis::growth ? limits.perDay : limits.count)) {
                noteOldCount(course);
                continue;
            }
            const auto like = usual.at(fabric_->isTrunk(fabric_->cables[cable]) ? 1 : 0);
            judgeCable(course, std::max(like, explainedByBoots(cable, counter)));
        }
        if (const auto most = std::ranges::max(usual);
            most >= limits.count && counter != PortCounter::linkDowns) {
            judgement_->remarks.push_back(
                {Tone::notice,
                 fmt::format(
                     "Many ports count {} or more, so that alone names no cable. Clear the counters, and "
                     "read them again after a day's work.",
                     amountOf(counter, most))});
        }
    }

    /// A bad cable often moves several counters, of which the gravest is told in full.
    void addReasonsOfCables() {
        for (auto& [key, counters] : named_) {
            std::ranges::stable_sort(counters, {}, &Named::action);
            const auto& [action, course, usual] = counters[0];
            const auto others = mapped<Phrase>(std::span(counters).subspan(1), [](const Named& each) {
                return amountOf(each.course->series->counter, each.course->amount);
            });
            addReason(
                judgement_->ofCables, key.first,
                reasonOf(*course, action,
                         clauseOf(*fabric_, *course) + "." +
                             (usual > 0 ? fmt::format(" Like ports count {}.", formatNumber(usual, 0)) : "") +
                             (others.empty() ? Phrase() : " The cable also has " + listed(others) + ".")));
        }
    }

    void judgeBitErrors() {
        const auto limit = limitsFor(PortCounter::bitErrorRate).count;
        for (const auto& [cable, course] : worst_.at(indexOf(PortCounter::bitErrorRate))) {
            if (course.amount >= limit) {
                addReason(judgement_->ofCables, cable,
                          reasonOf(course,
                                   course.amount >= limit * 1000 ? NodeAction::drain : NodeAction::retest,
                                   nameOf(*fabric_, course.series->port) +
                                       fmt::format(" has a bit error rate of {:.0e} after correction, where "
                                                   "{:.0e} is the limit.",
                                                   course.amount, limit)));
            }
        }
        for (const auto& [cable, complaint] : fabric_->complaints) {
            const auto& [words, sight] = complaint;
            addReason(judgement_->ofCables, cable,
                      {Problem::errors,
                       NodeAction::retest,
                       fmt::format("mlxlink says: {}{}", words, words.ends_with('.') ? "" : "."),
                       {fabric_->evidenceOf(sight)},
                       fabric_->whenOf(sight)});
        }
    }

private:
    struct Named {
        NodeAction action;
        const CounterCourse* course;
        double usual;
    };

    const Limits& limitsFor(PortCounter counter) const { return limits_.at(indexOf(counter)); }

    static Problem problemOf(PortCounter counter) {
        return counter == PortCounter::linkDowns ? Problem::flaps : Problem::errors;
    }

    /// Of a cable's two ends, the one that is known to grow counts.
    static std::pair<bool, double> rankOf(const CounterCourse& course) {
        return {course.basis == Basis::growth, course.amount};
    }

    static bool areNearlyAll(std::size_t ports, const Device& device) {
        // Without a dump, only the ports with errors are known.
        const std::size_t least = device.isDumped ? 3 : 8;
        const auto all = device.cables.size();
        return ports >= least && (all <= 4 ? ports == all : ports * 4 >= all * 3);
    }

    double amountOn(CableAt cable, PortCounter counter) const {
        const auto& courses = worst_.at(indexOf(counter));
        const auto found = courses.find(cable);
        return found == courses.end() ? 0 : found->second.amount;
    }

    /// Hosts boot more often than switches do, so trunks are compared with trunks.
    double usualOf(PortCounter counter, bool ofTrunks) const {
        std::vector<double> amounts;
        std::size_t zeros = 0;
        bool isDumped = false;
        for (CableAt at = 0; at < fabric_->cables.size(); ++at) {
            const auto& cable = fabric_->cables[at];
            isDumped = isDumped || fabric_->lowerOf(cable).isDumped;
            if (cable.isCounted && !blamedOnSwitch_.contains({at, problemOf(counter)}) &&
                (counter != PortCounter::linkDowns || fabric_->isTrunk(cable) == ofTrunks)) {
                const auto amount = amountOn(at, counter);
                amount > 0 ? amounts.push_back(amount) : void(++zeros);
            }
        }
        const auto unlisted =
            isDumped && cablesAsked_ < UINT32_MAX ? 0 : cablesAsked_ - std::min(cablesAsked_, amounts.size());
        return usualAmong(std::move(amounts), std::max(zeros, unlisted));
    }

    /// A boot takes all of a host's or a switch's links down alike, and a link that trains counts symbol
    /// errors.
    double explainedByBoots(CableAt at, PortCounter counter) const {
        constexpr double mostBoots = 50;
        const bool isDowns = counter == PortCounter::linkDowns;
        if (!isDowns && (counter != PortCounter::symbolErrors || amountOn(at, PortCounter::linkDowns) == 0)) {
            return 0;
        }
        const auto& cable = fabric_->cables[at];
        double most = 0;
        for (const auto end : cable.ends()) {
            const auto& device = fabric_->devices[end.device];
            auto others = device.node != noNode ? fabric_->cablesOfNode[indexOf(device.node)] : device.cables;
            std::erase_if(others,
                          [&](CableAt other) { return other == at || !fabric_->cables[other].isCounted; });
            // One other cable may be as bad.
            if (others.size() >= (isDowns ? 1U : 3U) &&
                (device.node != noNode || (isDowns && device.isDumped && others.size() > 2))) {
                auto amounts = mapped(others, [&](CableAt other) { return amountOn(other, counter); });
                std::ranges::sort(amounts);
                most = std::max(most, amounts[(amounts.size() - 1) / 2]);
            }
        }
        return isDowns ? std::min(most, mostBoots) : most;
    }

    NodeAction actionFor(const CounterCourse& course, double excess) const {
        const auto& limits = limitsFor(course.series->counter);
        if (course.basis == Basis::growth && excess >= limits.perDay * course.days()) {
            const bool mayBeTraining = course.series->counter == PortCounter::symbolErrors &&
                                       amountOn(course.series->cable, PortCounter::linkDowns) > 0;
            return mayBeTraining ? NodeAction::retest : NodeAction::drain;
        }
        if (excess < limits.count) {
            return NodeAction::healthy;
        }
        return course.isSaturated || (course.basis == Basis::size && excess >= limits.count * 10)
                   ? NodeAction::retest
                   : NodeAction::monitor;
    }

    Reason reasonOf(const CounterCourse& course, NodeAction action, Phrase text) const {
        Reason reason{problemOf(course.series->counter),
                      action,
                      std::move(text),
                      {fabric_->evidenceOf(course.to->sight)},
                      fabric_->whenOf(course.to->sight)};
        reason.when.time = course.to->time;
        if (const auto from = fabric_->evidenceOf(course.from->sight);
            from != reason.evidence[0] && course.from->value > 0) {
            reason.evidence.push_back(from);
        }
        return reason;
    }

    void judgeCable(const CounterCourse& course, double usual) {
        const auto counter = course.series->counter;
        const auto action = actionFor(course, course.amount - usual);
        if (action != NodeAction::healthy && course.amount >= usual * limitsFor(counter).aboveUsual) {
            named_[{course.series->cable, problemOf(counter)}].push_back({action, &course, usual});
        }
    }

    /// Someone who has seen a large count wants to know why it names no cable.
    void noteOldCount(const CounterCourse& course) {
        const auto& series = *course.series;
        const auto& most = *std::ranges::max_element(series.readings, {}, &CounterSeries::Reading::value);
        const auto& last = series.readings.back();
        if (most.value < limitsFor(series.counter).count * 10) {
            return;
        }
        const auto since = most.time ? " by " + displayTime(*most.time) : "";
        const auto* after = last.value < most.value ? ", and few or none since the counter was reset."
                                                    : ", and few or none lately.";
        addReason(judgement_->ofCables, series.cable,
                  {problemOf(series.counter),
                   NodeAction::healthy,
                   nameOf(*fabric_, series.port) + " had counted " + amountOf(series.counter, most.value) +
                       since + after,
                   {fabric_->evidenceOf(most.sight)},
                   fabric_->whenOf(last.sight)});
    }

    void blameSwitch(DeviceAt at, Problem problem, std::vector<const CounterCourse*> courses) {
        std::ranges::stable_sort(courses, std::greater(),
                                 [](const CounterCourse* each) { return rankOf(*each); });
        const auto& device = fabric_->devices[at];
        const auto& typical = *courses[courses.size() / 2];
        const auto ports = device.isDumped ? fmt::format("{} of its {}", courses.size(),
                                                         counted(device.cables.size(), "cable"))
                                           : fmt::format("{} of its cables", courses.size());
        const auto* what = problem == Problem::flaps ? "have gone down, so it restarts or loses power"
                                                     : "count errors, so the cause is not in any one";
        addReason(judgement_->ofSwitches, at,
                  reasonOf(typical,
                           std::min(actionFor(typical, typical.amount),
                                    problem == Problem::flaps ? NodeAction::monitor : NodeAction::retest),
                           fmt::format("{} {}. For one, ", ports, what) + clauseOf(*fabric_, typical) + "."));
        for (const auto* course : courses) {
            // A cable that is far worse than the rest has a fault of its own too.
            if (course->series->counter != typical.series->counter || course->amount < typical.amount * 100) {
                blamedOnSwitch_.emplace(course->series->cable, problem);
                addReason(judgement_->ofCables, course->series->cable,
                          reasonOf(*course, NodeAction::healthy,
                                   clauseOf(*fabric_, *course) + ". That is put down to the switch " +
                                       device.name + "."));
            }
        }
    }

    Judgement* judgement_;
    const Fabric* fabric_;
    std::array<Limits, portCounterCount> limits_;
    /// By counter and cable, that of its worse end.
    std::array<std::map<CableAt, CounterCourse>, portCounterCount> worst_;
    std::map<std::pair<CableAt, Problem>, std::vector<Named>> named_;
    std::size_t cablesAsked_ = 0;
    std::set<std::pair<CableAt, Problem>> blamedOnSwitch_;
};

} // namespace

void judgeCounters(Judgement& judgement, const Settings& settings) {
    CounterJudge counters(judgement, settings);
    counters.judgeSwitches(Problem::errors);
    counters.judgeSwitches(Problem::flaps);
    for (std::size_t counter = 0; counter <= indexOf(PortCounter::linkDowns); ++counter) {
        counters.judgeCables(idAt<PortCounter>(counter));
    }
    counters.addReasonsOfCables();
    counters.judgeBitErrors();
}

} // namespace faultline::fabric
