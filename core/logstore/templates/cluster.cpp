// Shapes with the same words around their variables are one group. Then, round by round, a place in which
// groups that are otherwise alike hold many different words is found to be a variable too.
#include "core/logstore/templates/cluster.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/logstore/templates/shape.h"
#include "core/logstore/templates/words.h"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

namespace faultline::templates {
namespace {

/// Two or three words in one place are likelier to be different messages than values.
constexpr std::size_t leastVariety = 4;
constexpr int mostRounds = 6;

/// The numbers of a group's words. Variables that follow each other are one gap, so lists of any length
/// agree.
using Pattern = std::vector<std::uint32_t>;
constexpr std::uint32_t gapWord = 0;
using Groups = std::map<Pattern, std::vector<std::uint32_t>>;

void append(Pattern& pattern, std::uint32_t word) {
    if (word != gapWord || pattern.empty() || pattern.back() != gapWord) {
        pattern.push_back(word);
    }
}

class Dictionary {
public:
    std::uint32_t add(Word word) {
        if (word.role == Word::Role::variable) {
            return gapWord;
        }
        auto& numbers = word.role == Word::Role::fixed ? fixed_ : plain_;
        const auto [entry, added] = numbers.try_emplace(word.text, static_cast<std::uint32_t>(words_.size()));
        if (added) {
            words_.push_back(word);
        }
        return entry->second;
    }
    const Word& operator[](std::uint32_t number) const { return words_[number]; }

private:
    std::vector<Word> words_ = {{wildcard, Word::Role::variable}};
    std::unordered_map<std::string_view, std::uint32_t> plain_;
    std::unordered_map<std::string_view, std::uint32_t> fixed_;
};

Groups groupByWords(std::span<const std::string> shapes, Dictionary& dictionary) {
    Groups groups;
    for (std::uint32_t shape = 0; shape < shapes.size(); ++shape) {
        Pattern pattern;
        for (const auto word : wordsOf(messageOf(shapes[shape]))) {
            append(pattern, dictionary.add(word));
        }
        if (pattern.empty() || pattern == Pattern{gapWord}) {
            // With no words to go by, only the same shape is the same message.
            pattern = {dictionary.add({shapes[shape], Word::Role::fixed})};
        }
        groups[std::move(pattern)].push_back(shape);
    }
    return groups;
}

constexpr std::size_t nowhere = SIZE_MAX;

/// Of the pattern with a gap at `place`.
std::uint64_t hashOf(const Pattern& pattern, std::size_t place) {
    std::uint64_t hash = 1;
    bool inGap = false;
    for (std::size_t at = 0; at < pattern.size(); ++at) {
        const auto word = at == place ? gapWord : pattern[at];
        if (word != gapWord || !inGap) {
            hash = (hash ^ (hash >> 29U) ^ word) * 0x9E3779B97F4A7C15ULL + 1;
        }
        inGap = word == gapWord;
    }
    return hash;
}

Pattern withGapAt(const Pattern& pattern, std::size_t place) {
    Pattern opened;
    for (std::size_t at = 0; at < pattern.size(); ++at) {
        append(opened, at == place ? gapWord : pattern[at]);
    }
    return opened;
}

class Round {
public:
    Round(const Groups& groups, const Dictionary& dictionary) : dictionary_(&dictionary) {
        for (const auto& [pattern, shapes] : groups) {
            present_.insert(hashOf(pattern, nowhere));
            for (std::size_t place = 0; place < pattern.size(); ++place) {
                if (dictionary[pattern[place]].role == Word::Role::plain) {
                    openings_.push_back(hashOf(pattern, place));
                }
            }
        }
        std::ranges::sort(openings_);
    }

    /// The place in this pattern that is most surely a variable; `nowhere` if none is.
    std::size_t variableIn(const Pattern& pattern) const {
        const auto otherWords = std::ranges::count_if(pattern, [](auto word) { return word != gapWord; }) - 1;
        std::size_t best = nowhere;
        std::size_t most = (otherWords == 1 ? 2 * leastVariety : leastVariety) - 1;
        for (std::size_t place = 0; place < pattern.size(); ++place) {
            // A message's first word mostly says what it is, so it needs more company to be doubted.
            if ((*dictionary_)[pattern[place]].role != Word::Role::plain ||
                otherWords < (place == 0 ? 3 : 1)) {
                continue;
            }
            const auto hash = hashOf(pattern, place);
            auto variety = std::ranges::equal_range(openings_, hash).size();
            // Beside a gap, a twin with a variable here would only be a message that is a word shorter.
            const bool besideGap = (place > 0 && pattern[place - 1] == gapWord) ||
                                   (place + 1 < pattern.size() && pattern[place + 1] == gapWord);
            variety += !besideGap && place > 0 && present_.contains(hash) ? leastVariety : 0;
            if (variety > most) {
                most = variety;
                best = place;
            }
        }
        return best;
    }

private:
    const Dictionary* dictionary_;
    std::unordered_set<std::uint64_t> present_;
    std::vector<std::uint64_t> openings_;
};

/// False if nothing changed. `looseWords` counts, for each shape, its words that were found to be variables.
bool mergeOnce(Groups& groups, const Dictionary& dictionary, std::span<std::uint32_t> looseWords) {
    const Round round(groups, dictionary);
    Groups opened;
    for (auto group = groups.begin(); group != groups.end();) {
        const auto place = round.variableIn(group->first);
        if (place == nowhere) {
            ++group;
            continue;
        }
        std::ranges::copy(group->second, std::back_inserter(opened[withGapAt(group->first, place)]));
        std::ranges::for_each(group->second, [&](auto shape) { ++looseWords[shape]; });
        group = groups.erase(group);
    }
    for (const auto& [pattern, shapes] : opened) {
        std::ranges::copy(shapes, std::back_inserter(groups[pattern]));
    }
    return !opened.empty();
}

std::string spell(const Pattern& pattern, const Dictionary& dictionary) {
    std::string text;
    for (const auto word : pattern) {
        text.append(text.empty() ? "" : " ").append(dictionary[word].text);
    }
    return toUtf8(text);
}

Templates clusterInRounds(std::span<const std::string> shapes, int rounds) {
    Dictionary dictionary;
    auto groups = groupByWords(shapes, dictionary);
    std::vector<std::uint32_t> looseWords(shapes.size());
    for (int round = 0; round < rounds && mergeOnce(groups, dictionary, looseWords); ++round) {
    }

    Templates result{{}, std::vector<std::uint32_t>(shapes.size())};
    std::unordered_map<std::string, std::uint32_t> byText;
    for (const auto& [pattern, members] : groups) {
        const auto constants = mapped(filtered(pattern, [](auto word) { return word != gapWord; }),
                                      [&](auto word) { return dictionary[word].text; });
        const auto alike = mapped(members, [&](auto shape) { return std::string_view(shapes[shape]); });
        // The user's choices refer to a template by its text, so no two may share one.
        const auto [entry, added] =
            byText.try_emplace(render(constants, alike), static_cast<std::uint32_t>(result.texts.size()));
        if (added) {
            result.texts.push_back(entry->first);
            result.outlines.push_back({spell(pattern, dictionary)});
        }
        auto& outline = result.outlines[entry->second];
        for (const auto shape : members) {
            outline.looseWords = std::max(outline.looseWords, looseWords[shape]);
            result.ofShape[shape] = entry->second;
        }
    }
    return result;
}

} // namespace

Templates cluster(std::span<const std::string> shapes) {
    return clusterInRounds(shapes, mostRounds);
}

Templates wordings(std::span<const std::string> shapes) {
    return clusterInRounds(shapes, 0);
}

} // namespace faultline::templates
