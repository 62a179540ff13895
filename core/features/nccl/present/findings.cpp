#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/features/nccl/present/describe.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::nccl {
namespace {

constexpr std::size_t mostNamed = 8;

std::string gemmSays(std::optional<bool> low) {
    if (!low) {
        return {};
    }
    return *low ? " Its GEMM result is low too, so suspect a GPU."
                : " Its GEMM result is fine, so suspect its network.";
}

Phrase linkName(const Snapshot& snapshot, const Link& link) {
    return Phrase(snapshot.host(link.a)) + " – " + snapshot.host(link.b);
}

Phrase decidingTest(const Snapshot& snapshot, const BlamedNode& doubt) {
    if (doubt.test.size() == 1) {
        return "Test it with a node known to be good.";
    }
    return doubt.test.size() > 2 ? Phrase("Repeat the run.")
                                 : "Test " + snapshot.list(doubt.test) + " together.";
}

void addVerdictOnAll(const Diagnosis& diagnosis, std::vector<Remark>& remarks) {
    const auto& runs = diagnosis.judgement.runs;
    const auto any = [&](auto test) {
        return std::ranges::any_of(
            runs, [&](const JudgedRun& run) { return diagnosis.shows(run) && (run.*test)(); });
    };
    const bool byPeers = std::ranges::any_of(diagnosis.judgement.cohorts, [](const Cohort& cohort) {
        return !cohort.byBaseline && cohort.slowLine;
    });
    // If over three quarters of the runs are slow, the upper quartile is too, and fast runs exceed it.
    const auto outrunsItsPeers = [&](const JudgedRun& run) {
        return !diagnosis.judgement.cohorts[run.cohort].byBaseline && diagnosis.judgement.shareOf(run) > 1.3;
    };
    if (const auto fast = std::ranges::find_if(runs, outrunsItsPeers); fast != runs.end()) {
        remarks.push_back(
            {Tone::warning, fmt::format("A run reaches {} GB/s, far above the upper quartile of its like, so "
                                        "most of those may be slow. "
                                        "Give a baseline, or an expected value, to judge them by.",
                                        formatNumber(*fast->busbw, 2))});
    } else if (!any(&JudgedRun::fails)) {
        if (any(&JudgedRun::passes)) {
            remarks.push_back(
                {Tone::good,
                 byPeers ? "No NCCL run is slow beside its peers. With no baseline for them, they may all be."
                         : "No NCCL run is slow, and nobody is blamed."});
        }
    } else if (!any(&JudgedRun::passes)) {
        remarks.push_back(
            {Tone::warning,
             "No NCCL run passed, so no node is cleared. Check the baseline and the fabric first."});
    } else if (diagnosis.blame.bad.empty() && diagnosis.blame.unresolved.empty()) {
        remarks.push_back({Tone::notice, "No single node is at fault."});
    }
}

Section inspectRun(const Diagnosis& diagnosis, const JudgedRun& judged) {
    const auto& snapshot = diagnosis.snapshot();
    const auto& cohort = diagnosis.judgement.cohorts[judged.cohort];
    const auto status = termOf(judged.status);
    Section section{
        cohort.runClass.describe(),
        {Remark{status.tone, std::string(status.label) +
                                 (judged.busbw ? ": " + formatNumber(*judged.busbw, 2) + " GB/s" : "")}}};
    if (cohort.slowLine) {
        section.blocks.emplace_back(Remark{
            Tone::plain, fmt::format("Slow is below {} GB/s, by {}.", formatNumber(*cohort.slowLine, 2),
                                     cohort.byBaseline ? "the baseline"
                                                       : "the upper quartile of " +
                                                             counted(cohort.runs.size(), "like run"))});
    }
    for (const auto& failure : snapshot.run(judged.id).failures) {
        section.blocks.emplace_back(Remark{
            Tone::plain, Phrase(snapshot.host(failure.node)) +
                             (failure.witness ? " saw another rank go away." : " reported an error.")});
    }
    section.blocks.emplace_back(snapshot.quote(judged.evidence));
    return section;
}

Section inspectNode(const Diagnosis& diagnosis, NodeId node, const GemmLookup& gemmIsLow) {
    const auto& snapshot = diagnosis.snapshot();
    const auto& blame = diagnosis.blame;
    const auto& own = diagnosis.runsOfNode[indexOf(node)];
    const auto failing =
        countIf(own, [&](std::size_t at) { return diagnosis.judgement.runs[at].status != Status::ok; });
    Section section{"NCCL blame"};
    std::vector<RunId> evidence;
    const auto say = [&](Tone tone, Phrase text, const std::vector<RunId>& failures) {
        section.blocks.emplace_back(Remark{tone, std::move(text)});
        evidence.insert(evidence.end(), failures.begin(), failures.end());
    };
    if (const auto bad = std::ranges::find(blame.bad, node, &BlamedNode::node); bad != blame.bad.end()) {
        say(Tone::bad, "Bad: " + bad->reason + "." + gemmSays(gemmIsLow(node)), bad->failures);
    }
    if (const auto doubt = std::ranges::find(blame.unresolved, node, &BlamedNode::node);
        doubt != blame.unresolved.end()) {
        say(Tone::warning, "Unresolved: " + doubt->reason + ". " + decidingTest(snapshot, *doubt),
            doubt->failures);
    }
    for (const auto& link : blame.links) {
        if ((link.a == node || link.b == node) && section.blocks.size() < mostNamed) {
            say(Tone::warning, "Bad link: " + linkName(snapshot, link), link.failures);
        }
    }
    if (const auto island = blame.islandOf(node)) {
        say(Tone::notice, "In group " + islandName(*island) + ", which is slow with the others.", {});
    }
    say(Tone::plain,
        fmt::format("{} of its {} failed{}", failing, counted(own.size(), "run"),
                    section.blocks.empty() && failing > 0 ? ", and it is not to blame." : "."),
        {});
    for (const auto id : firstOf(evidence, 2)) {
        section.blocks.emplace_back(snapshot.quote(diagnosis.judgement.find(id)->evidence));
    }
    return section;
}

} // namespace

std::vector<Remark> headlines(const Diagnosis& diagnosis, const GemmLookup& gemmIsLow) {
    const auto& snapshot = diagnosis.snapshot();
    const auto& blame = diagnosis.blame;
    std::vector<Remark> remarks;
    for (const auto& bad : firstOf(blame.bad, mostNamed)) {
        remarks.push_back({Tone::bad, Phrase(snapshot.host(bad.node)) + " is bad in NCCL: " + bad.reason +
                                          "." + gemmSays(gemmIsLow(bad.node))});
    }
    if (blame.bad.size() > mostNamed) {
        remarks.push_back(
            {Tone::bad,
             "Also bad: " +
                 snapshot.list(mapped(std::span(blame.bad).subspan(mostNamed), &BlamedNode::node), 40) +
                 "."});
    }
    if (!blame.islands.empty()) {
        Phrase text = fmt::format("The nodes split into {}, fast inside and slow between: look at the "
                                  "switches and cables between them.",
                                  counted(blame.islands.size(), "group"));
        for (std::size_t island = 0; island < std::min(blame.islands.size(), mostNamed); ++island) {
            text += fmt::format(" {}: {}.", islandName(island),
                                shortened(compressHostlist(snapshot.names(blame.islands[island])), 200));
        }
        remarks.push_back({Tone::bad, std::move(text)});
    }
    if (!blame.links.empty()) {
        const auto names = mapped(firstOf(blame.links, mostNamed),
                                  [&](const Link& link) { return linkName(snapshot, link); });
        remarks.push_back({Tone::warning, counted(blame.links.size(), "bad link") +
                                              ", whose ends pass with others: " +
                                              listed(names, mostNamed, blame.links.size()) + "."});
    }
    if (const auto partly = std::ranges::count(blame.links, true, &Link::passesWithOtherGpus); partly > 0) {
        remarks.back().text += fmt::format(
            " On other GPUs {} of these pass, so look at the adapters of the GPUs that failed.", partly);
    }
    if (!blame.unresolved.empty()) {
        remarks.push_back(
            {Tone::warning, counted(blame.unresolved.size(), "unresolved NCCL suspect") + ": " +
                                snapshot.list(mapped(blame.unresolved, &BlamedNode::node), mostNamed) + "."});
    }
    if (!blame.contradicted.empty()) {
        remarks.push_back(
            {Tone::warning, "Contradictory results: " + counted(blame.contradicted.size(), "test") +
                                " both passed and failed, and neither counts."});
    }
    if (!blame.unexplained.empty()) {
        remarks.push_back(
            {Tone::warning, counted(blame.unexplained.size(), "run") +
                                " failed although each node has passed others: bisect to find the link."});
    }
    addVerdictOnAll(diagnosis, remarks);
    return remarks;
}

std::vector<Section> findings(const Diagnosis& diagnosis, const GemmLookup& gemmIsLow) {
    const auto first = headlines(diagnosis, gemmIsLow);
    std::vector<Section> sections{{"Blame", {first.begin(), first.end()}},
                                  {"What the failing runs have in common"},
                                  {"What the pattern suggests"},
                                  {"Tests that would decide"}};
    for (const auto& trait : diagnosis.traits) {
        const auto p = trait.p < 1e-9 ? "p < 1e-9" : fmt::format("p = {:.1g}", trait.p);
        sections[1].blocks.emplace_back(
            Remark{Tone::notice, fmt::format("In {}, {} of {} failing runs have ", trait.family,
                                             trait.failingWith, trait.failing) +
                                     trait.what +
                                     fmt::format(", and {} of {} passing ones ({}).", trait.passingWith,
                                                 trait.passing, p)});
    }
    sections[2].blocks.assign(diagnosis.patterns.begin(), diagnosis.patterns.end());
    const auto& doubts = diagnosis.blame.unresolved;
    for (const auto& doubt : firstOf(doubts, mostNamed)) {
        sections[3].blocks.emplace_back(
            Remark{Tone::warning, Phrase(diagnosis.snapshot().host(doubt.node)) + ": " + doubt.reason + ". " +
                                      decidingTest(diagnosis.snapshot(), doubt) +
                                      (gemmIsLow(doubt.node) == true ? " Its GEMM result is low." : "")});
    }
    if (doubts.size() > mostNamed) {
        // A test for each of a whole rack would be slower than bisecting it.
        sections[3].blocks = {Remark{Tone::warning, "With this many suspects a bisection is quickest: " +
                                                        shortened(compressHostlist(diagnosis.snapshot().names(
                                                                      mapped(doubts, &BlamedNode::node))),
                                                                  400)}};
    }
    std::erase_if(sections, [](const Section& section) { return section.blocks.empty(); });
    return sections;
}

std::vector<Section> inspect(const Diagnosis& diagnosis, Ref subject, const GemmLookup& gemmIsLow) {
    if (const auto* run =
            subject.kind == Ref::Kind::run ? diagnosis.judgement.find(idAt<RunId>(subject.id)) : nullptr) {
        return {inspectRun(diagnosis, *run)};
    }
    if (subject.kind == Ref::Kind::node && !diagnosis.runsOfNode[subject.id].empty()) {
        return {inspectNode(diagnosis, idAt<NodeId>(subject.id), gemmIsLow)};
    }
    return {};
}

} // namespace faultline::nccl
