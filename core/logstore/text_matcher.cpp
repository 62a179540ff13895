// A regular expression runs at a tenth of the speed of a search for one byte. So the text is first searched
// for words without which the expression cannot match, and only the lines that have one are tried.
#include "core/logstore/text_matcher.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/cluster/text_chunk.h"

#include <re2/filtered_re2.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>

namespace faultline::logs {
namespace {

constexpr int shortestClue = 2;
constexpr std::size_t mostClues = 12;

/// Drops atoms, the shortest first, for as long as the expression cannot match by the dropped ones alone.
std::vector<std::string> cluesOf(const re2::FilteredRE2& filter, const std::vector<std::string>& atoms) {
    constexpr std::size_t mostAtoms = 200;
    std::vector<int> dropped;
    const auto mayMatch = [&] {
        std::vector<int> potentials;
        filter.AllPotentials(dropped, &potentials);
        return !potentials.empty();
    };
    if (atoms.size() > mostAtoms || mayMatch()) {
        return {};
    }
    std::vector<int> order(atoms.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {},
                             [&](int atom) { return atoms[static_cast<std::size_t>(atom)].size(); });
    std::vector<std::string> clues;
    for (const int atom : order) {
        dropped.push_back(atom);
        if (mayMatch()) {
            dropped.pop_back();
            clues.push_back(atoms[static_cast<std::size_t>(atom)]);
        }
    }
    return clues.size() <= mostClues && std::ranges::all_of(clues, isAscii) ? clues
                                                                            : std::vector<std::string>();
}

void toLowerCase(std::string_view text, std::string& lowered) {
    // Through a fixed stride of its own, so that the compiler can do many bytes at a time.
    constexpr std::size_t stride = 64;
    lowered.resize(text.size() + stride);
    for (std::size_t at = 0; at < text.size(); at += stride) {
        std::array<char, stride> part{};
        text.copy(part.data(), stride, at);
        for (char& c : part) {
            c = static_cast<char>(c | (static_cast<unsigned char>(c - 'A') < 26 ? 0x20 : 0));
        }
        std::ranges::copy(part, &lowered[at]);
    }
    lowered.resize(text.size());
}

/// Just past the line end, if the line has one.
std::size_t endOfLine(std::string_view lines, std::size_t start) {
    return std::min(lines.find('\n', start), lines.size() - 1) + 1;
}

/// People say "Xid 79", where the driver writes "Xid (PCI:0000:9b:00): 79".
std::string patternOfText(const std::string& text) {
    std::string kind;
    std::string code;
    return RE2::FullMatch(trim(text), R"((?i)(S?Xid)[ :=-]*(\d+))", &kind, &code)
               ? fmt::format(R"({}|\b{}(?: \([^)]*\))?:? {}\b)", RE2::QuoteMeta(text), kind, code)
               : RE2::QuoteMeta(text);
}

/// Whether it might tell the edges of one line from those of many. It errs towards yes.
bool mayHaveAnchor(const std::string& pattern) {
    return RE2::PartialMatch(pattern, R"((^|[^[])\^|\$|\\[AzC])");
}

} // namespace

struct Matcher::Compiled {
    re2::FilteredRE2 filter{shortestClue};
    /// The same expression for many lines at once, where it means the same there.
    std::optional<RE2> sweep;

    const RE2& regex() const { return filter.GetRE2(0); }
};

Matcher::Matcher(const TextQuery& query) : compiled_(std::make_unique<Compiled>()) {
    const bool plain = query.syntax == TextQuery::Syntax::plain;
    RE2::Options options(RE2::Quiet);
    options.set_case_sensitive(!plain);
    const auto pattern = plain ? patternOfText(query.text) : query.text;
    if (int id = 0; compiled_->filter.Add(pattern, options, &id) != RE2::NoError) {
        fail("'{}' is not a regular expression: {}", query.text, RE2(pattern, options).error());
    }
    std::vector<std::string> atoms;
    compiled_->filter.Compile(&atoms);
    clues_ = cluesOf(compiled_->filter, atoms);
    if (clues_.empty() && !mayHaveAnchor(pattern)) {
        options.set_never_nl(true);
        compiled_->sweep.emplace(pattern, options);
    }
}

Matcher::~Matcher() = default;

bool Matcher::matches(std::string_view line, bool surelyAscii) const {
    line = withoutLineEnd(line);
    // A line in another encoding is shown as UTF-8, and that is what the user searches for.
    const auto converted = surelyAscii || isAscii(line) ? "" : toUtf8(line);
    line = converted.empty() ? line : converted;
    return compiled_->regex().Match(line, 0, line.size(), RE2::UNANCHORED, nullptr, 0);
}

std::vector<std::size_t> Matcher::cluesIn(std::string_view lines) {
    constexpr std::size_t sampled = 4096;
    toLowerCase(lines, lowered_);
    const std::string_view text = lowered_;
    std::array<std::uint32_t, 256> counts{};
    for (const char c : text.substr(0, sampled)) {
        ++counts.at(static_cast<unsigned char>(c));
    }
    std::vector<std::size_t> places;
    for (const auto& clue : clues_) {
        const auto rarest = std::ranges::min_element(
            clue, {}, [&](char c) { return counts.at(static_cast<unsigned char>(c)); });
        const auto offset = static_cast<std::size_t>(rarest - clue.begin());
        for (auto at = text.find(*rarest, offset); at != std::string_view::npos;
             at = text.find(*rarest, at + 1)) {
            if (text[at - offset] == clue[0] && text.substr(at - offset).starts_with(clue)) {
                places.push_back(at);
            }
        }
    }
    // The Kelvin sign and the long s are the two letters beyond ASCII whose lower case lies within it.
    for (const std::string_view letter : {"\u212A", "\u017F"}) {
        for (auto at = text.find(letter); at != std::string_view::npos; at = text.find(letter, at + 1)) {
            places.push_back(at);
        }
    }
    std::ranges::sort(places);
    return places;
}

std::size_t Matcher::sweep(std::string_view lines, std::size_t from) const {
    re2::StringPiece match;
    return compiled_->sweep->Match(lines, from, lines.size(), RE2::UNANCHORED, &match, 1)
               ? static_cast<std::size_t>(match.data() - lines.data())
               : lines.size();
}

void Matcher::findByClues(std::string_view lines, const Found& found) {
    const auto places = cluesIn(lines);
    auto place = places.begin();
    for (std::size_t start = 0, line = 0; place != places.end(); ++line) {
        const auto end = endOfLine(lines, start);
        const auto before = place;
        place = std::find_if(place, places.end(), [end](std::size_t at) { return at >= end; });
        if (place != before && matches(lines.substr(start, end - start), false)) {
            found(line);
        }
        start = end;
    }
}

void Matcher::findWithoutClues(std::string_view lines, const Found& found) const {
    // Where hits are close together, a sweep costs more than it skips.
    constexpr std::size_t linesTriedAfterHit = 8;
    const bool ascii = isAscii(lines);
    const bool sweeps = ascii && compiled_->sweep && compiled_->sweep->ok();
    std::size_t nextSweep = 0;
    std::size_t clearUpTo = 0;
    for (std::size_t start = 0, line = 0; start < lines.size(); ++line) {
        const auto end = endOfLine(lines, start);
        if (sweeps && line >= nextSweep && start > clearUpTo) {
            clearUpTo = sweep(lines, start);
        }
        // The last line is always tried, since an empty match may stand at its very end.
        if ((end > clearUpTo || end == lines.size()) && matches(lines.substr(start, end - start), ascii)) {
            found(line);
            nextSweep = line + linesTriedAfterHit;
        }
        start = end;
    }
}

void Matcher::findLines(std::string_view lines, const Found& found) {
    if (clues_.empty()) {
        findWithoutClues(lines, found);
    } else {
        findByClues(lines, found);
    }
}

bool Matcher::matchesWithin(std::string_view line, std::size_t from, std::size_t to) const {
    return compiled_->regex().Match(line, from, to, RE2::UNANCHORED, nullptr, 0);
}

std::vector<std::pair<std::size_t, std::size_t>> Matcher::spansIn(std::string_view line) const {
    std::vector<std::pair<std::size_t, std::size_t>> spans;
    re2::StringPiece match;
    for (std::size_t from = 0; from < line.size() && compiled_->regex().Match(line, from, line.size(),
                                                                              RE2::UNANCHORED, &match, 1);) {
        const auto start = static_cast<std::size_t>(match.data() - line.data());
        if (!match.empty()) {
            spans.emplace_back(start, match.size());
        }
        from = start + std::max<std::size_t>(match.size(), 1);
    }
    return spans;
}

} // namespace faultline::logs
