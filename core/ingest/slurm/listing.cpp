#include "core/ingest/slurm/listing.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/ingest/tables/vocabulary.h"

#include <algorithm>

namespace faultline::ingest::slurm {
namespace {

constexpr std::size_t headerWithin = 20;
constexpr std::size_t longestDelimiter = 12;
constexpr std::size_t mostFragments = 16;

bool isRule(std::string_view line) {
    return contains(line, "--") && line.find_first_not_of("- ") == std::string_view::npos;
}

bool holdsText(std::string_view heading, std::string_view delimiter) {
    static const auto texts =
        words("jobname comment admincomment systemcomment constraints submitline workdir "
              "extra container stdin stdout stderr reason features activefeatures availfeatures");
    static const auto lists = words("flags licenses gres reqgres allocgres groups clusternodes");
    return std::ranges::count(texts, heading) > 0 ||
           (delimiter == "," && (contains(heading, "tres") || std::ranges::count(lists, heading) > 0));
}

/// Each heading comes with the place where its column starts.
Listing withHeadings(std::span<const std::pair<std::string_view, std::size_t>> headings,
                     std::string_view delimiter, std::span<const Wanted> wanted) {
    Listing listing{.delimiter = std::string(delimiter)};
    for (const auto& [text, start] : headings) {
        auto heading = plainName(text);
        std::erase(heading, '_');
        listing.columns.push_back(
            {.heading = heading, .isText = holdsText(heading, delimiter), .start = start});
    }
    while (listing.columns.size() > 1 && listing.columns.back().heading.empty()) {
        listing.columns.pop_back();
        listing.closed = true;
    }
    for (std::size_t at = 0; at < wanted.size(); ++at) {
        for (const auto name : words(wanted[at].headings)) {
            const auto column = std::ranges::find(listing.columns, name, &Listing::Column::heading);
            if (column != listing.columns.end()) {
                column->wanted = listing.has(at) ? std::nullopt : std::optional(at);
                column->fits = wanted[at].fits;
            }
        }
    }
    return listing;
}

Listing splitHeader(std::string_view header, std::string_view delimiter, std::span<const Wanted> wanted) {
    std::vector<std::string_view> parts;
    splitAt(header, delimiter, parts);
    const auto headings = mapped(parts, [&](std::string_view part) {
        return std::pair<std::string_view, std::size_t>(part, part.data() - header.data());
    });
    return withHeadings(headings, delimiter, wanted);
}

/// Holds lines with too few cells, until later lines show whether they are one split row or are cut short.
class Fragments {
public:
    explicit Fragments(Parse& file) : file_(&file) {}

    bool empty() const { return pieces_.empty(); }

    void add(const Line& line, std::string fault, bool mayStartRow) {
        if (!mayStartRow && !pieces_.empty()) {
            pieces_.back().text.append("\n").append(line.text);
            return;
        }
        if (pieces_.size() == mostFragments) {
            giveUp(1);
        }
        pieces_.push_back({line.number, std::string(line.text), std::move(fault)});
    }

    /// Joins the fewest last pieces that make a row, skips those before them, and returns the row's line.
    std::optional<LineNumber> takeRow(RowCutter& cutter) {
        joined_ = pieces_.back().text;
        for (auto first = pieces_.size() - 1; first-- > 0;) {
            joined_.insert(0, pieces_[first].text + "\n");
            if (cutter.cut(joined_)) {
                const auto line = pieces_[first].line;
                giveUp(first);
                pieces_.clear();
                return line;
            }
        }
        return std::nullopt;
    }

    void giveUp(std::size_t count = mostFragments) {
        const auto last = pieces_.begin() + static_cast<std::ptrdiff_t>(std::min(count, pieces_.size()));
        std::for_each(pieces_.begin(), last,
                      [&](const Piece& piece) { file_->skip(piece.line, piece.fault); });
        pieces_.erase(pieces_.begin(), last);
    }

private:
    struct Piece {
        LineNumber line = 0;
        std::string text;
        std::string fault;
    };

    Parse* file_;
    std::vector<Piece> pieces_;
    std::string joined_;
};

class ListingReader {
public:
    ListingReader(Parse& file, Listing listing, std::span<const Wanted> wanted, const RowVisitor& visit)
        : file_(&file), wanted_(wanted), visit_(&visit), cutter_(std::move(listing), wanted.size()),
          fragments_(file) {}

    void read() {
        const auto headerLine = cutter_.listing().headerLine;
        while (const auto line = file_->lines().next()) {
            if (line->number > headerLine && !(trim(line->text).empty() && fragments_.empty())) {
                readLine(*line);
            }
        }
        fragments_.giveUp();
    }

private:
    void readLine(const Line& line) {
        if (isRule(line.text)) {
            if (!header_.empty()) {
                cutter_ =
                    RowCutter(listingOf(std::exchange(header_, {}), line.text, wanted_), wanted_.size());
            }
        } else if (cutter_.cut(line.text)) {
            fragments_.giveUp();
            visitRow(line.number);
            if (!line.ended && cutter_.listing().columns.back().wanted && !cutter_.listing().closed) {
                file_->warn(line.number,
                            "the file ends without a line end: check that its last cell is whole");
            }
        } else if (!takeHeader(line.text)) {
            readFragment(line);
        }
    }

    /// Accepts a new header, since joined exports need not have the same columns.
    bool takeHeader(std::string_view text) {
        if (std::ranges::any_of(text, isDigit)) {
            return false;
        }
        auto listing = listingOf(text, {}, wanted_);
        // The second line of a job's name may have such words too, but hardly the first wanted heading.
        if (listing.wantedCount() < 2 || (!listing.has(0) && cutter_.listing().has(0))) {
            return false;
        }
        fragments_.giveUp();
        header_ = text;
        cutter_ = RowCutter(std::move(listing), wanted_.size());
        return true;
    }

    void readFragment(const Line& line) {
        const auto& listing = cutter_.listing();
        const auto text = trim(line.text);
        const bool delimited =
            listing.delimiter.empty() ? !text.empty() : contains(line.text, listing.delimiter);
        const bool isEmptyRow =
            !text.empty() && text.find_first_not_of(listing.delimiter) == std::string_view::npos;
        // The rest of a name with a line break in the last column. The name's first line is enough.
        const bool endsName =
            !delimited && listing.columns.back().isText && !listing.closed && !allDigits(text);
        if (fragments_.empty() && (isEmptyRow || endsName)) {
            return;
        }
        fragments_.add(line, cutter_.fault(), delimited);
        if (const auto first = delimited ? fragments_.takeRow(cutter_) : std::nullopt) {
            visitRow(*first);
        } else if (cutter_.hasEnoughCells(line.text)) {
            fragments_.giveUp();
        }
    }

    void visitRow(LineNumber line) {
        if (cutter_.isInDoubt()) {
            file_->warn(
                line, "a cell holds the delimiter and it is not sure which, so the names in this row may be "
                      "wrong. Export with another --delimiter");
        }
        file_->skipOnError(line, [&] { (*visit_)(line, cutter_.cells()); });
    }

    Parse* file_;
    std::span<const Wanted> wanted_;
    const RowVisitor* visit_;
    RowCutter cutter_;
    Fragments fragments_;
    std::string header_;
};

} // namespace

bool Listing::has(std::size_t wanted) const {
    return std::ranges::any_of(columns, [&](const Column& column) { return column.wanted == wanted; });
}

std::size_t Listing::wantedCount() const {
    return countIf(columns, [](const Column& column) { return column.wanted.has_value(); });
}

Listing listingOf(std::string_view header, std::string_view rule, std::span<const Wanted> wanted) {
    if (isRule(rule)) {
        std::vector<std::pair<std::string_view, std::size_t>> headings;
        for (const auto dashes : words(rule)) {
            const auto start = static_cast<std::size_t>(dashes.data() - rule.data());
            headings.emplace_back(header.substr(std::min(start, header.size()), dashes.size()), start);
        }
        return withHeadings(headings, "", wanted);
    }
    // Whatever follows the first heading may be the delimiter. The right one shows the most known headings.
    std::vector<std::string_view> delimiters = {"|", "\t", ";", ",", ""};
    const auto after = header.substr(std::ranges::find_if_not(header, isLetter) - header.begin());
    for (std::size_t length = 1; length <= std::min(longestDelimiter, after.size()); ++length) {
        delimiters.push_back(after.substr(0, length));
    }
    Listing best;
    for (const auto delimiter : delimiters) {
        if (!contains(header, delimiter)) {
            continue;
        }
        auto listing = splitHeader(header, delimiter, wanted);
        // Headings are compared without punctuation, so "|" would seem to fit where "|#" is the delimiter.
        const bool isLonger = !best.delimiter.empty() && delimiter.starts_with(best.delimiter) &&
                              listing.columns.size() <= best.columns.size() && !isLetter(delimiter.back()) &&
                              delimiter.back() != '"' && delimiter.back() != ' ';
        if (listing.wantedCount() + (isLonger ? 1 : 0) > best.wantedCount()) {
            best = std::move(listing);
        }
    }
    return best;
}

std::optional<Listing> findListing(const Sample& sample, std::span<const Wanted> wanted,
                                   const std::function<bool(const Listing&)>& accept) {
    constexpr std::size_t longestHeader = 8192;
    const auto& lines = sample.lines();
    for (std::size_t at = 0; at < std::min(headerWithin, lines.size()); ++at) {
        // Every imported file gets here, so lines of data, which nearly all have digits, are rejected fast.
        if (lines[at].size() > longestHeader || std::ranges::count_if(lines[at], isDigit) > 2) {
            continue;
        }
        const bool ruled = at + 1 < lines.size() && isRule(lines[at + 1]);
        auto listing = listingOf(lines[at], ruled ? lines[at + 1] : "", wanted);
        if (listing.wantedCount() >= 2 && accept(listing)) {
            listing.headerLine = at + (ruled ? 2 : 1);
            return listing;
        }
    }
    return std::nullopt;
}

void readListing(Parse& file, Listing listing, std::span<const Wanted> wanted, const RowVisitor& visit) {
    ListingReader(file, std::move(listing), wanted, visit).read();
}

} // namespace faultline::ingest::slurm
