#include "core/features/nccl/diagnosis.h"
#include "core/stats/fisher.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace faultline::nccl {
namespace {

constexpr std::size_t mostTraitsOfFamily = 4;
constexpr double significance = 0.05;

struct Feature {
    enum class Kind : std::uint8_t { node, spansIslands, islandGpu, gpu, group, version };

    Kind kind = Kind::node;
    std::size_t number = 0;
    std::string_view text;

    auto operator<=>(const Feature&) const = default;
};

std::vector<Feature> featuresOf(const Diagnosis& diagnosis, const JudgedRun& judged) {
    using enum Feature::Kind;
    const auto& snapshot = diagnosis.snapshot();
    const auto& run = snapshot.run(judged.id);
    std::vector<Feature> features;
    std::optional<std::size_t> firstIsland;
    for (const auto member : judged.nodes) {
        features.push_back({node, indexOf(member)});
        for (std::size_t level = 0; level < snapshot.topology().levels().size(); ++level) {
            if (const auto within = snapshot.topology().groupOf(member, level)) {
                features.push_back({group, indexOf(*within)});
            }
        }
        const auto island = diagnosis.blame.islandOf(member);
        firstIsland = firstIsland ? firstIsland : island;
        if (island && island != firstIsland) {
            features.push_back({spansIslands});
        }
    }
    for (const auto& device : run.devices) {
        if (const auto& bus = snapshot.gpu(device.gpu).bus; !bus.empty()) {
            features.push_back({gpu, 0, bus});
            if (const auto island = diagnosis.blame.islandOf(device.node)) {
                features.push_back({islandGpu, *island, bus});
            }
        }
    }
    if (!run.libraryVersion.empty()) {
        features.push_back({version, 0, run.libraryVersion});
    }
    std::ranges::sort(features);
    features.erase(std::unique(features.begin(), features.end()), features.end());
    return features;
}

Phrase wordsFor(const Feature& feature, const Snapshot& snapshot) {
    switch (feature.kind) {
    case Feature::Kind::node: return "the node " + Phrase(snapshot.host(idAt<NodeId>(feature.number)));
    case Feature::Kind::spansIslands: return "nodes of different groups";
    case Feature::Kind::islandGpu:
        return fmt::format("the GPU at {} of a node in group {}", feature.text, islandName(feature.number));
    case Feature::Kind::gpu: return fmt::format("the GPU at {}", feature.text);
    case Feature::Kind::group: return "a node in " + snapshot.topology().label(idAt<GroupId>(feature.number));
    case Feature::Kind::version: break;
    }
    return fmt::format("library version {}", feature.text);
}

struct Sharing {
    std::vector<std::size_t> failing;
    std::size_t passing = 0;
};

std::vector<Trait> traitsOf(const Diagnosis& diagnosis, const Family& family) {
    std::map<Feature, Sharing> sharing;
    Trait totals{family.title()};
    for (const auto at : family.runs) {
        const auto& run = diagnosis.judgement.runs[at];
        if (!run.counts) {
            continue;
        }
        ++(run.fails() ? totals.failing : totals.passing);
        for (const auto& feature : featuresOf(diagnosis, run)) {
            if (run.fails()) {
                sharing[feature].failing.push_back(at);
            } else {
                ++sharing[feature].passing;
            }
        }
    }
    std::vector<std::pair<Trait, const Sharing*>> found;
    for (const auto& [feature, shared] : sharing) {
        auto trait = totals;
        trait.failingWith = shared.failing.size();
        trait.passingWith = shared.passing;
        if (trait.failingWith * trait.passing > trait.passingWith * trait.failing) {
            trait.p =
                stats::fisherExact(trait.failingWith, trait.failing, trait.failingWith + trait.passingWith,
                                   trait.failing + trait.passing) *
                static_cast<double>(sharing.size());
        }
        if (trait.p < significance) {
            trait.what = wordsFor(feature, diagnosis.snapshot());
            found.emplace_back(std::move(trait), &shared);
        }
    }
    std::ranges::stable_sort(found, {}, [](const auto& entry) { return entry.first.p; });
    // A bad node's rack is in its failing runs too, so a trait must mostly cover failures of its own.
    std::vector<Trait> kept;
    std::vector<std::size_t> covered;
    for (auto& [trait, shared] : found) {
        std::vector<std::size_t> wider;
        std::ranges::set_union(covered, shared->failing, std::back_inserter(wider));
        if ((wider.size() - covered.size()) * 2 > shared->failing.size() &&
            kept.size() < mostTraitsOfFamily) {
            kept.push_back(std::move(trait));
            covered = std::move(wider);
        }
    }
    return kept;
}

} // namespace

std::vector<Trait> sharedTraits(const Diagnosis& diagnosis) {
    std::vector<Trait> traits;
    for (const auto& family : diagnosis.families) {
        if (family.failing > 0) {
            std::ranges::move(traitsOf(diagnosis, family), std::back_inserter(traits));
        }
    }
    std::ranges::stable_sort(traits, {}, &Trait::p);
    return traits;
}

} // namespace faultline::nccl
