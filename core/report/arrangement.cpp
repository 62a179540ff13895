#include "core/report/arrangement.h"

#include "core/base/ranges.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace faultline::report {
namespace {

using Place = SummaryPart::Place;

/// A summary's part while it is being cut. Its items are its sentences, its tables' rows and its other
/// blocks.
class Excerpt {
public:
    explicit Excerpt(const SummaryPart& part) : part_(&part) {
        for (const auto& block : part.section.blocks) {
            const auto* table = std::get_if<Table>(&block);
            if (std::holds_alternative<Figure>(block)) {
                ++figures_;
            } else {
                all_ += table != nullptr ? table->rows : 1;
            }
        }
        items_ = std::min(all_, part.mostItems);
        rebuild();
    }

    const SummaryPart& part() const { return *part_; }
    const Section& section() const { return section_; }
    std::size_t itemsLeftOut() const { return all_ - items_; }
    bool isWhole() const { return items_ == all_ && !hasShortenedText_; }

    /// The greatest is cut next. Pictures beside words go first, and what opens the report last.
    std::pair<int, double> claimOnRoom() const {
        if (items_ + figures_ == 0) {
            return {0, 0};
        }
        const auto place = part_->place;
        if (place <= Place::availability || place == Place::timeline) {
            return {1, static_cast<double>(place)};
        }
        constexpr std::size_t fewItems = 3;
        if (items_ + figures_ == 1) {
            return {2, static_cast<double>(place)};
        }
        if (place == Place::findings && items_ > fewItems) {
            return {5, 0};
        }
        const double importance =
            place == Place::decisions && part_->wholeIn.empty() ? 6 : (place == Place::notes ? 2 : 1);
        return {figures_ > 0 ? 4 : 3, static_cast<double>(letters_) / importance};
    }

    void dropLast() {
        --(figures_ > 0 ? figures_ : items_);
        rebuild();
    }

    /// Undoes dropLast().
    void takeBack() {
        ++(items_ < std::min(all_, part_->mostItems) ? items_ : figures_);
        rebuild();
    }

private:
    /// On one line, and cut after a word.
    Phrase brief(const Phrase& phrase) {
        constexpr std::size_t longest = 340;
        constexpr std::size_t lettersOfAnItem = 60;
        Phrase kept;
        std::size_t length = 0;
        for (const auto& span : phrase.spans()) {
            auto text = printable(span.text);
            if (length + text.size() > longest) {
                const auto blank = text.rfind(' ', longest - length);
                kept += shortened(text, blank != std::string::npos && blank > 0 ? blank : longest - length);
                hasShortenedText_ = true;
                length = longest;
                break;
            }
            length += text.size();
            kept += span.isHost ? Phrase(Host{std::move(text)}) : Phrase(std::move(text));
        }
        letters_ += std::max(length, lettersOfAnItem);
        return kept;
    }

    Table briefRows(const Table& whole, std::size_t count) {
        auto table = whole.shownTo(Audience::people).slice(0, count);
        for (auto& column : table.columns) {
            Value::List cells;
            for (std::size_t row = 0; row < table.rows; ++row) {
                auto& cell = cells.emplace_back(column.cell(row));
                if (const auto* phrase = cell.as<Phrase>()) {
                    cell = brief(*phrase);
                } else if (const auto* text = cell.as<std::string>()) {
                    cell = brief(*text);
                }
            }
            column.cell = [cells = std::move(cells)](std::size_t row) { return cells[row]; };
        }
        return table;
    }

    void rebuild() {
        section_ = {part_->section.title};
        letters_ = 0;
        hasShortenedText_ = false;
        auto items = items_;
        auto figures = figures_;
        for (const auto& block : part_->section.blocks) {
            auto& left = std::holds_alternative<Figure>(block) ? figures : items;
            if (left == 0) {
                continue;
            }
            if (const auto* table = std::get_if<Table>(&block)) {
                section_.blocks.emplace_back(briefRows(*table, left));
                left -= std::min(left, table->rows);
                continue;
            }
            const auto* remark = std::get_if<Remark>(&block);
            section_.blocks.push_back(remark != nullptr ? Block(Remark{remark->tone, brief(remark->text)})
                                                        : block);
            --left;
        }
    }

    const SummaryPart* part_;
    Section section_;
    std::size_t all_ = 0;
    std::size_t items_ = 0;
    std::size_t figures_ = 0;
    std::size_t letters_ = 0;
    bool hasShortenedText_ = false;
};

void cutUntil(std::span<Excerpt> excerpts, const std::function<bool()>& fits) {
    std::vector<Excerpt*> cut;
    while (!fits()) {
        auto& greatest = *std::ranges::max_element(excerpts, {}, &Excerpt::claimOnRoom);
        if (greatest.claimOnRoom().first == 0) {
            return;
        }
        cut.emplace_back(&greatest)->dropLast();
    }
    // The last cut, of a picture say, may have freed room for the lines that went before it.
    std::set<const Excerpt*> full;
    for (auto each = cut.rbegin(); each != cut.rend(); ++each) {
        if (auto* excerpt = *each; !full.contains(excerpt)) {
            excerpt->takeBack();
            if (!fits()) {
                excerpt->dropLast();
                full.insert(excerpt);
            }
        }
    }
}

bool hasSectionCalled(const Report& report, const std::string& title) {
    return !title.empty() && std::ranges::count(report.sections, title, &Section::title) > 0;
}

std::string titleOfRest(const Report& report, const SummaryPart& part) {
    return hasSectionCalled(report, part.wholeIn) ? part.wholeIn : part.section.title + ", in full";
}

Arrangement::Part partOf(const Report& report, const Excerpt& excerpt) {
    Arrangement::Part part{excerpt.part().place, excerpt.section()};
    if (!excerpt.isWhole()) {
        const auto count = excerpt.itemsLeftOut();
        part.more = fmt::format(
            "{}: see {}", count > 0 ? Value(count).text(0) + " more" : "For the whole text",
            report.form == Form::full ? "“" + titleOfRest(report, excerpt.part()) + "”" : "the full report");
    }
    return part;
}

/// The sections that the summary had no room for, and then the report's own.
std::vector<Section> evidenceAfter(const Report& report, std::span<const Excerpt> excerpts) {
    std::vector<Section> evidence;
    auto own = report.sections;
    for (const auto& excerpt : excerpts) {
        const auto& part = excerpt.part();
        if (excerpt.isWhole() && part.wholeIn == part.section.title) {
            // The summary has just said it all.
            std::erase_if(own, [&](const Section& section) { return section.title == part.wholeIn; });
        } else if (!excerpt.isWhole() && report.form == Form::full &&
                   !hasSectionCalled(report, part.wholeIn)) {
            evidence.push_back({titleOfRest(report, part), part.section.blocks});
        }
    }
    append(evidence, std::move(own));
    return evidence;
}

} // namespace

Arrangement arrange(const Report& report, const FitsPages& fits) {
    auto excerpts = mapped(report.summary, [](const SummaryPart& part) { return Excerpt(part); });
    const auto parts = [&] {
        return mapped(excerpts, [&](const Excerpt& excerpt) { return partOf(report, excerpt); });
    };
    if (fits && !excerpts.empty()) {
        cutUntil(excerpts, [&] { return fits(parts()); });
    }
    Arrangement arranged{parts(), evidenceAfter(report, excerpts)};
    for (std::size_t at = 0; at < excerpts.size(); ++at) {
        const auto rest =
            std::ranges::find(arranged.evidence, titleOfRest(report, excerpts[at].part()), &Section::title);
        if (!excerpts[at].isWhole() && rest != arranged.evidence.end()) {
            arranged.summary[at].rest = static_cast<std::size_t>(rest - arranged.evidence.begin());
        }
    }
    std::erase_if(arranged.summary, [](const Arrangement::Part& part) {
        return part.section.blocks.empty() && part.more.empty();
    });
    arranged.hasContents = report.form == Form::full && arranged.evidence.size() > 1;
    return arranged;
}

} // namespace faultline::report
