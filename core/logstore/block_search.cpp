#include "core/logstore/block_search.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/store/blocks/digits.h"
#include "core/store/case_file.h"

namespace faultline {
namespace {

/// A run of digits at an end of the clue may be a part of a longer one, so only the others count.
std::vector<std::uint64_t> wholeNumbersIn(std::string clue) {
    const auto size = clue.size();
    clue.append(store::digits::slack, ' ');
    std::vector<std::uint64_t> codes;
    for (std::size_t at = 1; at < size; ++at) {
        if (isDigit(clue[at]) && !isDigit(clue[at - 1])) {
            if (const auto run = store::digits::read(&clue[at]);
                at + run.length < size && !isDigit(clue[at + run.length])) {
                codes.push_back(run.code);
            }
        }
    }
    // The greatest is likely to be the rarest.
    std::ranges::sort(codes, std::greater());
    return codes;
}

bool isRare(std::string_view form) {
    return form.find(store::mark::anything) != std::string_view::npos;
}

} // namespace

ClueInForms::ClueInForms(std::string_view clue) : clue_(clue.substr(0, 64)) {
    const auto fit = [&](char c) -> State& { return fits_.at(static_cast<unsigned char>(c)); };
    for (const char c : clue_) {
        whole_ = whole_ == 0 ? 1 : whole_ << 1U;
        fit(isDigit(c) ? store::mark::number : c) |= whole_;
        if (isLetter(c)) {
            fit(static_cast<char>(c - 'a' + 'A')) |= whole_;
        }
    }
}

/// Such a variable never starts or ends inside a run of letters and digits. So where it meets a word of the
/// clue, it holds all of that word.
void ClueInForms::setTexts(std::string_view texts) {
    const auto isOfWord = [](char c) { return isLetter(c) || isDigit(c); };
    State words = 0;
    State others = 0;
    for (std::size_t start = 0, end = 0; start < clue_.size(); start = std::max(end, start + 1)) {
        end = static_cast<std::size_t>(
            std::find_if_not(&clue_[start], clue_.data() + clue_.size(), isOfWord) - clue_.data());
        if (end == start) {
            others |= State{1} << start;
        } else if (contains(texts, std::string_view(clue_).substr(start, end - start))) {
            words |= UINT64_MAX >> (64 - (end - start)) << start;
        }
    }
    fits_[store::mark::word] = words;
    fits_[store::mark::anything] = words | others;
}

bool ClueInForms::mayBeIn(std::string_view form, State& state) const {
    State reached = 0;
    auto now = state;
    for (const char c : form) {
        const auto fits = fits_[static_cast<unsigned char>(c)];
        now = ((now << 1U) | 1U) & fits;
        // A variable has one character or more.
        for (State before = 0; isDigit(c) && now != before;) {
            before = now;
            now |= (now << 1U) & fits;
        }
        reached |= now;
    }
    state = now;
    return (reached & whole_) != 0;
}

BlockSearch::BlockSearch(store::CaseFile& file, const TextQuery& query)
    : file_(&file), matcher_(query), clues_(mapped<ClueInForms>(matcher_.clues(), std::identity())) {
    if (clues_.size() == 1) {
        numbers_ = wholeNumbersIn(matcher_.clues()[0]);
    }
}

/// Clues say nothing of lines beyond ASCII, whose letters have other cases and whose odd bytes are replaced.
bool BlockSearch::isBeyondClues(std::string_view form) const {
    return !isAscii(form) || (!textsAreAscii_ && isRare(form));
}

std::vector<BlockSearch::Chance> BlockSearch::judgeHeads(std::span<const std::string_view> forms) {
    carried_.assign(clues_.size(), 0);
    return mapped(forms, [&](std::string_view form) {
        if (clues_.empty() || isBeyondClues(form)) {
            return Chance::maybe;
        }
        bool mayMatch = false;
        for (std::size_t clue = 0; clue < clues_.size(); ++clue) {
            ClueInForms::State state = 0;
            mayMatch = clues_[clue].mayBeIn(form, state) || mayMatch;
            carried_[clue] |= state & clues_[clue].atSpaces();
        }
        return mayMatch ? chanceByNumbers(form) : Chance::never;
    });
}

BlockSearch::Chance BlockSearch::judgeBody(std::string_view form) const {
    if (isBeyondClues(form)) {
        return Chance::maybe;
    }
    bool mayMatch = clues_.empty();
    for (std::size_t clue = 0; clue < clues_.size() && !mayMatch; ++clue) {
        auto state = carried_[clue];
        mayMatch = clues_[clue].mayBeIn(form, state);
    }
    if (!mayMatch) {
        return Chance::never;
    }
    if (!isRare(form) && matchesWhateverVariables(form)) {
        return Chance::always;
    }
    return clues_.empty() || carried_[0] != 0 ? Chance::maybe : chanceByNumbers(form);
}

BlockSearch::Chance BlockSearch::chanceByNumbers(std::string_view form) const {
    const bool hasAllDigitsInNumbers =
        !isRare(form) && form.find(store::mark::word) == std::string_view::npos;
    return !numbers_.empty() && hasAllDigitsInNumbers ? Chance::withNumbers : Chance::maybe;
}

bool BlockSearch::matchesWhateverVariables(std::string_view form) const {
    // The space stands for a head. A mark is a word's character for \b, like any of its variable.
    const auto line = " " + std::string(withoutLineEnd(form));
    for (std::size_t from = 1; from <= line.size();) {
        const auto to = std::min(line.find_first_of("0123456789", from), line.size());
        if (matcher_.matchesWithin(line, from, to)) {
            return true;
        }
        from = to + 1;
    }
    return false;
}

void BlockSearch::readLines(const store::LineBlock& block, std::span<const std::uint32_t> lines,
                            Ordinal first) {
    // So few that their text stays in the processor's cache.
    constexpr std::size_t linesAtOnce = 1024;
    while (!lines.empty()) {
        const auto some = lines.first(std::min(lines.size(), linesAtOnce));
        lines = lines.subspan(some.size());
        text_.clear();
        block.appendLines(some, text_);
        matcher_.findLines(text_, [&](std::size_t at) { found_.push_back(first + some[at]); });
    }
}

std::span<const Ordinal> BlockSearch::linesIn(const StoredBlock& stored) {
    found_.clear();
    auto forms = file_->lineForms(stored.first);
    if (forms.lines() != stored.lines) {
        file_->refuseDamaged();
    }
    textsAreAscii_ = isAscii(forms.texts);
    for (const auto texts = clues_.empty() ? "" : lower(forms.texts); auto& clue : clues_) {
        clue.setTexts(texts);
    }
    const auto heads = judgeHeads(forms.heads.forms);
    const auto bodies = mapped(forms.bodies.forms, [&](std::string_view form) { return judgeBody(form); });
    const auto chanceOf = [&](std::uint32_t line) {
        return std::max(heads[forms.heads.ofLine[line]], bodies[forms.bodies.ofLine[line]]);
    };
    // Each line is written, and the next writes over it unless it has a chance: a branch would be guessed
    // wrong.
    std::vector<std::uint32_t> open(stored.lines);
    std::size_t count = 0;
    for (std::uint32_t line = 0; line < stored.lines; ++line) {
        open[count] = line;
        count += chanceOf(line) == Chance::never ? 0 : 1;
    }
    open.resize(count);
    std::erase_if(open, [&](std::uint32_t line) {
        const bool isSure = chanceOf(line) == Chance::always;
        if (isSure) {
            found_.push_back(stored.firstOrdinal + line);
        }
        return isSure;
    });
    if (!open.empty()) {
        const auto block = file_->lineBlock(stored.first, std::move(forms));
        std::erase_if(open, [&](std::uint32_t line) {
            using enum store::LineBlock::Part;
            const auto& all = block->forms();
            const auto mayMatch = [&](Chance chance, auto part) {
                return chance == Chance::maybe ||
                       (chance == Chance::withNumbers && block->hasNumbers(line, part, numbers_));
            };
            return !mayMatch(heads[all.heads.ofLine[line]], head) &&
                   !mayMatch(bodies[all.bodies.ofLine[line]], body);
        });
        readLines(*block, open, stored.firstOrdinal);
    }
    return found_;
}

} // namespace faultline
