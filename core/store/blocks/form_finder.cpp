#include "core/store/blocks/form_finder.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/store/blocks/digits.h"
#include "core/store/blocks/format.h"

namespace faultline::store {
namespace {

/// With fewer lines, the columns of a form cost more than they save.
constexpr std::uint32_t leastLinesOfForm = 4;
constexpr std::size_t window = 64;

/// A bit for each digit among the first `count` bytes, of which it looks at no more than 64.
std::uint64_t digitBits(const char* text, std::size_t count) {
    std::uint64_t others = 0;
    for (std::size_t word = 0; word < window / 8; ++word) {
        // The product gathers the bytes' top bits.
        others |= ((digits::othersIn(digits::wordAt(text + (8 * word))) * 0x0002040810204081U) >> 56U)
                  << (8 * word);
    }
    return ~others & (count < window ? (std::uint64_t{1} << count) - 1 : UINT64_MAX);
}

/// It may copy up to 32 bytes too many, which is far quicker than to copy an exact few.
char* copyLoosely(char* out, const char* text, std::size_t size) {
    constexpr std::size_t stride = 32;
    std::memcpy(out, text, stride);
    if (size > stride) {
        std::memcpy(out + stride, text + stride, size - stride);
    }
    return out + size;
}

std::uint64_t placeOf(std::size_t start, std::size_t end) {
    return std::bit_cast<std::uint64_t>(
        FormFinder::Place{static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(end - start)});
}

} // namespace

void FormFinder::start(std::string_view text) {
    text_ = text;
    forms_ = StringTable(512);
    seen_.clear();
    pieces_.clear();
    formOfLine_.clear();
    runsOfLast_.clear();
    variableCount_ = 0;
}

/// For digits with a letter after them. "500ms" is a number and its unit, but "0xff" and "jA9JBX02" would
/// each make a form of their own. For such a word, it moves `start` to the word's and gives its end; else 0.
std::size_t FormFinder::wordEndingAfter(std::size_t& start, std::size_t digitsEnd) const {
    const char* const text = text_.data();
    auto end = digitsEnd;
    while (isLetter(text[end])) {
        ++end;
    }
    if (!isDigit(text[end]) && !text_.substr(start).starts_with("0x")) {
        return 0;
    }
    while (isLetter(text[end]) || isDigit(text[end])) {
        ++end;
    }
    auto first = start;
    while (first > 0 && isLetter(text[first - 1])) {
        --first;
    }
    // The word began with a very long number, which has been taken as one.
    if (first > 0 && isDigit(text[first - 1])) {
        return 0;
    }
    start = first;
    return end;
}

/// Most heads differ from the one before only in the values of their digits, and need not be split again.
bool FormFinder::readLikeLast(Place piece) {
    const char* const text = text_.data() + piece.start;
    if (findsWords_ || piece.size > window || pieces_.empty() || piece.size != pieces_.back().size) {
        return false;
    }
    const char* const last = text_.data() + pieces_.back().start;
    std::uint64_t differences = 0;
    for (std::size_t at = 0; at < piece.size; at += 8) {
        const auto word = digits::wordAt(text + at);
        const auto before = digits::wordAt(last + at);
        const auto others = digits::othersIn(before);
        const auto differ = (digits::othersIn(word) ^ others) | ((word ^ before) & ((others >> 7U) * 0xFFU));
        differences |= piece.size - at < 8 ? differ << (8 * (8 - (piece.size - at))) : differ;
    }
    if (differences != 0) {
        return false;
    }
    if (runsOfLast_.empty()) {
        for (std::uint32_t at = 0; at < piece.size;) {
            const auto length = static_cast<std::uint32_t>(digits::countAt(text + at));
            if (length == 8) {
                runsOfLast_.clear();
                return false;
            }
            if (length > 0) {
                runsOfLast_.push_back({at, length});
            }
            at += length + 1;
        }
    }
    auto* variable = variables_.data() + variableCount_;
    for (const auto [start, size] : runsOfLast_) {
        *variable++ = digits::firstCodes[size] + digits::valueAt(text + start, size);
    }
    return true;
}

void FormFinder::add(Place piece) {
    // A line may have megabytes, and then room for a variable in every other byte would be a waste.
    const auto marks =
        piece.size < 4096 ? (piece.size / 2) + 1 : countIf(text_.substr(piece.start, piece.size), isDigit);
    if (const auto most = variableCount_ + marks; variables_.size() < most) {
        variables_.resize(most + (most / 2));
    }
    const auto form = readLikeLast(piece) ? formOfLine_.back() : split(piece);
    ++seen_[form].lines;
    variableCount_ += seen_[form].marks;
    formOfLine_.push_back(form);
    pieces_.push_back(piece);
}

/// Writes its variables, and gives its form's number.
std::uint32_t FormFinder::split(Place piece) {
    if (form_.size() < piece.size + padding) {
        form_.resize(piece.size + padding);
    }
    runsOfLast_.clear();
    const char* const text = text_.data();
    const std::size_t end = piece.start + piece.size;
    auto* const firstVariable = variables_.data() + variableCount_;
    auto* variable = firstVariable;
    char* out = form_.data();
    std::size_t done = piece.start;
    for (std::size_t base = piece.start; base < end; base += window) {
        const auto bits = digitBits(text + base, end - base);
        for (auto starts = bits & ~(bits << 1U); starts != 0; starts &= starts - 1) {
            auto start = base + static_cast<std::size_t>(std::countr_zero(starts));
            if (start < done) {
                continue;
            }
            auto run = digits::read(text + start);
            const auto wordEnd = findsWords_ && isLetter(text[start + run.length])
                                     ? wordEndingAfter(start, start + run.length)
                                     : 0;
            out = copyLoosely(out, text + done, start - done);
            *out++ = wordEnd == 0 ? mark::number : mark::word;
            *variable++ = wordEnd == 0 ? run.code : placeOf(start, wordEnd);
            done = std::max(start + run.length, wordEnd);
            for (; run.length == digits::longest && isDigit(text[done]); done += run.length) {
                run = digits::read(text + done);
                *out++ = mark::number;
                *variable++ = run.code;
            }
        }
    }
    out = copyLoosely(out, text + done, end - done);

    const auto marks = static_cast<std::uint32_t>(variable - firstVariable);
    const auto form = forms_.add({{form_.data(), out}});
    if (form == seen_.size()) {
        seen_.push_back({0, marks});
    }
    return form;
}

/// Gives each seen form's place in `forms`. The rare ones all have the last.
std::vector<std::uint32_t> FormFinder::chooseForms(std::vector<Form>& forms) const {
    auto common = indexesWhere<std::uint32_t>(
        seen_.size(), [&](std::uint32_t form) { return seen_[form].lines >= leastLinesOfForm; });
    std::ranges::stable_sort(common, std::greater(), [&](std::uint32_t form) { return seen_[form].lines; });
    std::vector places(seen_.size(), static_cast<std::uint32_t>(common.size()));
    auto rareLines = pieces_.size();
    for (const auto form : common) {
        places[form] = static_cast<std::uint32_t>(forms.size());
        forms.push_back({forms_[form].text, seen_[form].lines});
        rareLines -= seen_[form].lines;
    }
    if (rareLines > 0) {
        forms.push_back({{&mark::anything, 1}, rareLines});
    }
    return places;
}

FormFinder::Found FormFinder::finish() {
    Found found;
    const auto places = chooseForms(found.forms);
    columns_.resize(std::max(columns_.size(), variableCount_ + pieces_.size()));
    std::vector<std::uint64_t*> next;
    for (auto room = std::span(columns_); auto& form : found.forms) {
        form.columns = room.first(form.lines * countIf(form.text, isDigit));
        room = room.subspan(form.columns.size());
        next.push_back(form.columns.data());
    }
    found.ofLine.reserve(pieces_.size());
    const auto* variables = variables_.data();
    for (std::size_t line = 0; line < pieces_.size(); ++line) {
        const auto [lines, marks] = seen_[formOfLine_[line]];
        const auto form = found.ofLine.emplace_back(places[formOfLine_[line]]);
        if (lines < leastLinesOfForm) {
            *next[form]++ = std::bit_cast<std::uint64_t>(pieces_[line]);
        } else if (marks > 0) {
            auto* const row = next[form]++;
            for (std::size_t column = 0; column < marks; ++column) {
                row[column * lines] = variables[column];
            }
        }
        variables += marks;
    }
    return found;
}

} // namespace faultline::store
