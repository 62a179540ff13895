#include "core/base/ranges.h"
#include "core/features/nccl/diagnosis.h"
#include "core/stats/fisher.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace faultline::nccl {
namespace {

constexpr std::size_t mostTraitsOfFamily = 4;
constexpr double significance = 0.05;

struct Property {
    enum class Kind : std::uint8_t { node, spansIslands, islandGpu, gpu, group, version };

    Kind kind = Kind::node;
    std::size_t number = 0;
    std::string_view text;

    auto operator<=>(const Property&) const = default;
};

std::vector<Property> propertiesOf(const Diagnosis& diagnosis, const JudgedRun& judged) {
    using enum Property::Kind;
    const auto& snapshot = diagnosis.snapshot();
    const auto& run = snapshot.run(judged.id);
    std::vector<Property> properties;
    std::optional<std::size_t> firstIsland;
    for (const auto member : judged.nodes) {
        properties.push_back({node, indexOf(member)});
        for (std::size_t level = 0; level < snapshot.topology().levels().size(); ++level) {
            if (const auto within = snapshot.topology().groupOf(member, level)) {
                properties.push_back({group, indexOf(*within)});
            }
        }
        const auto island = diagnosis.blame.islandOf(member);
        firstIsland = firstIsland ? firstIsland : island;
        if (island && island != firstIsland) {
            properties.push_back({spansIslands});
        }
    }
    for (const auto& device : run.devices) {
        if (const auto& bus = snapshot.gpu(device.gpu).bus; !bus.empty()) {
            properties.push_back({gpu, 0, bus});
            if (const auto island = diagnosis.blame.islandOf(device.node)) {
                properties.push_back({islandGpu, *island, bus});
            }
        }
    }
    if (!run.libraryVersion.empty()) {
        properties.push_back({version, 0, run.libraryVersion});
    }
    sortUnique(properties);
    return properties;
}

Phrase wordsFor(const Property& property, const Snapshot& snapshot) {
    switch (property.kind) {
    case Property::Kind::node: return "the node " + Phrase(snapshot.host(idAt<NodeId>(property.number)));
    case Property::Kind::spansIslands: return "nodes of different groups";
    case Property::Kind::islandGpu:
        return fmt::format("the GPU at {} of a node in group {}", property.text, islandName(property.number));
    case Property::Kind::gpu: return fmt::format("the GPU at {}", property.text);
    case Property::Kind::group:
        return "a node in " + snapshot.topology().label(idAt<GroupId>(property.number));
    case Property::Kind::version: break;
    }
    return fmt::format("library version {}", property.text);
}

struct Sharing {
    std::vector<std::size_t> failing;
    std::size_t passing = 0;
};

std::vector<Trait> traitsOf(const Diagnosis& diagnosis, const Family& family) {
    std::map<Property, Sharing> sharing;
    Trait totals{family.title()};
    for (const auto at : family.runs) {
        const auto& run = diagnosis.judgement.runs[at];
        if (!run.counts) {
            continue;
        }
        ++(run.fails() ? totals.failing : totals.passing);
        for (const auto& property : propertiesOf(diagnosis, run)) {
            if (run.fails()) {
                sharing[property].failing.push_back(at);
            } else {
                ++sharing[property].passing;
            }
        }
    }
    std::vector<std::pair<Trait, const Sharing*>> found;
    for (const auto& [property, shared] : sharing) {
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
            trait.what = wordsFor(property, diagnosis.snapshot());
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
            append(traits, traitsOf(diagnosis, family));
        }
    }
    std::ranges::stable_sort(traits, {}, &Trait::p);
    return traits;
}

} // namespace faultline::nccl
