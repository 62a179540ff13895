#include "core/logstore/regex_prefilter.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/logstore/templates/regex_tokens.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace faultline {
namespace {

using AnyOf = RegexPrefilter::AnyOf;

/// The need whose shortest text is longest. There must be one.
const AnyOf& rarestOf(std::span<const AnyOf> needs) {
    return *std::ranges::max_element(needs, {}, [](const AnyOf& texts) {
        return std::ranges::min_element(texts, {}, &std::string::size)->size();
    });
}

/// Adds the characters that the token stands for, in lower case. False unless it is plain ASCII text.
bool addLiteral(std::string& text, std::string_view token) {
    const auto isWord = [](char c) { return isLetter(c) || isDigit(c); };
    if (isWord(token[0])) {
        for (const char c : token) {
            text.append(c == '\\' ? 0 : 1, lowerLetter(c));
        }
        return true;
    }
    const bool isEscaped = token.size() == 2 && token[0] == '\\' && !isWord(token[1]);
    const bool isLiteral = (isEscaped || (token.size() == 1 && !contains(".^$", token))) && isAscii(token);
    text.append(isLiteral ? 1 : 0, token.back());
    return isLiteral;
}

/// Finds the literal texts that a match of an expression must hold. It may overlook some, but invents none.
class NeedReader {
public:
    explicit NeedReader(std::string_view regex) : tokens_(templates::tokensOfRegex(regex)) {
        // RE2 passes over "(?i)" and an empty quotation, so a repetition after one is of what stands before.
        for (std::size_t at = 0; at + 1 < tokens_.size(); ++at) {
            if (const auto token = tokens_[at];
                token.starts_with("(?") && !contains(":>", token.substr(token.size() - 1))) {
                tokens_[at] = tokens_[at + 1] = "\\Q\\E";
                ++at;
            }
        }
        std::erase(tokens_, "\\Q\\E");
    }

    /// Reads to the end of a group. `before` is the literal text that leads up to the group.
    std::vector<AnyOf> alternatives(const std::string& before) {
        auto needs = sequence(before);
        while (take("|")) {
            const auto other = sequence(before);
            if (needs.empty() || other.empty()) {
                needs.clear();
            } else {
                needs = {rarestOf(needs)};
                append(needs[0], rarestOf(other));
            }
        }
        return needs;
    }

private:
    std::vector<AnyOf> sequence(std::string literal) {
        std::vector<AnyOf> needs;
        while (at_ < tokens_.size() && tokens_[at_] != "|" && tokens_[at_] != ")") {
            if (const auto token = tokens_[at_++]; token.starts_with('(')) {
                auto inner = alternatives(literal);
                take(")");
                if (!takeRepetitions()) {
                    append(needs, std::move(inner));
                }
            } else if (!addLiteral(literal, token)) {
                takeRepetitions();
            } else if (takeRepetitions()) {
                literal.pop_back();
            } else {
                continue;
            }
            addNeed(needs, std::exchange(literal, {}));
        }
        addNeed(needs, std::move(literal));
        return needs;
    }

    static void addNeed(std::vector<AnyOf>& needs, std::string literal) {
        if (literal.size() >= CueFinder::shortestCue) {
            needs.emplace_back().push_back(std::move(literal));
        }
    }

    bool take(std::string_view token) {
        const bool isNext = at_ < tokens_.size() && tokens_[at_] == token;
        at_ += isNext ? 1 : 0;
        return isNext;
    }

    bool takeRepetitions() {
        const auto start = at_;
        while (at_ < tokens_.size() && contains("?*+{", tokens_[at_].substr(0, 1))) {
            ++at_;
        }
        return at_ > start;
    }

    std::vector<std::string_view> tokens_;
    std::size_t at_ = 0;
};

/// Where case is ignored, RE2 takes the Kelvin sign for a k and the long s for an s.
std::string withAsciiTwins(std::string_view text) {
    return replaceAll(replaceAll(text, "\u212A", "k"), "\u017F", "s");
}

} // namespace

RegexPrefilter::RegexPrefilter(std::span<const std::string> regexes)
    : needs_(mapped(regexes, [](const std::string& regex) { return NeedReader(regex).alternatives(""); })) {
    std::vector<std::string> cues;
    std::unordered_map<std::string_view, std::size_t> placeOfCue;
    for (std::uint32_t regex = 0; regex < needs_.size(); ++regex) {
        if (needs_[regex].empty()) {
            alwaysAdmitted_.push_back(regex);
            continue;
        }
        for (const auto& cue : rarestOf(needs_[regex])) {
            const auto [entry, isNew] = placeOfCue.try_emplace(cue, cues.size());
            if (isNew) {
                cues.push_back(cue);
                regexesOfCue_.emplace_back();
            }
            regexesOfCue_[entry->second].push_back(regex);
        }
    }
    cues_.emplace(cues);
}

std::vector<std::uint32_t> RegexPrefilter::admitted(std::string_view text) const {
    std::string folded;
    if (!isAscii(text)) {
        text = folded = withAsciiTwins(text);
    }
    auto found = alwaysAdmitted_;
    for (auto at = cues_->find(text, 0); at != std::string_view::npos; at = cues_->find(text, at + 1)) {
        cues_->forEachAtStart(text.substr(at), [&](std::size_t cue) { append(found, regexesOfCue_[cue]); });
    }
    if (found.empty()) {
        return found;
    }
    sortUnique(found);
    const auto lowerCase = lower(text);
    const auto isMet = [&](const AnyOf& need) {
        return std::ranges::any_of(need, [&](const std::string& part) { return contains(lowerCase, part); });
    };
    std::erase_if(found, [&](std::uint32_t regex) { return !std::ranges::all_of(needs_[regex], isMet); });
    return found;
}

} // namespace faultline
