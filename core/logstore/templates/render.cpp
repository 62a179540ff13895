#include "core/base/text.h"
#include "core/logstore/templates/cluster.h"
#include "core/logstore/templates/shape.h"
#include "core/logstore/templates/words.h"

#include <algorithm>

namespace faultline::templates {
namespace {

/// What stands before each of the constants, and after the last.
std::vector<std::string_view> gapsOf(std::string_view message, std::span<const std::string_view> constants) {
    std::vector<std::string_view> gaps;
    const char* from = message.data();
    for (const auto word : wordsOf(message)) {
        if (gaps.size() < constants.size() && word.role != Word::Role::variable &&
            word.text == constants[gaps.size()]) {
            gaps.emplace_back(from, word.text.data());
            from = word.text.data() + word.text.size();
        }
    }
    gaps.emplace_back(from, message.data() + message.size());
    gaps.resize(constants.size() + 1);
    return gaps;
}

bool isPunctuation(char c) {
    return std::string_view(" ,;:.()[]{}\"'=|").find(c) != std::string_view::npos;
}

/// A variable, inside the punctuation that both have around it.
std::string commonGap(std::string_view a, std::string_view b) {
    const auto same = [](char x, char y) { return x == y && isPunctuation(x); };
    const auto before = static_cast<std::size_t>(std::ranges::mismatch(a, b, same).in1 - a.begin());
    const auto after = static_cast<std::size_t>(
        std::mismatch(a.rbegin(), a.rend() - before, b.rbegin(), b.rend() - before, same).first - a.rbegin());
    std::string start(before == 0 && !a.empty() && isPunctuation(a.front()) ? " " : a.substr(0, before));
    const auto ending = after == 0 && a.ends_with(' ') ? " " : a.substr(a.size() - after);
    // "<*> (<*>)" and "<*> ()" share a closing bracket, whose partner is gone.
    const auto stray = start.find_first_of("([{") == std::string::npos ? ending.find_last_of(")]}") + 1 : 0;
    return start.append(wildcard).append(ending.substr(stray));
}

} // namespace

std::string render(std::span<const std::string_view> constants, std::span<const std::string_view> shapes) {
    auto program = programOf(shapes[0]);
    std::string message(messageOf(shapes[0]));
    if (shapes.size() > 1) {
        const auto first = gapsOf(messageOf(shapes[0]), constants);
        std::vector<std::string> gaps(first.begin(), first.end());
        for (const auto shape : shapes.subspan(1)) {
            program = programOf(shape) == program ? program : "";
            const auto own = gapsOf(messageOf(shape), constants);
            for (std::size_t at = 0; at < gaps.size(); ++at) {
                gaps[at] = gaps[at] == own[at] ? gaps[at] : commonGap(gaps[at], own[at]);
            }
        }
        message = gaps[0];
        for (std::size_t at = 0; at < constants.size(); ++at) {
            message.append(constants[at]).append(gaps[at + 1]);
        }
    }
    return toUtf8(std::string(program) + '\t' + (program.empty() && message.empty() ? "(empty)" : message));
}

} // namespace faultline::templates
