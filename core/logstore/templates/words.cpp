#include "core/logstore/templates/words.h"

#include "core/base/text.h"
#include "core/logstore/templates/shape.h"

#include <algorithm>
#include <unordered_set>

namespace faultline::templates {
namespace {

using Vocabulary = std::unordered_set<std::string_view>;

Vocabulary vocabularyOf(std::string_view list) {
    const auto all = words(list);
    return {all.begin(), all.end()};
}

/// Two messages that differ in one of these say different things, however many there are.
bool tellsOutcome(const std::string& lowerCase) {
    static const auto outcomes = vocabularyOf(
        "up down on off ok not no error errors warning fatal nonfatal non-fatal critical normal failed "
        "failure "
        "fail failing succeeded success successful start started starting stop stopped stopping startup "
        "shutdown open opened opening close closed closing connected disconnected connecting enabled "
        "disabled "
        "added removed adding removing created deleted mounted unmounted accepted rejected denied refused "
        "corrected uncorrected correctable uncorrectable ce ue asserted deasserted lost restored online "
        "offline "
        "active inactive finished completed killed aborted timeout reached received sent read write");
    return outcomes.contains(lowerCase);
}

bool isCalendarWord(std::string_view word) {
    static const auto names =
        vocabularyOf("Mon Tue Wed Thu Fri Sat Sun Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec");
    return names.contains(word);
}

/// A unit goes with its number, since programs scale it: "980 B", "1.2 KB".
bool isUnit(const std::string& lowerCase) {
    static const auto units = vocabularyOf("b bytes kb mb gb tb kib mib gib tib us ms s sec");
    return units.contains(lowerCase);
}

bool announcesName(const std::string& lowerCase) {
    static const auto nouns = vocabularyOf("user username host hostname account");
    return nouns.contains(lowerCase);
}

/// As in "Partition=gpu" and "name=python": a site has too few of these for their variety to show.
bool isKeyOfName(const std::string& lowerCase) {
    static const auto keys = vocabularyOf("partition queue qos account acct comm exe unit nodelist");
    return lowerCase.ends_with("name") || keys.contains(lowerCase);
}

/// "LOCAL(0)", "gb[1-4]" and "example.cn:80" are each one name.
bool runsIntoNumber(std::string_view word, std::string_view after, bool isFirst) {
    return (!isFirst && (after.starts_with("(<*>)") || after.starts_with("[<*>"))) ||
           (contains(word, ".") && after.starts_with(":<*>"));
}

bool looksVariable(std::string_view word) {
    // A function's name with a line number in it says more than it varies.
    constexpr std::ptrdiff_t mostLettersAroundNumber = 24;
    if (word.starts_with('/') || std::ranges::count(word, '/') >= 2 || contains(word, "@")) {
        return true;
    }
    if (std::ranges::count(word, '.') >= 2 || word.ends_with(".com") || word.ends_with(".net") ||
        word.ends_with(".org")) {
        return true;
    }
    return (contains(word, wildcard) && std::ranges::count_if(word, isLetter) <= mostLettersAroundNumber) ||
           isCalendarWord(word) || word == "true" || word == "false";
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
    return std::string_view(" ,;()[]{}<>\"'=|").find(text[at]) != std::string_view::npos ? 1 : 0;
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

Word::Role roleOf(std::string_view word, std::string_view after, const Word* before,
                  std::string_view between) {
    if (after.starts_with('=') && !word.starts_with(wildcard)) {
        return Word::Role::fixed;
    }
    if (looksVariable(word) || runsIntoNumber(word, after, before == nullptr)) {
        return Word::Role::variable;
    }
    const auto lowerCase = lower(word);
    if (tellsOutcome(lowerCase) || allDigits(word)) {
        return Word::Role::fixed;
    }
    if (before != nullptr && between == "=" && isKeyOfName(lower(before->text))) {
        return Word::Role::variable;
    }
    const bool follows =
        before != nullptr && between == " " &&
        (before->role == Word::Role::variable ? isUnit(lowerCase) : announcesName(lower(before->text)));
    return follows ? Word::Role::variable : Word::Role::plain;
}

} // namespace

std::vector<Word> wordsOf(std::string_view message) {
    std::vector<Word> found;
    std::size_t lastEnd = 0;
    for (std::size_t at = 0; at < message.size();) {
        const auto end = endOfWord(message, at);
        if (end == at) {
            at += separatorAt(message, at);
            continue;
        }
        auto word = message.substr(at, end - at);
        word = word.substr(0, word.find_last_not_of('.') + 1);
        if (!word.empty()) {
            found.push_back({word, roleOf(word, message.substr(end), found.empty() ? nullptr : &found.back(),
                                          message.substr(lastEnd, at - lastEnd))});
            lastEnd = at + word.size();
        }
        at = end;
    }
    return found;
}

} // namespace faultline::templates
