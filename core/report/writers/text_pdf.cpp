#include "core/report/writers/text_pdf.h"

#include "core/base/error.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/base/transcoder.h"
#include "core/report/arrangement.h"
#include "core/report/writers/terminal.h"

#include <fmt/format.h>
#include <hpdf.h>

#include <algorithm>
#include <memory>

namespace faultline::report {
namespace {

/// One byte a character, in the PDF's WinAnsiEncoding.
std::string toWinAnsi(std::string_view text) {
    const auto bytes =
        Transcoder("UTF-8", "windows-1252").convert(replaceAll(replaceAll(text, "≤", "<"), "→", ">"));
    // ICU writes the control code SUB for a character that the encoding lacks.
    return replaceAll(bytes, "\x1A", "?");
}

constexpr std::size_t lineWidth = 170;
constexpr std::size_t linesPerPage = 54;
constexpr HPDF_REAL textLeft = 38;
constexpr HPDF_REAL textTop = 566;
constexpr HPDF_REAL textLeading = 9.6F;

void addWrapped(std::vector<std::string>& lines, const Section& section) {
    const auto text = toWinAnsi(toTerminal({&section, 1}));
    for (auto line : split(text, '\n')) {
        for (; line.size() > lineWidth; line.remove_prefix(lines.back().size())) {
            const auto blank = line.rfind(' ', lineWidth - 1);
            lines.emplace_back(line.substr(
                0, blank != std::string_view::npos && blank > lineWidth / 2 ? blank + 1 : lineWidth));
        }
        lines.emplace_back(line);
    }
}

/// The summary's cells are whole sentences, which cannot stand in columns of one line each.
Section withRowsAsSentences(const Arrangement::Part& part) {
    Section section{part.section.title};
    for (const auto& block : part.section.blocks) {
        if (const auto* table = std::get_if<Table>(&block)) {
            for (std::size_t row = 0; row < table->rows; ++row) {
                const auto cells = mapped(table->columns, [&](const Column& column) {
                    return column.cell(row).text(column.decimals);
                });
                section.blocks.emplace_back(Remark{Tone::plain, join(cells, " | ")});
            }
        } else if (!std::holds_alternative<Figure>(block)) {
            section.blocks.push_back(block);
        }
    }
    if (!part.more.empty()) {
        section.blocks.emplace_back(Remark{Tone::plain, part.more + "."});
    }
    return section;
}

struct TextPages {
    /// A heading with the line that it stands on and, if the contents list it, the line of its entry.
    struct Heading {
        std::string title;
        std::size_t line = 0;
        std::optional<std::size_t> entry = {};
    };

    std::vector<std::string> lines;
    std::vector<Heading> headings;

    void add(const Section& section) {
        headings.push_back({toWinAnsi(printable(section.title)), lines.size()});
        addWrapped(lines, section);
    }
};

TextPages openingPages(const Report& report, std::span<const Arrangement::Part> summary) {
    TextPages pages;
    addWrapped(pages.lines, {shortened(report.title, 2 * lineWidth),
                             {Facts{"", report.about, Facts::Layout::list},
                              Remark{Tone::plain, std::string(report.simulated ? simulatedNotice : "")}}});
    for (const auto& part : summary) {
        if (const auto section = withRowsAsSentences(part); !section.blocks.empty()) {
            pages.add(section);
        }
    }
    return pages;
}

TextPages textPagesOf(const Report& report) {
    constexpr std::size_t titleWidth = 100;
    const auto arranged = arrange(report, [&](std::span<const Arrangement::Part> summary) {
        return openingPages(report, summary).lines.size() <= summaryPages * linesPerPage;
    });
    auto pages = openingPages(report, arranged.summary);
    auto& lines = pages.lines;
    if (!arranged.summary.empty() && !arranged.evidence.empty()) {
        lines.resize((lines.size() + linesPerPage - 1) / linesPerPage * linesPerPage);
    }
    auto entry = lines.size();
    if (arranged.hasContents) {
        pages.add({"The evidence", {Remark{Tone::plain, std::string(cutTablesNotice)}}});
        entry = lines.size();
        lines.resize(entry + arranged.evidence.size() + 1);
    }
    for (const auto& section : arranged.evidence) {
        pages.add(section);
        if (auto& heading = pages.headings.back(); arranged.hasContents) {
            auto title = heading.title.substr(0, titleWidth) + " ";
            title.resize(titleWidth + 4, '.');
            lines[entry] = fmt::format("{} {}", title, (heading.line / linesPerPage) + 1);
            heading.entry = entry++;
        }
    }
    return pages;
}

void addOutline(HPDF_Doc pdf, std::span<const HPDF_Page> pages,
                std::span<const TextPages::Heading> headings) {
    const auto topOf = [](std::size_t line) {
        return textTop - (static_cast<HPDF_REAL>(line % linesPerPage) * textLeading);
    };
    auto* encoder = HPDF_GetEncoder(pdf, "WinAnsiEncoding");
    for (const auto& heading : headings) {
        auto* place = HPDF_Page_CreateDestination(pages[heading.line / linesPerPage]);
        HPDF_Destination_SetFitH(place, topOf(heading.line));
        HPDF_Outline_SetDestination(HPDF_CreateOutline(pdf, nullptr, heading.title.c_str(), encoder), place);
        if (heading.entry) {
            const auto top = topOf(*heading.entry) - 2;
            HPDF_LinkAnnot_SetBorderStyle(
                HPDF_Page_CreateLinkAnnot(pages[*heading.entry / linesPerPage],
                                          {textLeft, top - textLeading, textLeft + 500, top}, place),
                0, 0, 0);
        }
    }
}

} // namespace

std::string toTextPdf(const Report& report) {
    const auto [lines, headings] = textPagesOf(report);
    const auto pages = (lines.size() + linesPerPage - 1) / linesPerPage;
    std::vector<HPDF_Page> sheets;
    const std::unique_ptr<std::remove_pointer_t<HPDF_Doc>, decltype(&HPDF_Free)> pdf(
        HPDF_New(nullptr, nullptr), HPDF_Free);
    // Without a tree of pages, libharu holds at most 32,767 of them.
    HPDF_SetPagesConfiguration(pdf.get(), 1000);
    HPDF_SetCompressionMode(pdf.get(), HPDF_COMP_TEXT);
    // An import knows the file by this, and skips it.
    HPDF_SetInfoAttr(pdf.get(), HPDF_INFO_CREATOR, "Faultline");
    auto* font = HPDF_GetFont(pdf.get(), "Courier", "WinAnsiEncoding");
    for (std::size_t number = 0; number < pages; ++number) {
        auto* page = sheets.emplace_back(HPDF_AddPage(pdf.get()));
        HPDF_Page_SetSize(page, HPDF_PAGE_SIZE_A4, HPDF_PAGE_LANDSCAPE);
        HPDF_Page_BeginText(page);
        HPDF_Page_SetFontAndSize(page, font, 7.5F);
        HPDF_Page_SetTextLeading(page, textLeading);
        HPDF_Page_MoveTextPos(page, textLeft, textTop);
        for (auto at = number * linesPerPage; at < std::min((number + 1) * linesPerPage, lines.size());
             ++at) {
            HPDF_Page_ShowTextNextLine(page, lines[at].c_str());
        }
        HPDF_Page_TextOut(page, textLeft, 24, fmt::format("Page {} of {}", number + 1, pages).c_str());
        HPDF_Page_EndText(page);
    }
    addOutline(pdf.get(), sheets, headings);
    // libharu keeps its first error, and refuses to save after one.
    if (HPDF_SaveToStream(pdf.get()) != HPDF_OK) {
        fail("the PDF cannot be written (libharu's error {:#x}): select less, or write HTML",
             HPDF_GetError(pdf.get()));
    }
    auto size = HPDF_GetStreamSize(pdf.get());
    std::string bytes(size, '\0');
    HPDF_ReadFromStream(pdf.get(), reinterpret_cast<HPDF_BYTE*>(bytes.data()), &size);
    return bytes;
}

} // namespace faultline::report
