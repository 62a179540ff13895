#include "core/base/text.h"
#include "core/store/blocks/form_finder.h"
#include "core/store/blocks/format.h"
#include "core/store/blocks/planes.h"
#include "core/store/compression.h"

#include <memory>
#include <mutex>
#include <utility>

namespace faultline::store {
namespace {

/// The numbers at one mark of a form.
struct NumberColumn {
    std::span<std::uint64_t> codes;
    /// Those of the same lines.
    std::span<const std::int64_t> stamps;

    std::uint64_t difference(Basis basis, std::size_t at) const {
        return basis == Basis::numberBefore ? zigzag(codes[at] - codes[at == 0 ? 0 : at - 1])
                                            : codes[at] - partOfStamp(basis, stamps[at]);
    }
};

/// Roughly the bits that a sample of the column would take. A number that repeats the last costs none.
std::size_t costOf(const NumberColumn& column, Basis basis) {
    constexpr std::size_t sampled = 32;
    std::array<std::int64_t, sampled> changes{};
    std::size_t count = 0;
    auto least = INT64_MAX;
    for (std::size_t at = 1; at < column.codes.size(); at += (column.codes.size() / sampled) + 1) {
        const auto difference = column.difference(basis, at);
        least = std::min(least, static_cast<std::int64_t>(difference));
        if (difference != column.difference(basis, at - 1)) {
            changes.at(count++) = static_cast<std::int64_t>(difference);
        }
    }
    std::size_t bits = 0;
    for (const auto change : std::span(changes).first(count)) {
        bits += 2 + std::bit_width(static_cast<std::uint64_t>(change) - static_cast<std::uint64_t>(least));
    }
    return bits;
}

Basis basisFor(const NumberColumn& column) {
    auto best = Basis::nothing;
    auto least = costOf(column, best);
    for (const auto basis : {Basis::microsecond, Basis::millisecond, Basis::second, Basis::minute,
                             Basis::allSeconds, Basis::allMicroseconds, Basis::numberBefore}) {
        const auto middle = column.difference(basis, column.codes.size() / 2);
        const bool isLikely = basis == Basis::numberBefore || middle == column.difference(basis, 0) ||
                              middle == column.difference(basis, column.codes.size() - 1);
        // Differences hide a value that comes back, so they must gain clearly.
        if (const auto cost = least > 0 && isLikely ? costOf(column, basis) : least; 5 * cost < 4 * least) {
            best = basis;
            least = cost;
        }
    }
    return best;
}

/// Replaces the codes by their differences, none of them negative. Gives the base that they count from.
std::uint64_t takeDifferences(const NumberColumn& column, Basis basis) {
    const auto codes = column.codes;
    const auto first = codes[0];
    for (auto at = basis == Basis::nothing ? 0 : codes.size(); at-- > 0;) {
        codes[at] = column.difference(basis, at);
    }
    if (basis == Basis::numberBefore) {
        return first;
    }
    auto least = INT64_MAX;
    for (const auto code : codes) {
        least = std::min(least, static_cast<std::int64_t>(code));
    }
    for (auto& code : codes) {
        code -= static_cast<std::uint64_t>(least);
    }
    return static_cast<std::uint64_t>(least);
}

class VariableWriter {
public:
    VariableWriter(std::string_view text, std::span<const std::int64_t> stamps)
        : text_(text), stamps_(stamps) {}

    void add(const FormFinder::Found& found) {
        const auto allStamps = stampsByForm(found);
        auto stamps = std::span(allStamps);
        for (const auto& form : found.forms) {
            auto columns = form.columns;
            for (const char c : form.text) {
                if (c == mark::number) {
                    addNumbers({columns.first(form.lines), stamps.first(form.lines)});
                } else if (isDigit(c)) {
                    addTexts(columns.first(form.lines));
                }
                columns = columns.subspan(isDigit(c) ? form.lines : 0);
            }
            stamps = stamps.subspan(form.lines);
        }
    }

    std::string packedNumbers() const { return packParts(parts_); }
    std::string takeTexts() { return std::move(texts_); }

private:
    std::vector<std::int64_t> stampsByForm(const FormFinder::Found& found) const {
        std::vector<std::size_t> next;
        next.reserve(found.forms.size());
        for (std::size_t first = 0; const auto& form : found.forms) {
            next.push_back(std::exchange(first, first + form.lines));
        }
        std::vector<std::int64_t> stamps(stamps_.size());
        for (std::size_t line = 0; line < stamps.size(); ++line) {
            stamps[next[found.ofLine[line]]++] = stamps_[line];
        }
        return stamps;
    }

    void addNumbers(const NumberColumn& column) {
        const auto codes = column.codes;
        const bool isConstant = std::equal(codes.begin() + 1, codes.end(), codes.begin());
        const auto basis = isConstant ? Basis::nothing : basisFor(column);
        const auto base = isConstant ? codes[0] : takeDifferences(column, basis);
        std::uint64_t anyBits = 0;
        for (const auto code : codes.first(isConstant ? 0 : codes.size())) {
            anyBits |= code;
        }
        const auto bits = static_cast<unsigned>(std::bit_width(anyBits));
        auto& header = parts_.front();
        appendNumber(header, static_cast<std::uint64_t>(basis));
        appendNumber(header, bits);
        appendNumber(header, zigzag(base));
        for (unsigned plane = 0; plane < planesFor(bits); ++plane) {
            appendPlane<std::uint64_t>(parts_.at(bitsOfPlane(bits, plane)), codes, plane);
        }
    }

    void addTexts(std::span<const std::uint64_t> places) {
        for (const auto bits : places) {
            const auto place = std::bit_cast<FormFinder::Place>(bits);
            texts_.append(text_.substr(place.start, place.size)).push_back('\n');
        }
    }

    std::string_view text_;
    std::span<const std::int64_t> stamps_;
    /// The header, and the planes of one to eight bits.
    std::array<std::string, 9> parts_;
    std::string texts_;
};

std::string packForms(std::span<const FormFinder::Found> sides, bool isEnded, std::string texts) {
    std::vector<std::string> parts(1);
    appendNumber(parts[0], sides[0].ofLine.size());
    appendNumber(parts[0], isEnded ? 1 : 0);
    for (const auto& side : sides) {
        appendNumber(parts[0], side.forms.size());
        for (const auto& form : side.forms) {
            parts[0].append(form.text).push_back('\n');
        }
    }
    for (const auto& side : sides) {
        appendColumn(parts, side.ofLine);
    }
    parts.push_back(std::move(texts));
    return packParts(parts);
}

struct Finders {
    FormFinder ofHeads{false};
    FormFinder ofBodies{true};
};

/// Finders keep some 30 MB of buffers for the next block. One set for each thread would add up over several
/// imports, since each may run on other threads of the pool.
class SpareFinders {
public:
    std::unique_ptr<Finders> take() {
        const std::scoped_lock lock(mutex_);
        if (spare_.empty()) {
            return std::make_unique<Finders>();
        }
        auto finders = std::move(spare_.back());
        spare_.pop_back();
        return finders;
    }

    void putBack(std::unique_ptr<Finders> finders) {
        const std::scoped_lock lock(mutex_);
        spare_.push_back(std::move(finders));
    }

private:
    std::mutex mutex_;
    std::vector<std::unique_ptr<Finders>> spare_;
};

} // namespace

PackedText packText(std::string text, std::span<const std::uint32_t> heads,
                    std::span<const std::int64_t> stamps) {
    const auto size = text.size();
    text.append(FormFinder::padding, '\0');
    const std::string_view lines(text.data(), size);
    static SpareFinders spares;
    auto finders = spares.take();
    auto& [headFinder, bodyFinder] = *finders;
    headFinder.start(lines);
    bodyFinder.start(lines);
    for (std::uint32_t start = 0; const auto hint : heads) {
        const auto line = lines.substr(start, lines.find('\n', start) - start);
        // A head ends with a space. No variable then spans both parts, and a search can judge a body alone.
        const auto head = static_cast<std::uint32_t>(line.substr(0, hint).rfind(' ') + 1);
        headFinder.add({start, head});
        bodyFinder.add({start + head, static_cast<std::uint32_t>(line.size()) - head});
        start += static_cast<std::uint32_t>(line.size()) + 1;
    }
    const std::array sides = {headFinder.finish(), bodyFinder.finish()};
    VariableWriter variables(lines, stamps);
    std::ranges::for_each(sides, [&](const auto& side) { variables.add(side); });
    PackedText packed{packForms(sides, lines.ends_with('\n'), variables.takeTexts()), packStamps(stamps),
                      variables.packedNumbers()};
    spares.putBack(std::move(finders));
    return packed;
}

} // namespace faultline::store
