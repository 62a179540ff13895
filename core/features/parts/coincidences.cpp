#include "core/features/parts/coincidences.h"

#include "core/base/ranges.h"
#include "core/stats/counts.h"
#include "core/stats/fisher.h"
#include "core/stats/summary.h"

namespace faultline::parts {
namespace {

constexpr double significanceLevel = 0.05;

bool isOfSpeeds(const outliers::Fleet& fleet) {
    return !fleet.isOutcome() && !fleet.countsErrors();
}

SharedVersion amongFailing(const Versions& versions, const Variant& variant,
                           const std::vector<bool>& isFailing) {
    const auto failingOf = [&](const Variant& each) {
        return countIf(each.nodes, [&](NodeId node) { return isFailing[indexOf(node)]; });
    };
    SharedVersion shared{&versions, &variant, "", failingOf(variant), variant.nodes.size()};
    shared.otherHits = sumOf(versions.variants, failingOf) - shared.hits;
    shared.others = versions.nodeCount() - shared.outOf;
    return shared;
}

/// If k nodes have the version, how many of them are among the k slowest? `worstFirst` is of one model.
SharedVersion amongSlowest(const Versions& versions, const Variant& variant, const outliers::Fleet& fleet,
                           std::span<const outliers::Subject* const> worstFirst) {
    SharedVersion shared{&versions, &variant, fleet.title()};
    const auto has = [&](const outliers::Subject* each) {
        return std::ranges::binary_search(variant.nodes, idAt<NodeId>(each->ref.id));
    };
    const auto own = filtered(worstFirst, has);
    const auto others = filtered(worstFirst, std::not_fn(has));
    if (own.empty() || others.empty()) {
        return shared;
    }
    shared.outOf = own.size();
    shared.others = others.size();
    shared.hits = countIf(worstFirst.first(own.size()), has);
    shared.otherHits = own.size() - shared.hits;
    const auto theirs = *others[others.size() / 2]->value;
    shared.loss = theirs == 0 ? 0 : fleet.sign * (theirs - *own[own.size() / 2]->value) / std::abs(theirs);
    return shared;
}

std::vector<const outliers::Subject*> worstFirstOf(const outliers::Fleet& fleet, const Versions& versions) {
    std::vector<const outliers::Subject*> subjects;
    for (const auto& subject : fleet.subjects) {
        const auto has = [&](const Variant& variant) {
            return std::ranges::binary_search(variant.nodes, idAt<NodeId>(subject.ref.id));
        };
        if (subject.value && subject.ref.kind == Ref::Kind::node &&
            std::ranges::any_of(versions.variants, has)) {
            subjects.push_back(&subject);
        }
    }
    std::ranges::stable_sort(subjects, {},
                             [&](const outliers::Subject* each) { return fleet.sign * *each->value; });
    return subjects;
}

/// The start of each round of a test.
std::vector<Time> roundsOf(const outliers::Fleet& fleet) {
    std::vector<Time> times;
    std::ranges::for_each(fleet.subjects, [&](const auto& subject) {
        append(times, mappedIfPresent(subject.runs, &outliers::PastRun::time));
    });
    sortUnique(times);
    return mapped(
        indexesWhere(times.size(),
                     [&](std::size_t at) { return at == 0 || times[at] - times[at - 1] > gapBetweenRounds; }),
        [&](std::size_t at) { return times[at]; });
}

std::optional<Slowdown> slowdownOf(const outliers::Fleet& fleet) {
    constexpr double leastLoss = 0.02;
    constexpr std::size_t mostRounds = 50;
    const auto all = roundsOf(fleet);
    const auto rounds = std::span(all).last(std::min(all.size(), mostRounds));
    // By round: each subject's loss from that round to the last.
    std::vector<std::vector<double>> losses(rounds.size());
    for (const auto& subject : rounds.size() > 1 ? fleet.subjects : std::span<const outliers::Subject>()) {
        std::vector<std::optional<double>> values(rounds.size());
        for (const auto& run : subject.runs) {
            if (run.value > 0 && run.time >= rounds.front()) {
                values[static_cast<std::size_t>(std::ranges::upper_bound(rounds, *run.time) - rounds.begin() -
                                                1)] = run.value;
            }
        }
        for (std::size_t round = 0; round + 1 < rounds.size() && values.back(); ++round) {
            if (values[round]) {
                losses[round].push_back(fleet.sign * (*values[round] - *values.back()) / *values[round]);
            }
        }
    }
    std::optional<Slowdown> worst;
    for (const auto round :
         indexesWhere(losses.size(), [&](std::size_t at) { return !losses[at].empty(); })) {
        const auto& own = losses[round];
        const Slowdown found{fleet.title(), rounds[round],
                             rounds.back(), countIf(own, [](double loss) { return loss > 0; }),
                             own.size(),    stats::median(own)};
        if (found.loss >= std::max(leastLoss, worst ? worst->loss : 0) &&
            found.slower * 4 >= found.nodes * 3 &&
            stats::binomialTail(found.slower, found.nodes, 0.5) < significanceLevel) {
            worst = found;
        }
    }
    return worst;
}

} // namespace

std::vector<SharedVersion> findSharedVersions(const Drift& drift, const outliers::Fleets& fleets,
                                              const std::vector<bool>& isFailing) {
    constexpr double leastLoss = 0.01;
    std::vector<SharedVersion> tried;
    for (const auto& versions : drift.all) {
        // One node alone proves nothing. Its version is pointed out anyway.
        const auto variants = filtered(
            mapped(versions.variants, [](const Variant& each) { return &each; }),
            [&](const Variant* each) { return each->nodes.size() > 1 && !versions.others().empty(); });
        std::ranges::for_each(variants, [&](const Variant* each) {
            tried.push_back(amongFailing(versions, *each, isFailing));
        });
        for (const auto& fleet : fleets) {
            if (!variants.empty() && isOfSpeeds(*fleet)) {
                const auto subjects = worstFirstOf(*fleet, versions);
                std::ranges::for_each(variants, [&](const Variant* each) {
                    tried.push_back(amongSlowest(versions, *each, *fleet, subjects));
                });
            }
        }
    }
    std::erase_if(
        tried, [](const SharedVersion& each) { return each.hits + each.otherHits == 0 || each.others == 0; });
    for (auto& each : tried) {
        each.p = std::min(1.0, stats::fisherExact(each.hits, each.outOf, each.hits + each.otherHits,
                                                  each.outOf + each.others) *
                                   static_cast<double>(tried.size()));
    }
    std::erase_if(tried, [](const SharedVersion& each) {
        return each.p >= significanceLevel || (!each.test.empty() && each.loss < leastLoss);
    });
    std::ranges::stable_sort(tried, {}, &SharedVersion::p);
    return tried;
}

std::vector<Slowdown> findSlowdowns(const DriftPtr& drift,
                                    const std::shared_ptr<const outliers::Fleets>& fleets) {
    auto slowdowns = mappedIfPresent(
        *fleets, [](const auto& fleet) { return isOfSpeeds(*fleet) ? slowdownOf(*fleet) : std::nullopt; });
    std::ranges::stable_sort(slowdowns, std::greater(), &Slowdown::loss);
    for (auto& slowdown : slowdowns) {
        for (const auto& change : drift->changes) {
            // An inventory is often taken after the tests.
            if (change.seen > slowdown.before + gapBetweenRounds &&
                change.seen <= slowdown.after + std::chrono::days(2) &&
                change.nodes.size() * 2 >= slowdown.nodes) {
                slowdown.changes.push_back(&change);
            }
        }
    }
    return slowdowns;
}

} // namespace faultline::parts
