#include "core/logstore/templates/word_groups.h"

#include "core/base/hash_index.h"
#include "core/base/parallel.h"
#include "core/base/ranges.h"
#include "core/logstore/templates/shape.h"
#include "core/logstore/templates/words.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace faultline::templates {
namespace {

using Pattern = WordGroups::Pattern;

/// Two or three words in one place are likelier to be different messages than values.
constexpr std::uint8_t leastVariety = 4;
/// The shapes or groups in one thread's task.
constexpr std::size_t batchSize = 8192;

/// The hash of a word is even only if the word is plain.
constexpr std::uint64_t gapHash = 0xD6E8FEB86659FD93ULL;

bool isPlain(std::uint64_t word) {
    return word % 2 == 0;
}

std::uint64_t hashOf(Word word) {
    if (word.role == Word::Role::variable) {
        return gapHash;
    }
    return (std::uint64_t{std::hash<std::string_view>()(word.text)} << 1U) |
           (word.role == Word::Role::fixed ? 1U : 0U);
}

/// Adds a word to the pattern that starts at `start`.
void addWord(std::vector<std::uint64_t>& words, std::size_t start, std::uint64_t word) {
    if (word != gapHash || words.size() == start || words.back() != gapHash) {
        words.push_back(word);
    }
}

// A pattern's hash is a polynomial of its words, so that a part can be replaced without reading the rest.
constexpr std::uint64_t hashBase = 0x9E3779B97F4A7C15ULL;

std::uint64_t hashOf(Pattern pattern) {
    std::uint64_t hash = 1;
    std::ranges::for_each(pattern, [&](auto word) { hash = (hash * hashBase) + word; });
    return hash;
}

bool hasGapAt(Pattern pattern, std::size_t place) {
    return place < pattern.size() && pattern[place] == gapHash;
}

/// Calls `action` with the place of each plain word, and the hash of the pattern with a gap there.
void forEachOpening(Pattern pattern, const auto& action) {
    thread_local std::vector<std::uint64_t> hashesOfStarts;
    hashesOfStarts.resize(std::max(hashesOfStarts.size(), pattern.size() + 1), 1);
    const std::span starts(hashesOfStarts);
    for (std::size_t at = 0; at < pattern.size(); ++at) {
        starts[at + 1] = (starts[at] * hashBase) + pattern[at];
    }
    // The factor of the word at `end` - 1 in the whole hash, and that of the next word.
    std::uint64_t factor = 1;
    std::uint64_t nextFactor = 0;
    for (auto end = pattern.size(); end > 0; --end, nextFactor = factor, factor *= hashBase) {
        if (const auto place = end - 1; isPlain(pattern[place])) {
            // The new gap takes in those beside it.
            const bool gapFollows = hasGapAt(pattern, end);
            const auto opened =
                hasGapAt(pattern, place - 1) ? starts[place] : (starts[place] * hashBase) + gapHash;
            const auto change =
                gapFollows ? (opened - starts[end + 1]) * nextFactor : (opened - starts[end]) * factor;
            action(static_cast<std::uint32_t>(place), starts[pattern.size()] + change);
        }
    }
}

/// A plain word of a group that might be a variable.
struct Opening {
    /// Of the pattern with a gap in that place.
    std::uint64_t hash = 0;
    std::uint32_t group = 0;
    std::uint32_t place = 0;
};

/// The openings that enough groups may share, and the twins: the patterns that may be what an opening gives.
struct SharedOpenings {
    std::vector<Opening> openings;
    std::vector<std::uint64_t> twins;
};

/// Most openings are of one group only. Counters that several hashes share weed those out, with no sorting.
SharedOpenings findSharedOpenings(const WordGroups& groups) {
    const auto all = std::views::iota(std::uint32_t{0}, static_cast<std::uint32_t>(groups.size()));
    const auto words = sumOf(all, [&](std::uint32_t group) { return groups.pattern(group).size(); });
    std::vector<std::uint8_t> counters(std::min<std::size_t>(2 * words, UINT32_MAX));
    const auto counterOf = [cells = std::span(counters)](std::uint64_t hash) -> std::uint8_t& {
        return cells[((hash >> 32U) * cells.size()) >> 32U];
    };
    const auto count = [&](std::uint64_t hash, int weight) {
        counterOf(hash) = static_cast<std::uint8_t>(std::min(counterOf(hash) + weight, UINT8_MAX));
    };
    const auto mayBeTwin = [](Pattern pattern) {
        return std::ranges::find(pattern, gapHash) != pattern.end();
    };
    for (const auto group : all) {
        forEachOpening(groups.pattern(group), [&](std::uint32_t, std::uint64_t hash) { count(hash, 1); });
        if (mayBeTwin(groups.pattern(group))) {
            count(hashOf(groups.pattern(group)), leastVariety);
        }
    }

    SharedOpenings shared;
    for (const auto& batch : parallelBatches(groups.size(), batchSize, [&](auto own) {
             SharedOpenings found;
             for (const auto group : own) {
                 const auto pattern = groups.pattern(group);
                 forEachOpening(pattern, [&](std::uint32_t place, std::uint64_t hash) {
                     if (counterOf(hash) >= leastVariety) {
                         found.openings.push_back({hash, group, place});
                     }
                 });
                 if (mayBeTwin(pattern) && counterOf(hashOf(pattern)) > leastVariety) {
                     found.twins.push_back(hashOf(pattern));
                 }
             }
             return found;
         })) {
        append(shared.openings, batch.openings);
        append(shared.twins, batch.twins);
    }
    std::ranges::sort(shared.openings, {}, &Opening::hash);
    std::ranges::sort(shared.twins);
    return shared;
}

/// How many different words are seen in the place, or 0 if they are too few for a variable.
std::size_t varietyAt(Pattern pattern, std::size_t place, std::size_t sharers, bool hasTwin) {
    const auto otherWords = countIf(pattern, [](auto word) { return word != gapHash; }) - 1;
    // A message's first word mostly says what it is, so it needs more company to be doubted.
    if (otherWords < (place == 0 ? 3 : 1)) {
        return 0;
    }
    // Beside a gap, a twin with a variable here would only be a message that is a word shorter.
    const bool besideGap = hasGapAt(pattern, place - 1) || hasGapAt(pattern, place + 1);
    const auto variety = sharers + (hasTwin && !besideGap && place > 0 ? leastVariety : 0);
    return variety >= (otherWords == 1 ? 2 : 1) * std::size_t{leastVariety} ? variety : 0;
}

struct Variable {
    std::uint32_t group = 0;
    std::uint32_t place = 0;
    std::size_t variety = 0;
};

/// For each group that has one, the place that is most surely a variable. In the order of the groups.
std::vector<Variable> findVariables(const WordGroups& groups) {
    const auto shared = findSharedOpenings(groups);
    std::vector<Variable> found;
    forEachRun(std::span(shared.openings), &Opening::hash, [&](std::span<const Opening> same) {
        const bool hasTwin = std::ranges::binary_search(shared.twins, same[0].hash);
        for (const auto& [hash, group, place] :
             hasTwin || same.size() >= leastVariety ? same : same.first(0)) {
            if (const auto variety = varietyAt(groups.pattern(group), place, same.size(), hasTwin);
                variety > 0) {
                found.push_back({group, place, variety});
            }
        }
    });
    std::ranges::sort(found, [](const Variable& a, const Variable& b) {
        return std::tie(a.group, b.variety, a.place) < std::tie(b.group, a.variety, b.place);
    });
    found.erase(std::ranges::unique(found, {}, &Variable::group).begin(), found.end());
    return found;
}

} // namespace

WordGroups::WordGroups(std::span<const std::string_view> shapes)
    : shapes_(shapes), groups_(shapes.size()), nextShape_(shapes.size(), none) {
    ownPatterns_ = parallelBatches(shapes.size(), batchSize, [&](auto own) {
        std::vector<std::uint64_t> hashes;
        std::vector<Word> said;
        for (const auto shape : own) {
            const auto start = hashes.size();
            readWordsOfShape(shapes[shape], said);
            std::ranges::for_each(said, [&](Word word) { addWord(hashes, start, hashOf(word)); });
            groups_[shape] = {nullptr, static_cast<std::uint32_t>(hashes.size() - start), shape, shape};
        }
        hashes.shrink_to_fit();
        for (const auto* next = hashes.data(); const auto shape : own) {
            groups_[shape].words = std::exchange(next, next + groups_[shape].length);
        }
        return hashes;
    });
    joinEqualGroups();
}

bool WordGroups::mergeOnce() {
    const auto variables = findVariables(*this);
    if (variables.empty()) {
        return false;
    }
    auto& hashes = openedPatterns_.emplace_back();
    hashes.reserve(sumOf(variables, [&](const Variable& each) { return pattern(each.group).size(); }));
    std::vector<Group> openedGroups;
    // A template's text depends a little on the order of its shapes, which this fixes.
    for (const auto group : sortedByWords(mapped(variables, &Variable::group))) {
        const auto place = std::ranges::lower_bound(variables, group, {}, &Variable::group)->place;
        auto opened = std::exchange(groups_[group], {});
        const auto start = hashes.size();
        for (std::size_t at = 0; at < opened.length; ++at) {
            addWord(hashes, start, at == place ? gapHash : opened.words[at]);
        }
        opened.words = &hashes[start];
        opened.length = static_cast<std::uint32_t>(hashes.size() - start);
        ++opened.looseWords;
        openedGroups.push_back(opened);
    }
    std::erase_if(groups_, [](const Group& group) { return group.first == none; });
    append(groups_, openedGroups);
    joinEqualGroups();
    return true;
}

void WordGroups::join(Group& group, Group& other) {
    nextShape_[group.last] = other.first;
    group.last = other.last;
    group.looseWords = std::max(group.looseWords, other.looseWords);
    other = {};
}

void WordGroups::joinEqualGroups() {
    HashIndex index;
    index.reserve(groups_.size());
    for (auto& group : groups_) {
        const auto kept = index.size();
        if (const auto number = index.add(hashOf(group.pattern())); number == kept) {
            groups_[kept] = group;
        } else {
            join(groups_[number], group);
        }
    }
    groups_.resize(index.size());
}

std::vector<std::string_view> WordGroups::words(std::uint32_t group) const {
    std::vector<Word> said;
    readWordsOfShape(shapes_[firstShape(group)], said);
    auto next = said.begin();
    return mapped(pattern(group), [&](std::uint64_t hash) {
        if (hash == gapHash) {
            return wildcard;
        }
        next = std::find_if(next, said.end() - 1, [&](Word word) { return hashOf(word) == hash; });
        return next->text;
    });
}

std::vector<std::uint32_t> WordGroups::sortedByWords(std::span<const std::uint32_t> groups) const {
    HashIndex words;
    words.add(gapHash);
    const auto length = [&](std::uint32_t group) { return pattern(group).size(); };
    // Each group's words, first as their numbers in the index and then as their ranks.
    std::vector<std::uint32_t> numbers;
    numbers.reserve(sumOf(groups, length));
    std::vector<std::pair<std::span<const std::uint32_t>, std::uint32_t>> keyed;
    for (const auto group : groups) {
        std::ranges::for_each(pattern(group), [&](auto word) { numbers.push_back(words.add(word)); });
        keyed.emplace_back(std::span(numbers).last(length(group)), group);
    }

    std::vector<std::uint32_t> ranks(words.size(), none);
    ranks[0] = 0;
    std::uint32_t ranked = 1;
    for (const auto& batch : ownPatterns_) {
        for (auto word = batch.begin(); word != batch.end() && ranked < ranks.size(); ++word) {
            if (const auto number = words.find(*word); number && ranks[*number] == none) {
                ranks[*number] = ranked++;
            }
        }
    }
    std::ranges::for_each(numbers, [&](auto& number) { number = ranks[number]; });
    std::ranges::sort(keyed, [](const auto& a, const auto& b) {
        return std::ranges::lexicographical_compare(a.first, b.first);
    });
    return mapped(keyed, [](const auto& entry) { return entry.second; });
}

} // namespace faultline::templates
