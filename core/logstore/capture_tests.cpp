#include "core/logstore/capture_tests.h"

#include "core/base/error.h"
#include "core/base/number.h"

#include <re2/re2.h>

#include <charconv>
#include <compare>

namespace faultline {
namespace {

bool saysHex(std::string_view text) {
    return text.starts_with("0x") || text.starts_with("0X");
}

std::optional<std::uint64_t> bitsIn(std::string_view text, bool isHex) {
    const int base = isHex || saysHex(text) ? 16 : 10;
    text.remove_prefix(saysHex(text) ? 2 : 0);
    std::uint64_t bits = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), bits, base);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(bits) : std::nullopt;
}

/// Whole numbers are compared as such, since a double drops the low bits of a register.
std::optional<std::partial_ordering> orderOfNumbers(std::string_view left, std::string_view right) {
    const auto leftBits = bitsIn(left, false);
    const auto rightBits = bitsIn(right, false);
    if (leftBits && rightBits) {
        return *leftBits <=> *rightBits;
    }
    const auto a = leftBits ? std::optional(static_cast<double>(*leftBits)) : parseNumber(left);
    const auto b = rightBits ? std::optional(static_cast<double>(*rightBits)) : parseNumber(right);
    return a && b ? std::optional(*a <=> *b) : std::nullopt;
}

bool isNumberToTest(std::string_view text) {
    return bitsIn(text, false) || parseNumber(text);
}

bool satisfies(std::partial_ordering order, std::string_view comparison) {
    if (std::is_eq(order)) {
        return comparison == "==" || comparison == "<=" || comparison == ">=";
    }
    return comparison == "!=" || comparison.starts_with(std::is_lt(order) ? '<' : '>');
}

} // namespace

CaptureTest::CaptureTest(std::string_view text) {
    static const RE2 form(R"( *(\w+) *(?:& *(\w+) *)?(==|!=|<=|>=|<|>) *([^=<> ].*?) *)");
    std::string mask;
    if (!RE2::FullMatch(text, form, &capture_, &mask, &comparison_, &value_)) {
        fail("'{}' is no test: write a capture's name, one of == != < <= > >=, and a value", text);
    }
    mask_ = bitsIn(mask, false);
    if (!mask.empty() && !(mask_ && bitsIn(value_, false))) {
        fail("'{}': a mask, and the value that goes with it, must be whole numbers such as 0x80", text);
    }
    if (comparison_ != "==" && comparison_ != "!=" && !isNumberToTest(value_)) {
        fail("'{}': only == and != compare text", text);
    }
}

bool CaptureTest::passes(std::string_view captured) const {
    if (mask_) {
        const auto bits = bitsIn(captured, true);
        return bits && satisfies((*bits & *mask_) <=> bitsIn(value_, false).value_or(0), comparison_);
    }
    if (!isNumberToTest(value_)) {
        return satisfies(captured <=> std::string_view(value_), comparison_);
    }
    const auto order = orderOfNumbers(captured, value_);
    return order && satisfies(*order, comparison_);
}

} // namespace faultline
