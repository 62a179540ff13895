#pragma once

#include "core/base/string_table.h"

#include <span>

namespace faultline::store {

/// Splits the heads, or the bodies, of a block's lines into forms and variables.
class FormFinder {
public:
    /// This many bytes must follow the text, and none may be a letter or a digit.
    static constexpr std::size_t padding = 64;

    /// A variable that is text: a place in the block.
    struct Place {
        std::uint32_t start = 0;
        std::uint32_t size = 0;
    };

    struct Form {
        std::string_view text;
        std::size_t lines = 0;
        /// A column for each mark, one after the other. Each entry is a number's code, or a Place's bits.
        std::span<std::uint64_t> columns = {};
    };
    /// Valid until the next call of start().
    struct Found {
        /// The commonest first.
        std::vector<Form> forms;
        std::vector<std::uint32_t> ofLine;
    };

    /// A head's "01T04" is two numbers, where a body's "7f3a" is a word.
    explicit FormFinder(bool findsWords) : findsWords_(findsWords) {}

    /// It keeps its memory from block to block.
    void start(std::string_view text);
    void add(Place piece);
    Found finish();

private:
    bool readLikeLast(Place piece);
    std::uint32_t split(Place piece);
    std::size_t wordEndingAfter(std::size_t& start, std::size_t digitsEnd) const;
    std::vector<std::uint32_t> chooseForms(std::vector<Form>& forms) const;

    struct Seen {
        std::uint32_t lines = 0;
        std::uint32_t marks = 0;
    };

    bool findsWords_;
    std::string_view text_;
    std::string form_;
    StringTable forms_;
    std::vector<Seen> seen_;
    std::vector<Place> pieces_;
    /// Where the last piece has its digits, once that was needed.
    std::vector<Place> runsOfLast_;
    std::vector<std::uint32_t> formOfLine_;
    /// In the order of the lines. Only the first `variableCount_` are in use.
    std::vector<std::uint64_t> variables_;
    std::size_t variableCount_ = 0;
    std::vector<std::uint64_t> columns_;
};

} // namespace faultline::store
