#pragma once

#include "core/logstore/storage.h"
#include "core/logstore/text_matcher.h"
#include "core/store/blocks/line_block.h"

namespace faultline {

/// Tells which forms could have lines that hold some text, whatever their variables are.
class ClueInForms {
public:
    /// In lower case.
    explicit ClueInForms(std::string_view clue);

    /// Takes the variables of a block that are text, in lower case. Their marks then stand only for those.
    void setTexts(std::string_view texts);

    /// A bit for each length of the clue's start with which the text so far could end.
    using State = std::uint64_t;
    /// Moves `state` to the end of the form. True if the whole clue could come on the way.
    bool mayBeIn(std::string_view form, State& state) const;
    /// Those of its starts that end with a space, as a head does.
    State atSpaces() const { return fits_[' ']; }

private:
    std::string clue_;
    /// The places in the clue that each character fits. For a mark, those that its variable's could.
    std::array<State, 256> fits_{};
    State whole_ = 0;
};

/// Searches one stored block after another. A block's forms are tried first, and mostly settle which lines
/// match. Only the lines that are left are put together and read. For one thread at a time.
class BlockSearch {
public:
    BlockSearch(store::CaseFile& file, const TextQuery& query);

    /// In no order. Valid until the next call.
    std::span<const Ordinal> linesIn(const StoredBlock& stored);

private:
    /// Whether the lines of a form match, from the least likely on.
    enum class Chance : std::uint8_t {
        never,
        /// Only those that have each of `numbers_`.
        withNumbers,
        maybe,
        always
    };
    /// Leaves in `carried_` what the heads could hand on to a body.
    std::vector<Chance> judgeHeads(std::span<const std::string_view> forms);
    Chance judgeBody(std::string_view form) const;
    /// For a form that could hold a clue by itself.
    Chance chanceByNumbers(std::string_view form) const;
    bool isBeyondClues(std::string_view form) const;
    bool matchesWhateverVariables(std::string_view form) const;
    void readLines(const store::LineBlock& block, std::span<const std::uint32_t> lines, Ordinal first);

    store::CaseFile* file_;
    logs::Matcher matcher_;
    std::vector<ClueInForms> clues_;
    std::vector<ClueInForms::State> carried_;
    /// The codes of the whole numbers that every match holds.
    std::vector<std::uint64_t> numbers_;
    bool textsAreAscii_ = true;
    std::string text_;
    std::vector<Ordinal> found_;
};

} // namespace faultline
