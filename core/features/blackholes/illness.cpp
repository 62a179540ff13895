#include "core/features/blackholes/illness.h"

#include "core/stats/counts.h"

#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace faultline::blackholes {
namespace {

using health::Sign;
using Minute = std::chrono::sys_time<std::chrono::minutes>;

/// How often a message was logged. Lines of one node in one minute count once.
struct LineCounts {
    std::size_t here = 0;
    std::size_t elsewhere = 0;
    Evidence first;
    std::pair<NodeId, Minute> last = {noNode, {}};

    bool isNewMinute(NodeId node, Time time) {
        const std::pair now(node, std::chrono::floor<std::chrono::minutes>(time));
        return std::exchange(last, now) != now;
    }
};

/// The log probability of `logged.here` or more in the period, at the rate of all other nodes and times.
double logChance(const LineCounts& logged, const Log& log, const Period& period) {
    const double watched = secondsOf(log.period()->length()) * static_cast<double>(log.nodesInOrder.size());
    const double share = secondsOf(period.length()) /
                         std::max(watched - secondsOf(period.length()), secondsOf(period.length()));
    return stats::logPoissonTail(logged.here, (static_cast<double>(logged.elsewhere) + 0.5) * share);
}

Diagnosis byChecks(const health::Signs& signs, NodeId node, const Period& period, bool dated) {
    // A node is often checked only on the morning after.
    const Period examined{period.start, period.end + std::chrono::hours(24)};
    const Sign* best = nullptr;
    const auto worth = [](const Sign* sign) {
        return std::pair(sign->tone == Tone::bad, sign->illness->eatsJobs);
    };
    for (const auto& sign : signs.of(node)) {
        const bool fits = dated ? sign.time && examined.has(*sign.time) : !sign.time && !sign.cleared;
        if (fits && (sign.kind != Sign::Kind::line || !dated) && sign.tone != Tone::unknown &&
            sign.illness != &catalog::otherIllness() && (sign.tone == Tone::bad || sign.illness->eatsJobs) &&
            (best == nullptr || worth(&sign) > worth(best))) {
            best = &sign;
        }
    }
    return best == nullptr ? Diagnosis() : Diagnosis{best->illness, {signs.evidenceOf(*best)}};
}

Diagnosis byKnownLines(const health::Signs& signs, NodeId node, const Period& period) {
    std::map<const catalog::Illness*, LineCounts> logged;
    for (const auto& sign : signs.all) {
        if (sign.kind != Sign::Kind::line || !sign.time ||
            !logged[sign.illness].isNewMinute(sign.node, *sign.time)) {
            continue;
        }
        auto& count = logged[sign.illness];
        if (sign.node != node || !period.has(*sign.time)) {
            ++count.elsewhere;
        } else if (count.here++ == 0) {
            count.first = signs.evidenceOf(sign);
        }
    }
    Diagnosis diagnosis;
    double best = std::log(2e-4);
    for (const auto& [illness, count] : logged) {
        // In a short log, it is enough that the illness shows on no other node and at no other time.
        const double chance =
            count.here == 0 ? 0 : logChance(count, *signs.log, period) - (count.elsewhere == 0 ? 10 : 0);
        if (chance < best) {
            best = chance;
            diagnosis = {illness, {count.first}};
        }
    }
    return diagnosis;
}

/// Diagnoses from the words of error messages that no signature matches.
Diagnosis byOtherLines(const Log& log, NodeId node, const Period& period) {
    static const RE2 errorWords(
        R"((?i)fail|error|cannot|can't|could ?n.t|unable|denied|refused|timed? ?out|\b(not|no|down|full|lost|missing|dead|degraded|skew)\b)");
    static const RE2 jobsOwnEnd(
        R"((?i)exit(ed)?[ _](with )?(code|status)|done with job|job_complete|Xid|segfault)");
    std::map<TemplateId, LineCounts> logged;
    std::vector<std::size_t> lines(log.templates.size());
    for (const auto row : log.between(period.start, period.end)) {
        if (const auto& kind = log.kind(row); log.node(row) == node && kind.signature == nullptr) {
            auto& count = logged[kind.phrase];
            count.first = count.here == 0 ? log.evidence(row) : count.first;
            count.here += count.isNewMinute(node, log.clockTime(row)) ? 1 : 0;
            ++lines[indexOf(kind.phrase)];
        }
    }
    std::erase_if(logged, [&](const auto& entry) {
        const auto text = log.templates[indexOf(entry.first)].text();
        return entry.second.here < 3 || !RE2::PartialMatch(text, errorWords) ||
               RE2::PartialMatch(text, jobsOwnEnd);
    });
    if (logged.empty()) {
        return {};
    }
    Diagnosis diagnosis;
    std::pair best(true, 0.0);
    for (auto& [phrase, count] : logged) {
        count.elsewhere = log.templates[indexOf(phrase)].lines - lines[indexOf(phrase)];
        const auto* illness = catalog::illnessInWords(log.templates[indexOf(phrase)].text());
        const std::pair rank(illness == nullptr, logChance(count, log, period));
        if ((rank.second < std::log(1e-8) || count.elsewhere == 0) && rank <= best) {
            best = rank;
            diagnosis = {illness, {count.first}};
        }
    }
    return diagnosis;
}

} // namespace

Diagnosis diagnose(const health::Signs& signs, NodeId node, const Period& period) {
    auto unknownLines = byOtherLines(*signs.log, node, period);
    for (const auto& diagnosis : {byChecks(signs, node, period, true), byKnownLines(signs, node, period),
                                  unknownLines, byChecks(signs, node, period, false)}) {
        if (diagnosis.illness != nullptr) {
            return diagnosis;
        }
    }
    return unknownLines;
}

} // namespace faultline::blackholes
