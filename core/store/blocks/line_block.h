#pragma once

#include "core/store/blocks/format.h"

#include <memory>
#include <string_view>

// Reading a block of a log's text: see format.h. Lines are counted from the block's first, as 0.
namespace faultline::store {

class ByteReader;

/// The forms of a block's lines, which are all that many searches need.
struct LineForms {
    /// Absent if the bytes are damaged.
    static std::optional<LineForms> unpack(std::string_view packed);

    struct Side {
        std::vector<std::string_view> forms;
        /// Indexes into `forms`.
        std::vector<std::uint32_t> ofLine;
    };
    Side heads;
    /// They lack the line feed, but keep a carriage return before it.
    Side bodies;
    /// All the variables that are text, each with a line end.
    std::string_view texts;
    bool lastIsEnded = true;
    /// What the views point into.
    std::unique_ptr<std::string> bytes;

    std::size_t lines() const { return heads.ofLine.size(); }
};

/// Gives any line of a block without putting the others together. Threads may share it.
class LineBlock {
public:
    /// Null if the bytes are damaged.
    static std::unique_ptr<const LineBlock> unpack(LineForms forms, std::string_view stamps,
                                                   std::string_view numbers);
    explicit LineBlock(LineForms forms) : forms_(std::move(forms)) {}

    const LineForms& forms() const { return forms_; }
    std::size_t lines() const { return forms_.lines(); }

    /// Adds the lines as they were in their file, with their line ends.
    void appendLines(std::span<const std::uint32_t> lines, std::string& text) const;
    enum class Part : std::uint8_t { head, body };
    /// Whether that part of the line has a number with each of these codes: see digits.h.
    bool hasNumbers(std::uint32_t line, Part part, std::span<const std::uint64_t> codes) const;

private:
    /// A mark of a form, with its variables and the text that follows it.
    struct Column {
        bool isNumber = false;
        Basis basis = Basis::nothing;
        std::uint8_t bits = 0;
        std::uint32_t lines = 0;
        std::uint64_t base = 0;
        /// Where its planes of eight bits start in `bytes_`, and where a last one of fewer does.
        std::uint32_t fullPlanes = 0;
        std::uint32_t lastPlane = 0;
        /// Its first entry in `texts_` or, if it counts from the number before, in `sums_`.
        std::size_t first = 0;
        std::string_view after;

        bool mayHold(std::uint64_t code) const {
            return basis != Basis::nothing || bits == 64 || (code - base) >> bits == 0;
        }
    };
    struct Form {
        std::string_view opening;
        std::uint32_t firstColumn = 0;
        std::uint32_t columns = 0;
        /// The most that its own text and its numbers take.
        std::size_t room = 0;
    };
    struct Side {
        std::vector<Form> forms;
        /// Each line's place among those of its form.
        std::vector<std::uint32_t> ranks;
    };
    class Output;

    bool readForms(const LineForms::Side& stored, Side& side, ByteReader& header, std::size_t& bytes);
    bool findPlanes(ByteReader& reader);
    bool findTexts();
    std::span<const Column> columnsOf(const Form& form) const {
        return std::span(columns_).subspan(form.firstColumn, form.columns);
    }
    std::uint64_t storedAt(const Column& column, std::uint32_t rank) const;
    std::uint64_t codeAt(const Column& column, std::uint32_t rank, std::uint32_t line) const;
    void write(const Form& form, std::uint32_t rank, std::uint32_t line, Output& out) const;

    LineForms forms_;
    std::vector<std::int64_t> stamps_;
    std::string bytes_;
    Side heads_;
    Side bodies_;
    std::vector<Column> columns_;
    std::vector<std::uint64_t> sums_;
    /// Where each text starts in LineForms::texts, and then the end.
    std::vector<std::uint32_t> texts_;
};

} // namespace faultline::store
