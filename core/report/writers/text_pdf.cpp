#include "core/report/writers/text_pdf.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/transcoder.h"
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

std::vector<std::string> wrappedLines(const Report& report) {
    constexpr std::size_t width = 170;
    std::vector<Section> sections = {
        {report.title,
         {Facts{"", report.about},
          Remark{Tone::plain, std::string(report.simulated ? simulatedNotice : "")}}}};
    sections.insert(sections.end(), report.sections.begin(), report.sections.end());
    const auto text = toWinAnsi(toTerminal(sections));
    std::vector<std::string> lines;
    for (auto line : split(text, '\n')) {
        for (; line.size() > width; line.remove_prefix(lines.back().size())) {
            const auto blank = line.rfind(' ', width - 1);
            lines.emplace_back(
                line.substr(0, blank != std::string_view::npos && blank > width / 2 ? blank + 1 : width));
        }
        lines.emplace_back(line);
    }
    return lines;
}

} // namespace

std::string toTextPdf(const Report& report) {
    constexpr std::size_t linesPerPage = 54;
    const auto lines = wrappedLines(report);
    const auto pages = (lines.size() + linesPerPage - 1) / linesPerPage;
    const std::unique_ptr<std::remove_pointer_t<HPDF_Doc>, decltype(&HPDF_Free)> pdf(
        HPDF_New(nullptr, nullptr), HPDF_Free);
    // Without a tree of pages, libharu holds at most 32,767 of them.
    HPDF_SetPagesConfiguration(pdf.get(), 1000);
    HPDF_SetCompressionMode(pdf.get(), HPDF_COMP_TEXT);
    // An import knows the file by this, and skips it.
    HPDF_SetInfoAttr(pdf.get(), HPDF_INFO_CREATOR, "Faultline");
    auto* font = HPDF_GetFont(pdf.get(), "Courier", "WinAnsiEncoding");
    for (std::size_t number = 0; number < pages; ++number) {
        auto* page = HPDF_AddPage(pdf.get());
        HPDF_Page_SetSize(page, HPDF_PAGE_SIZE_A4, HPDF_PAGE_LANDSCAPE);
        HPDF_Page_BeginText(page);
        HPDF_Page_SetFontAndSize(page, font, 7.5F);
        HPDF_Page_SetTextLeading(page, 9.6F);
        HPDF_Page_MoveTextPos(page, 38, 566);
        for (auto at = number * linesPerPage; at < std::min((number + 1) * linesPerPage, lines.size());
             ++at) {
            HPDF_Page_ShowTextNextLine(page, lines[at].c_str());
        }
        HPDF_Page_TextOut(page, 38, 24, fmt::format("Page {} of {}", number + 1, pages).c_str());
        HPDF_Page_EndText(page);
    }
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
