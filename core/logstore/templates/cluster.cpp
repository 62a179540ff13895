// Shapes with the same words around their variables are one group. Then, round by round, a place in which
// groups that are otherwise alike hold many different words is found to be a variable too.
#include "core/logstore/templates/cluster.h"

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/logstore/templates/shape.h"
#include "core/logstore/templates/word_groups.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <unordered_map>

namespace faultline::templates {
namespace {

std::string spell(std::span<const std::string_view> words) {
    return toUtf8(fmt::format("{}", fmt::join(words, " ")));
}

/// Orders shapes as their texts are ordered, mostly without making those.
bool hasLesserText(std::string_view a, std::string_view b) {
    const auto first = programOf(a);
    const auto second = programOf(b);
    const bool tabDecides = first != second && (first.starts_with(second) || second.starts_with(first));
    return tabDecides ? textOf(a) < textOf(b) : a < b;
}

/// It takes little more than one pass where the items are a few sorted runs.
void sortNearlySorted(std::span<std::uint32_t> items, const auto& isLess) {
    if (!std::ranges::is_sorted(items, isLess)) {
        const auto half = items.size() / 2;
        sortNearlySorted(items.first(half), isLess);
        sortNearlySorted(items.subspan(half), isLess);
        if (isLess(items[half], items[half - 1])) {
            std::inplace_merge(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(half), items.end(),
                               isLess);
        }
    }
}

/// The user's choices refer to a template by its text, so no two may share one. Of groups with one text, the
/// first by its words takes in the others. Gives the groups that are left, in the order of their texts.
std::vector<std::uint32_t> joinByText(WordGroups& groups, const auto& shapeOfGroup) {
    std::vector<std::uint32_t> order(groups.size());
    std::iota(order.begin(), order.end(), 0);
    const auto isLess = [&](auto a, auto b) { return hasLesserText(shapeOfGroup(a), shapeOfGroup(b)); };
    sortNearlySorted(order, isLess);

    std::vector<std::uint32_t> kept;
    kept.reserve(order.size());
    std::unordered_map<std::uint32_t, std::size_t> placeOfTied;
    for (const auto group : order) {
        if (kept.empty() || isLess(kept.back(), group)) {
            kept.push_back(group);
        } else {
            placeOfTied[kept.back()] = placeOfTied[group] = kept.size() - 1;
        }
    }
    std::vector<bool> isDecided(kept.size());
    for (const auto group :
         groups.sortedByWords(mapped(placeOfTied, [](const auto& tied) { return tied.first; }))) {
        if (const auto place = placeOfTied[group]; isDecided[place]) {
            groups.absorb(kept[place], group);
        } else {
            kept[place] = group;
            isDecided[place] = true;
        }
    }
    return kept;
}

} // namespace

Templates::Templates(std::span<const std::string_view> shapes, WordGroups& groups, Order order)
    : shapes_(shapes) {
    const auto sources = renderGroups(groups);
    auto kept = joinByText(groups, [&](std::uint32_t group) { return shapeAt(sources[group]); });
    if (order == Order::ofWords) {
        kept = groups.sortedByWords(kept);
    }
    sources_ = mapped(kept, [&](auto group) { return sources[group]; });
    looseWords_ = mapped(kept, [&](auto group) { return groups.looseWords(group); });
    ofShape_.resize(shapes.size());
    for (std::uint32_t place = 0; place < kept.size(); ++place) {
        groups.forEachShape(kept[place], [&](std::uint32_t shape) { ofShape_[shape] = place; });
    }
}

std::vector<std::uint32_t> Templates::renderGroups(const WordGroups& groups) {
    std::vector<std::uint32_t> sources(groups.size());
    std::vector<std::uint32_t> toRender;
    for (std::uint32_t group = 0; group < groups.size(); ++group) {
        sources[group] = groups.firstShape(group);
        const auto shape = shapes_[sources[group]];
        if (!groups.hasOneShape(group) || groups.looseWords(group) > 0 || !isAscii(shape) || shape == "\t") {
            sources[group] = static_cast<std::uint32_t>(shapes_.size() + toRender.size());
            toRender.push_back(group);
        }
    }
    constexpr std::size_t groupsAtOnce = 256;
    const auto batches = parallelBatches(toRender.size(), groupsAtOnce, [&](auto own) {
        return mapped(own, [&](std::uint32_t at) {
            std::vector<std::string_view> alike;
            groups.forEachShape(toRender[at], [&](std::uint32_t shape) { alike.push_back(shapes_[shape]); });
            const auto words = groups.words(toRender[at]);
            const auto constants = filtered(words, [](auto word) { return word != wildcard; });
            return std::pair(render(constants, alike), spell(words));
        });
    });
    std::vector<std::string_view> texts;
    std::vector<std::string_view> spellings;
    for (const auto& [text, spelling] : batches | std::views::join) {
        texts.emplace_back(text);
        spellings.emplace_back(spelling);
    }
    rendered_ = TextList(std::move(texts));
    outlineWords_ = TextList(std::move(spellings));
    return sources;
}

std::string Templates::text(std::size_t place) const {
    return textOf(asShape(place));
}

Outline Templates::outline(std::size_t place) const {
    const auto source = sources_[place];
    return {source < shapes_.size() ? spell(WordGroups(shapes_.subspan(source, 1)).words(0))
                                    : std::string(outlineWords_[source - shapes_.size()]),
            looseWords(place)};
}

Templates cluster(std::span<const std::string_view> shapes) {
    constexpr int mostRounds = 6;
    // Grouping takes some 100 bytes a shape, on several threads. They should not add to what comes before or
    // after.
    const auto tidyUp = [&] {
        if (constexpr std::size_t manyShapes = 100'000; shapes.size() >= manyShapes) {
            returnFreedMemory();
        }
    };
    tidyUp();
    std::optional<WordGroups> groups(shapes);
    for (int round = 0; round < mostRounds && groups->mergeOnce(); ++round) {
    }
    Templates found(shapes, *groups, Templates::Order::ofTexts);
    groups.reset();
    tidyUp();
    return found;
}

Templates wordings(std::span<const std::string_view> shapes) {
    WordGroups groups(shapes);
    return {shapes, groups, Templates::Order::ofWords};
}

} // namespace faultline::templates
