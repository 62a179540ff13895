#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/nccl/diagnosis.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace faultline::nccl {
namespace {

/// Counts the runs that show one pattern, and names the first.
class Examples {
public:
    void add(const JudgedRun& run) { first_ = count_++ == 0 ? &run : first_; }
    void tell(std::vector<Remark>& remarks, const Snapshot& snapshot, Tone tone, std::string_view noun,
              std::string_view meaning) const {
        if (count_ > 0) {
            const auto where = first_->nodes.size() <= 2 && !first_->nodes.empty()
                                   ? snapshot.list(first_->nodes)
                                   : Phrase(std::string(snapshot.source(first_->evidence.source).name()));
            remarks.push_back({tone, counted(count_, noun) + (count_ == 1 ? " (" : " (such as ") + where +
                                         ") " + std::string(meaning)});
        }
    }

private:
    const JudgedRun* first_ = nullptr;
    std::size_t count_ = 0;
};

void addRackPattern(const Diagnosis& diagnosis, std::vector<Remark>& remarks) {
    const auto& topology = diagnosis.snapshot().topology();
    std::set<GroupId> tested;
    std::set<GroupId> slow;
    for (const auto& run : diagnosis.judgement.runs) {
        if (run.counts && run.busbw && diagnosis.shows(run) &&
            diagnosis.judgement.classOf(run).extent == RunClass::Extent::rack) {
            const auto rack = commonRack(run.nodes, topology).value();
            tested.insert(rack);
            if (run.status == Status::slow) {
                slow.insert(rack);
            }
        }
    }
    const auto names = mapped<Phrase>(slow, [&](GroupId rack) { return Phrase(topology.shortName(rack)); });
    if (slow.size() > 1 && slow.size() == tested.size()) {
        remarks.push_back({Tone::bad, "Every rack is slow: suspect the fabric, the NCCL settings or the "
                                      "baseline, and not the nodes."});
    } else if (!slow.empty()) {
        remarks.push_back(
            {Tone::notice, fmt::format("{} of {} {} slow (", slow.size(), counted(tested.size(), "rack"),
                                       slow.size() == 1 ? "is" : "are") +
                               listed(names) +
                               "): one node or link can hold back a rack, and a bisection finds it."});
    }
}

/// Whether the run's busbw at the judged size is far below its own best at a smaller size.
bool collapses(const NcclRun& run, const JudgedRun& judged) {
    const auto* last = run.judgedRow();
    return judged.busbw && std::ranges::any_of(run.rows, [&](const auto& row) {
               return row.bytes < last->bytes && row.busbw() > 1.5 * *judged.busbw && row.busbw() > 1;
           });
}

} // namespace

std::vector<Remark> patternsIn(const Diagnosis& diagnosis) {
    const auto& judgement = diagnosis.judgement;
    const auto& snapshot = diagnosis.snapshot();
    std::vector<Remark> remarks;
    addRackPattern(diagnosis, remarks);

    Examples half;
    Examples nearZero;
    Examples collapsed;
    Examples unstable;
    Examples died;
    Examples wrong;
    Examples uncounted;
    std::map<std::tuple<std::size_t, std::vector<NodeId>, std::optional<Time>>, std::vector<const JudgedRun*>>
        repeats;
    for (const auto& run : judgement.runs) {
        if (!diagnosis.shows(run)) {
            continue;
        }
        const double share = run.status == Status::slow ? judgement.shareOf(run).value_or(1) : 1;
        for (const auto& [examples, shown] : {std::pair{&nearZero, share < 0.12},
                                              {&half, run.nodes.size() == 2 && share > 0.4 && share < 0.6},
                                              {&collapsed, collapses(snapshot.run(run.id), run)},
                                              {&died, run.status == Status::incomplete},
                                              {&wrong, run.status == Status::wrong},
                                              {&uncounted, !run.counts}}) {
            if (shown) {
                examples->add(run);
            }
        }
        if (run.busbw && run.counts) {
            repeats[{run.cohort, run.nodes, snapshot.run(run.id).time}].push_back(&run);
        }
    }
    for (const auto& [test, runs] : repeats) {
        const auto [slowest, fastest] = std::ranges::minmax(runs, {}, &JudgedRun::busbw);
        if (*slowest->busbw < 0.85 * *fastest->busbw) {
            unstable.add(*slowest);
        }
    }
    wrong.tell(remarks, snapshot, Tone::bad, "run",
               "computed wrong values: data is being corrupted, whatever the speed.");
    nearZero.tell(remarks, snapshot, Tone::notice, "run",
                  "ran near zero: a link is down or flapping, or NCCL fell back to sockets.");
    half.tell(
        remarks, snapshot, Tone::notice, "pair run",
        "ran at about half speed: a link trained at half its width or rate, or one of two paths is lost.");
    collapsed.tell(remarks, snapshot, Tone::notice, "run",
                   "peaked early and collapsed at large sizes: congestion, retransmits or throttling under "
                   "sustained load.");
    unstable.tell(
        remarks, snapshot, Tone::notice, "test",
        "differed by more than 15% between repeats: an intermittent link, or other traffic on the fabric.");
    died.tell(remarks, snapshot, Tone::notice, "run",
              "did not finish: a rank died, or the job hung or was cancelled.");
    uncounted.tell(
        remarks, snapshot, Tone::unknown, "run",
        "proved nothing: one rank, no host names, or no baseline and no like run to compare with.");
    return remarks;
}

} // namespace faultline::nccl
