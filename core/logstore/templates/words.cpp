#include "core/logstore/templates/words.h"

#include "core/base/text.h"
#include "core/logstore/templates/shape.h"

#include <algorithm>
#include <array>
#include <unordered_set>

namespace faultline::templates {
namespace {

/// Some short words, in any case. It is asked about every word of every shape, so it refuses most by their
/// first and last letters and their length.
class Vocabulary {
public:
    /// `list` is in lower case.
    explicit Vocabulary(std::string_view list) {
        for (const auto word : words(list)) {
            lengths_[endsOf(word)] |= bitOfLength(word);
            words_.insert(word);
        }
    }

    /// `word` must not be empty.
    bool has(std::string_view word) const {
        return (lengths_[endsOf(word)] & bitOfLength(word)) != 0 && words_.contains(lower(word));
    }

private:
    static constexpr std::size_t letters = 32;

    static std::size_t endsOf(std::string_view word) {
        return (static_cast<unsigned char>(word.front()) % letters * letters) +
               (static_cast<unsigned char>(word.back()) % letters);
    }
    static std::uint32_t bitOfLength(std::string_view word) { return 1U << (word.size() % 32); }

    std::array<std::uint32_t, letters * letters> lengths_{};
    std::unordered_set<std::string_view> words_;
};

/// Whether a byte is one of some characters.
class CharacterSet {
public:
    constexpr explicit CharacterSet(std::string_view characters) {
        for (const char c : characters) {
            members_[static_cast<unsigned char>(c)] = true;
        }
    }
    constexpr bool operator()(char c) const { return members_[static_cast<unsigned char>(c)]; }

private:
    std::array<bool, 256> members_{};
};

constexpr CharacterSet isSeparator(" ,;()[]{}<>\"'=|");
/// The separators, and what paths, addresses and masked numbers have.
constexpr CharacterSet isMark(" ,;()[]{}<>\"'=|.:/@");

/// Two messages that differ in one of these say different things, however many there are.
bool tellsOutcome(std::string_view word) {
    static const Vocabulary outcomes(
        "up down on off ok not no error errors warning fatal nonfatal non-fatal critical normal failed "
        "failure "
        "fail failing succeeded success successful start started starting stop stopped stopping startup "
        "shutdown open opened opening close closed closing connected disconnected connecting enabled "
        "disabled "
        "added removed adding removing created deleted mounted unmounted accepted rejected denied refused "
        "corrected uncorrected correctable uncorrectable ce ue asserted deasserted lost restored online "
        "offline "
        "active inactive finished completed killed aborted timeout reached received sent read write");
    return outcomes.has(word);
}

bool isCalendarWord(std::string_view word) {
    static const Vocabulary names(
        "mon tue wed thu fri sat sun jan feb mar apr may jun jul aug sep oct nov dec");
    return names.has(word) && word[0] != lowerLetter(word[0]) && word.substr(1) == lower(word.substr(1));
}

/// A unit goes with its number, since programs scale it: "980 B", "1.2 KB".
bool isUnit(std::string_view word) {
    static const Vocabulary units("b bytes kb mb gb tb kib mib gib tib us ms s sec");
    return units.has(word);
}

bool announcesName(std::string_view word) {
    static const Vocabulary nouns("user username host hostname account");
    return nouns.has(word);
}

/// As in "Partition=gpu" and "name=python": a site has too few of these for their variety to show.
bool isKeyOfName(std::string_view word) {
    static const Vocabulary keys("partition queue qos account acct comm exe unit nodelist");
    return lower(word).ends_with("name") || keys.has(word);
}

/// "LOCAL(0)", "gb[1-4]" and "example.cn:80" are each one name.
bool runsIntoNumber(std::string_view word, std::string_view after, bool isFirst) {
    return (!isFirst && (after.starts_with("(<*>)") || after.starts_with("[<*>"))) ||
           (after.starts_with(":<*>") && contains(word, "."));
}

/// A path, an address, or a name with a number.
bool marksShowVariable(std::string_view word) {
    // A function's name with a line number in it says more than it varies.
    constexpr std::ptrdiff_t mostLettersAroundNumber = 24;
    if (word.starts_with('/') || std::ranges::count(word, '/') >= 2 || contains(word, "@")) {
        return true;
    }
    if (std::ranges::count(word, '.') >= 2 || word.ends_with(".com") || word.ends_with(".net") ||
        word.ends_with(".org")) {
        return true;
    }
    return contains(word, wildcard) && std::ranges::count_if(word, isLetter) <= mostLettersAroundNumber;
}

/// 0 where a word goes on.
std::size_t separatorAt(std::string_view text, std::size_t at) {
    if (text[at] == '.') {
        const auto dots = std::min(text.find_first_not_of('.', at), text.size()) - at;
        return dots > 1 ? dots : 0;
    }
    if (text[at] == ':') {
        return text.substr(at).starts_with("://") ? 0 : 1;
    }
    return isSeparator(text[at]) ? 1 : 0;
}

std::size_t endOfWord(std::string_view text, std::size_t at) {
    while (at < text.size()) {
        if (text.substr(at).starts_with(wildcard)) {
            at += wildcard.size();
        } else if (separatorAt(text, at) == 0) {
            ++at;
        } else {
            break;
        }
    }
    return at;
}

Word::Role roleOf(std::string_view word, bool hasMarks, std::string_view after, const Word* before,
                  std::string_view between) {
    if (after.starts_with('=') && !word.starts_with(wildcard)) {
        return Word::Role::fixed;
    }
    if ((hasMarks && marksShowVariable(word)) || isCalendarWord(word) || word == "true" || word == "false" ||
        runsIntoNumber(word, after, before == nullptr)) {
        return Word::Role::variable;
    }
    if (tellsOutcome(word) || (isDigit(word[0]) && allDigits(word))) {
        return Word::Role::fixed;
    }
    if (before != nullptr && between == "=" && isKeyOfName(before->text)) {
        return Word::Role::variable;
    }
    const bool follows = before != nullptr && between == " " &&
                         (before->role == Word::Role::variable ? isUnit(word) : announcesName(before->text));
    return follows ? Word::Role::variable : Word::Role::plain;
}

void addWords(std::string_view message, std::vector<Word>& found) {
    std::size_t lastEnd = 0;
    for (std::size_t at = 0; at < message.size();) {
        // Most words have no marks, and need no closer look.
        auto firstMark = at;
        while (firstMark < message.size() && !isMark(message[firstMark])) {
            ++firstMark;
        }
        const auto end = endOfWord(message, firstMark);
        if (end == at) {
            at += separatorAt(message, at);
            continue;
        }
        auto word = message.substr(at, end - at);
        word = word.substr(0, word.find_last_not_of('.') + 1);
        if (!word.empty()) {
            found.push_back({word, roleOf(word, end > firstMark, message.substr(end),
                                          found.empty() ? nullptr : &found.back(),
                                          message.substr(lastEnd, at - lastEnd))});
            lastEnd = at + word.size();
        }
        at = end;
    }
}

} // namespace

std::vector<Word> wordsOf(std::string_view message) {
    std::vector<Word> found;
    addWords(message, found);
    return found;
}

void readWordsOfShape(std::string_view shape, std::vector<Word>& words) {
    words.clear();
    addWords(messageOf(shape), words);
    if (std::ranges::all_of(words, [](const Word& word) { return word.role == Word::Role::variable; })) {
        words = {{shape, Word::Role::fixed}};
    }
}

} // namespace faultline::templates
