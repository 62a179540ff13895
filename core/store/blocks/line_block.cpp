#include "core/store/blocks/line_block.h"

#include "core/base/text.h"
#include "core/store/blocks/digits.h"
#include "core/store/blocks/planes.h"
#include "core/store/compression.h"

#include <numeric>

namespace faultline::store {
namespace {

/// The text between marks is copied this much at a time, so as much must follow it, and the output.
constexpr std::size_t copyStride = 32;

char* copyInStrides(char* out, std::string_view text) {
    std::size_t at = 0;
    do {
        std::memcpy(out + at, text.data() + at, copyStride);
        at += copyStride;
    } while (at < text.size());
    return out + text.size();
}

std::string_view takeUpToMark(std::string_view& form) {
    const auto text =
        form.substr(0, static_cast<std::size_t>(std::ranges::find_if(form, isDigit) - form.begin()));
    form.remove_prefix(text.size());
    return text;
}

} // namespace

std::optional<LineForms> LineForms::unpack(std::string_view packed) {
    LineForms forms{.bytes = std::make_unique<std::string>()};
    if (!store::unpack(packed, *forms.bytes, copyStride)) {
        return std::nullopt;
    }
    ByteReader reader(std::string_view(*forms.bytes).substr(0, forms.bytes->size() - copyStride));
    const auto lines = reader.number(maxBlockLines);
    forms.lastIsEnded = reader.number(1) == 1;
    for (auto* side : {&forms.heads, &forms.bodies}) {
        side->forms.resize(reader.number(std::min(lines, reader.rest().size())));
        std::ranges::generate(side->forms, [&] { return reader.line(); });
    }
    for (auto* side : {&forms.heads, &forms.bodies}) {
        side->ofLine = reader.column<std::uint32_t>(lines);
        std::uint32_t greatest = 0;
        for (const auto form : side->ofLine) {
            greatest = std::max(greatest, form);
        }
        if (greatest >= side->forms.size()) {
            return std::nullopt;
        }
    }
    forms.texts = reader.rest();
    return !reader.failed() ? std::optional(std::move(forms)) : std::nullopt;
}

std::unique_ptr<const LineBlock> LineBlock::unpack(LineForms forms, std::string_view stamps,
                                                   std::string_view numbers) {
    auto block = std::make_unique<LineBlock>(std::move(forms));
    auto times = unpackStamps(stamps, block->lines());
    if (!times || !store::unpack(numbers, block->bytes_)) {
        return nullptr;
    }
    block->stamps_ = std::move(*times);
    ByteReader reader(block->bytes_);
    std::size_t bytes = 0;
    const bool isSound = block->readForms(block->forms_.heads, block->heads_, reader, bytes) &&
                         block->readForms(block->forms_.bodies, block->bodies_, reader, bytes) &&
                         block->findPlanes(reader) && block->findTexts();
    return isSound ? std::move(block) : nullptr;
}

/// `bytes` sums up the least that the text can take, so that a forged block cannot use up the memory.
bool LineBlock::readForms(const LineForms::Side& stored, Side& side, ByteReader& header, std::size_t& bytes) {
    std::vector<std::uint32_t> lines(stored.forms.size());
    side.ranks.resize(stored.ofLine.size());
    if (lines.size() == 1) {
        std::iota(side.ranks.begin(), side.ranks.end(), 0);
        lines[0] = static_cast<std::uint32_t>(side.ranks.size());
    } else {
        std::ranges::transform(stored.ofLine, side.ranks.begin(), [&](auto form) { return lines[form]++; });
    }
    for (std::size_t at = 0; at < lines.size(); ++at) {
        auto text = stored.forms[at];
        bytes += lines[at] * text.size();
        if (lines[at] == 0 || bytes > maxBlockBytes) {
            return false;
        }
        Form form{.firstColumn = static_cast<std::uint32_t>(columns_.size()), .room = text.size()};
        for (form.opening = takeUpToMark(text); !text.empty() && !header.failed(); ++form.columns) {
            Column column{.isNumber = text[0] == mark::number, .lines = lines[at]};
            text.remove_prefix(1);
            column.after = takeUpToMark(text);
            if (column.isNumber) {
                column.basis =
                    static_cast<Basis>(header.number(static_cast<unsigned>(Basis::allMicroseconds)));
                column.bits = static_cast<std::uint8_t>(header.number(64));
                column.base = unzigzag(header.number());
                form.room += digits::longest;
            }
            columns_.push_back(column);
        }
        side.forms.push_back(form);
    }
    return !header.failed();
}

bool LineBlock::findPlanes(ByteReader& reader) {
    const auto take = [&](std::size_t size) {
        return static_cast<std::uint32_t>(reader.take(size).data() - bytes_.data());
    };
    for (unsigned bits = 1; bits < 8; ++bits) {
        for (auto& column : columns_) {
            column.lastPlane = column.bits % 8 == bits ? take(column.lines) : column.lastPlane;
        }
    }
    for (auto& column : columns_) {
        column.fullPlanes = take(std::size_t{column.lines} * (column.bits / 8));
    }
    for (auto& column : columns_) {
        if (column.basis != Basis::numberBefore) {
            continue;
        }
        if (reader.failed() || column.bits == 0) {
            return false;
        }
        column.first = sums_.size();
        auto sum = column.base;
        for (std::uint32_t rank = 0; rank < column.lines; ++rank) {
            sums_.push_back(sum += unzigzag(storedAt(column, rank)));
        }
    }
    return reader.isDone();
}

bool LineBlock::findTexts() {
    ByteReader reader(forms_.texts);
    const auto markStart = [&] {
        texts_.push_back(static_cast<std::uint32_t>(forms_.texts.size() - reader.rest().size()));
    };
    for (auto& column : columns_) {
        column.first = column.isNumber ? column.first : texts_.size();
        for (std::uint32_t rank = 0; !column.isNumber && rank < column.lines && !reader.failed(); ++rank) {
            markStart();
            reader.line();
        }
    }
    markStart();
    return reader.isDone();
}

inline std::uint64_t LineBlock::storedAt(const Column& column, std::uint32_t rank) const {
    const auto* const bytes = reinterpret_cast<const std::uint8_t*>(bytes_.data()) + rank;
    std::uint64_t stored = column.bits % 8 == 0 ? 0 : bytes[column.lastPlane];
    for (std::size_t plane = column.bits / 8; plane-- > 0;) {
        stored = (stored << 8U) | bytes[column.fullPlanes + (plane * column.lines)];
    }
    return stored;
}

inline std::uint64_t LineBlock::codeAt(const Column& column, std::uint32_t rank, std::uint32_t line) const {
    if (column.basis == Basis::nothing) {
        return column.base + storedAt(column, rank);
    }
    return column.basis == Basis::numberBefore
               ? sums_[column.first + rank]
               : column.base + storedAt(column, rank) + partOfStamp(column.basis, stamps_[line]);
}

bool LineBlock::hasNumbers(std::uint32_t line, Part part, std::span<const std::uint64_t> codes) const {
    const auto& side = part == Part::head ? heads_ : bodies_;
    const auto columns =
        columnsOf(side.forms[(part == Part::head ? forms_.heads : forms_.bodies).ofLine[line]]);
    return std::ranges::all_of(codes, [&](std::uint64_t code) {
        return std::ranges::any_of(columns, [&](const Column& column) {
            return column.isNumber && column.mayHold(code) && codeAt(column, side.ranks[line], line) == code;
        });
    });
}

/// Writes at the end of a string, which it lengthens ahead of need and cuts to size when it goes.
class LineBlock::Output {
public:
    explicit Output(std::string& text) : text_(&text), size_(text.size()) {}
    Output(const Output&) = delete;
    Output& operator=(const Output&) = delete;
    ~Output() { text_->resize(size_); }

    char* roomFor(std::size_t bytes) {
        if (const auto needed = size_ + bytes + copyStride; text_->size() < needed) {
            text_->resize(needed + (needed / 2));
        }
        return text_->data() + size_;
    }
    void endAt(const char* end) { size_ = static_cast<std::size_t>(end - text_->data()); }

private:
    std::string* text_;
    std::size_t size_;
};

void LineBlock::write(const Form& form, std::uint32_t rank, std::uint32_t line, Output& out) const {
    char* end = copyInStrides(out.roomFor(form.room), form.opening);
    for (const auto& column : columnsOf(form)) {
        if (column.isNumber) {
            end = digits::write(end, codeAt(column, rank, line));
        } else {
            const auto start = texts_[column.first + rank];
            const auto size = texts_[column.first + rank + 1] - start - 1;
            out.endAt(end);
            end = std::copy_n(forms_.texts.data() + start, size, out.roomFor(form.room + size));
        }
        end = copyInStrides(end, column.after);
    }
    out.endAt(end);
}

void LineBlock::appendLines(std::span<const std::uint32_t> lines, std::string& text) const {
    Output out(text);
    for (const auto line : lines) {
        write(heads_.forms[forms_.heads.ofLine[line]], heads_.ranks[line], line, out);
        write(bodies_.forms[forms_.bodies.ofLine[line]], bodies_.ranks[line], line, out);
        if (line + 1 < forms_.lines() || forms_.lastIsEnded) {
            char* const end = out.roomFor(1);
            *end = '\n';
            out.endAt(end + 1);
        }
    }
}

} // namespace faultline::store
