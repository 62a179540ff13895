#include "core/findings/closing.h"

#include <algorithm>
#include <map>

namespace faultline::findings {
namespace {

using catalog::FaultClass;

bool follows(const Observation& later, const Observation& earlier) {
    // One file may hold several tools' output, and one tool's pass does not answer another's complaint.
    const bool sameVisit = later.when.source == earlier.when.source && later.test != earlier.test &&
                           later.test != nullptr && earlier.test != nullptr;
    return !sameVisit && isAfter(later.when, earlier.when);
}

bool followsAll(const Observation& later, const Episode& episode) {
    // The sightings of no known time stand last, and the latest dated one stands just before them.
    for (auto each = episode.sightings.rbegin(); each != episode.sightings.rend(); ++each) {
        if (!follows(later, **each)) {
            return false;
        }
        if ((*each)->when.time) {
            break;
        }
    }
    return true;
}

bool answers(const Observation& pass, const Observation& failure) {
    if (!pass.subject.part.isNode() && pass.subject.part != failure.subject.part) {
        return false;
    }
    const auto& test = pass.test->key;
    if (failure.test != nullptr && failure.test->key == test) {
        return pass.depth >= failure.depth &&
               (pass.check == failure.check || (pass.whole && (pass.check.empty() || failure.check.empty())));
    }
    return pass.whole && (pass.dcgmLevel == 0 || pass.dcgmLevel >= failure.fault->dcgmLevel) &&
           (test == failure.testToPass().key || std::ranges::count(failure.fault->closedBy.tests, test) > 0);
}

/// How `other` would close the fault, if it came after it.
std::optional<Closing::By> closerIn(const Observation& other, const Observation& failure) {
    if (other.effect == Effect::passes && answers(other, failure)) {
        return Closing::By::test;
    }
    if (other.effect == Effect::closes) {
        const auto& part = other.subject.part;
        const bool fits = other.fault != nullptr
                              ? other.fault->id == failure.fault->id && other.check == failure.check &&
                                    (part.isNode() || part == failure.subject.part)
                              : part == failure.subject.part;
        return fits ? std::optional(Closing::By::source) : std::nullopt;
    }
    const bool showsLife = other.effect != Effect::vouches && other.effect != Effect::resumes;
    return failure.fault->closedBy.life && showsLife ? std::optional(Closing::By::life) : std::nullopt;
}

/// The first listing since the fault that has another GPU in its slot or, for a fault of no known slot, in
/// any.
const Observation* replacementIn(std::span<const Observation* const> others, const Episode& episode) {
    const auto& subject = episode.subject();
    std::map<std::string_view, const NodePart*> cards;
    for (const auto* other : others) {
        const auto& seen = other->subject;
        if (other->effect != Effect::identifies || (!subject.part.isNode() && seen.part != subject.part)) {
            continue;
        }
        auto& card = cards.try_emplace(seen.part.name, &seen).first->second;
        if (!followsAll(*other, episode)) {
            card = &seen;
        } else if (seen.isOtherCardThan(subject.namesCard() ? subject : *card)) {
            return other;
        }
    }
    return nullptr;
}

bool wasHeldAt(const Episode& episode, Time moment) {
    return std::ranges::all_of(episode.sightings,
                               [&](const Observation* each) { return each->when.imported <= moment; });
}

/// A worn-out part must first be replaced, as another serial or the engineer's note shows.
bool followsRepair(const Observation& pass, const Episode& episode, const Observation* voucher) {
    const auto* swap = episode.replacement;
    return pass.effect == Effect::passes &&
           ((swap != nullptr && (pass.when.source == swap->when.source || !isAfter(swap->when, pass.when))) ||
            (voucher != nullptr && pass.when.imported > voucher->when.imported));
}

} // namespace

std::optional<Time> Closers::endOfDaysWork(Time fault) {
    if (!jobs_) {
        jobs_ = population_->completedJobs(node_);
    }
    std::size_t count = 0;
    for (auto job = std::ranges::upper_bound(*jobs_, fault, {}, &Period::end); job != jobs_->end(); ++job) {
        if (job->start >= fault && ++count == rules_->workJobs) {
            return std::max(job->end, fault + rules_->workTime);
        }
    }
    return std::nullopt;
}

std::optional<Closing> Closers::closingByTime(const Episode& episode) {
    const auto seen = episode.last().when.end();
    if (!seen || episode.faultClass == FaultClass::wornOut) {
        return std::nullopt;
    }
    const auto& closedBy = episode.fault().closedBy;
    const auto& node = population_->nodes[indexOf(node_)];
    // The trace of a crash follows within minutes.
    const bool lastWords = episode.fault().mayCrash && node.lastHeard <= *seen + std::chrono::minutes(5);
    const auto watchedUntil = lastWords ? seen : node.watchedUntil;
    if (closedBy.quiet && *seen + rules_->quiet <= watchedUntil) {
        return Closing{Closing::By::quiet, *seen + rules_->quiet};
    }
    if (const auto done = closedBy.work ? endOfDaysWork(*seen) : std::nullopt;
        done && done <= population_->now) {
        return Closing{Closing::By::work, done};
    }
    if (closedBy.age && *seen + rules_->stale <= watchedUntil) {
        return Closing{Closing::By::age, *seen + rules_->stale};
    }
    return std::nullopt;
}

void Closers::settle(Episode& episode, const Observation* recurrence) {
    const auto inTime = [&](const Observation& other) {
        return recurrence == nullptr || isAfter(recurrence->when, other.when);
    };
    episode.closing = closingByTime(episode);
    if (episode.closing && recurrence != nullptr && !(recurrence->when.time > episode.closing->time)) {
        episode.closing.reset();
    }
    const auto* replacement = others_.empty() ? nullptr : replacementIn(others_, episode);
    episode.replacement = replacement != nullptr && inTime(*replacement) ? replacement : nullptr;
    const auto vouching = std::ranges::find_if(others_, [&](const Observation* other) {
        return other->effect == Effect::vouches && wasHeldAt(episode, other->when.imported);
    });
    episode.vouchedFor = vouching != others_.end();

    for (const auto* other : others_) {
        const bool restarts = other->effect == Effect::boots || other->effect == Effect::resumes;
        const auto by = closerIn(*other, episode.last());
        if ((!restarts && !by) || !followsAll(*other, episode) || !inTime(*other)) {
            continue;
        }
        episode.restart = restarts && episode.restart == nullptr ? other : episode.restart;
        if (by && (episode.faultClass != FaultClass::wornOut ||
                   followsRepair(*other, episode, episode.vouchedFor ? *vouching : nullptr))) {
            if (!episode.closing || (other->when.time && other->when.time < episode.closing->time)) {
                episode.closing = Closing{*by, other->when.time, other};
            }
            break;
        }
    }
}

} // namespace faultline::findings
