#include "core/logstore/templates/shape.h"

#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace faultline::templates {
namespace {

constexpr std::size_t longestProgram = 64;
constexpr std::size_t longestMessage = 600;
/// Shorter runs of a to f may be English.
constexpr std::size_t shortestBareHex = 7;
/// A loop over a fixed count of bytes is one that the compiler does all at once.
constexpr std::size_t stride = 16;

enum CharacterClass : std::uint8_t { digit = 1, hexLetter = 2, otherLetter = 4, blank = 8, joiner = 16 };
constexpr unsigned alphanumeric = digit | hexLetter | otherLetter;

constexpr auto classes = [] {
    std::array<std::uint8_t, 256> table{};
    for (std::size_t code = 0; code < table.size(); ++code) {
        const auto c = static_cast<char>(code);
        if (isDigit(c)) {
            table.at(code) = digit;
        } else if (isLetter(c)) {
            table.at(code) = (code | 0x20U) <= 'f' ? hexLetter : otherLetter;
        } else if (code <= ' ' || code == 0x7F) {
            table.at(code) = blank;
        } else if (c == '.' || c == ':' || c == '-') {
            table.at(code) = joiner;
        }
    }
    return table;
}();

unsigned classOf(char c) {
    return classes[static_cast<unsigned char>(c)];
}

/// Masks one text into a buffer that has room for it.
class Masker {
public:
    Masker(std::string_view text, char* out) : text_(text), start_(out), out_(out) {}

    /// Gives the end of what it wrote.
    char* run() {
        for (std::size_t at = 0; at < text_.size();) {
            const unsigned first = classOf(text_[at]);
            if ((first & alphanumeric) != 0) {
                at = word(at);
            } else if (first != blank) {
                *out_++ = text_[at++];
            } else {
                ++at;
                if (out_ != start_ && out_[-1] != ' ') {
                    *out_++ = ' ';
                }
            }
        }
        return out_ != start_ && out_[-1] == ' ' ? out_ - 1 : out_;
    }

private:
    std::size_t word(std::size_t start) {
        // Most words stay, so each is copied as it is read and taken back if need be.
        char* out = out_;
        unsigned seen = 0;
        std::size_t end = start;
        for (const auto text = text_; end < text.size(); ++end) {
            const unsigned found = classOf(text[end]);
            if ((found & alphanumeric) == 0) {
                break;
            }
            seen |= found;
            *out++ = text[end];
        }
        if ((seen & digit) != 0) {
            wordWithDigits(start, end, seen);
        } else if (seen == hexLetter && isBareHex(start, end)) {
            mask();
        } else {
            out_ = out;
        }
        return end;
    }

    /// "ffffffff", and the "ba" of a MAC or PCI address.
    bool isBareHex(std::size_t start, std::size_t end) const {
        const auto joins = [&](std::size_t at) { return at < text_.size() && text_[at] == ':'; };
        const auto length = end - start;
        return length >= shortestBareHex || (length == 4 && followsNumber()) ||
               (length == 2 && (followsNumber() || (joins(end) && joins(end + 3))));
    }

    void wordWithDigits(std::size_t start, std::size_t end, unsigned seen) {
        const auto all = text_.substr(start, end - start);
        if (seen == digit && isXidCode(start)) {
            out_ += all.size();
        } else if ((seen & otherLetter) == 0 || isDigit(all[0])) {
            mask();
        } else {
            name(all, end);
        }
    }

    /// "eth0" and InfiniBand's "ibp12s0" keep their letters; "mlx5_core" and "EXT4-fs" stay whole;
    /// "jA9JBXVI027337" is noise.
    void name(std::string_view all, std::size_t end) {
        const auto letters = static_cast<std::size_t>(std::ranges::find_if(all, isDigit) - all.begin());
        const auto rest = all.substr(letters);
        const bool goesOn = end + 2 < text_.size() && (text_[end] == '_' || text_[end] == '-') &&
                            isLetter(text_[end + 1]) && isLetter(text_[end + 2]);
        if (rest.size() == 1 && letters >= 3 && goesOn) {
            out_ += all.size();
        } else if (std::ranges::all_of(rest, isDigit) || all.starts_with("ibp")) {
            out_ = std::ranges::copy(wildcard, out_ + letters).out;
            afterNumber_ = out_;
        } else {
            mask();
        }
    }

    /// The code in "Xid (PCI:0000:3b:00): 79," is what the line says, not a variable.
    bool isXidCode(std::size_t start) const {
        constexpr std::size_t reach = 64;
        if (start < 3 || text_[start - 3] != ')' || text_[start - 2] != ':') {
            return false;
        }
        const auto before = text_.substr(0, start).substr(start - std::min(start, reach));
        const auto open = before.rfind('(');
        return open != std::string_view::npos && before.substr(0, open).ends_with("Xid ");
    }

    bool followsNumber() const {
        return afterNumber_ != nullptr && out_ == afterNumber_ + 1 && classOf(out_[-1]) == joiner;
    }

    /// An address, a time or a version is one variable, however many numbers it has.
    void mask() {
        if (followsNumber()) {
            --out_;
            return;
        }
        const bool negative = out_ - start_ >= 2 && out_[-1] == '-' &&
                              (classOf(out_[-2]) & alphanumeric) == 0 && out_[-2] != '-';
        out_ = std::ranges::copy(wildcard, out_ - (negative ? 1 : 0)).out;
        afterNumber_ = out_;
    }

    std::string_view text_;
    char* start_;
    char* out_;
    char* afterNumber_ = nullptr;
};

/// Cuts between words, so that no half of a number or of a character stays.
std::string_view startOf(std::string_view text, std::size_t limit) {
    if (text.size() <= limit) {
        return text;
    }
    const auto space = text.rfind(' ', limit);
    return text.substr(0, space == std::string_view::npos ? 0 : space);
}

} // namespace

Shaper::Shaper()
    : buffer_((longestProgram + longestMessage + 1) * wildcard.size(), '\0'),
      outline_(longestProgram + longestMessage + 1 + stride, '\0') {}

std::string_view Shaper::outlineOf(std::string_view program, std::string_view message) {
    program = startOf(program, longestProgram);
    message = startOf(message, longestMessage);
    char* const start = outline_.data();
    char* const middle = start + program.copy(start, program.size());
    char* const end = middle + 1 + message.copy(middle + 1, message.size());
    for (char* part = start; part < end; part += stride) {
        for (std::size_t at = 0; at < stride; ++at) {
            part[at] = static_cast<unsigned char>(part[at] - '0') < 10 ? '0' : part[at];
        }
    }
    // The one character that neither side can hold.
    *middle = '1';
    return {start, end};
}

std::string_view Shaper::shapeOf(std::string_view program, std::string_view message) {
    char* end = Masker(startOf(program, longestProgram), buffer_.data()).run();
    *end++ = '\t';
    end = Masker(startOf(message, longestMessage), end).run();
    return {buffer_.data(), end};
}

std::string_view programOf(std::string_view shape) {
    return shape.substr(0, shape.find('\t'));
}

std::string_view messageOf(std::string_view shape) {
    return shape.substr(shape.find('\t') + 1);
}

std::string textOf(std::string_view shape) {
    const auto program = programOf(shape);
    std::string text;
    text.reserve(shape.size() + 1);
    text.append(program).append(program.empty() ? "" : ": ").append(messageOf(shape));
    return text;
}

std::string specimenOf(std::string_view shape) {
    auto line = textOf(shape);
    for (auto at = line.find(wildcard); at != std::string::npos; at = line.find(wildcard, at)) {
        line.replace(at, wildcard.size(), 1, '0');
    }
    if (!isAscii(line)) {
        line = toUtf8(line);
    }
    return line;
}

std::string shapeOfLine(std::string_view line) {
    const auto tag = line.substr(0, line.find(' '));
    const bool tagged = tag.ends_with(':');
    const auto program = tagged ? tag.substr(0, std::min(tag.find('['), tag.size() - 1)) : "";
    return std::string(Shaper().shapeOf(program, line.substr(tagged ? tag.size() : 0)));
}

} // namespace faultline::templates
