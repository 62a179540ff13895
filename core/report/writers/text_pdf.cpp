#include "core/report/writers/text_pdf.h"

#include "core/base/text.h"
#include "core/report/writers/terminal.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::report {
namespace {

/// One byte a character, in the PDF's WinAnsiEncoding.
std::string toWinAnsi(std::string_view text) {
    static constexpr std::array<std::pair<std::string_view, char>, 7> known = {
        {{"…", '\x85'}, {"’", '\x92'}, {"“", '\x93'}, {"”", '\x94'}, {"–", '\x96'}, {"≤", '<'}, {"→", '>'}}};
    std::string bytes;
    while (!text.empty()) {
        const auto lead = static_cast<unsigned char>(text[0]);
        const auto character = text.substr(0, lead < 0xC0 ? 1 : (lead < 0xE0 ? 2 : (lead < 0xF0 ? 3 : 4)));
        if (lead < 0x80) {
            bytes += text[0];
        } else if ((lead == 0xC2 || lead == 0xC3) && character.size() == 2) {
            bytes += static_cast<char>((lead << 6U) | (static_cast<unsigned char>(text[1]) & 0x3FU));
        } else {
            const auto* found =
                std::ranges::find(known, character, [](const auto& entry) { return entry.first; });
            bytes += found == known.end() ? '?' : found->second;
        }
        text.remove_prefix(character.size());
    }
    return bytes;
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

std::string pdfString(std::string_view line) {
    std::string text = "(";
    for (const char c : line) {
        text += c == '(' || c == ')' || c == '\\' ? "\\" : "";
        text += c;
    }
    return text + ")";
}

} // namespace

std::string toTextPdf(const Report& report) {
    constexpr std::size_t linesPerPage = 54;
    const auto lines = wrappedLines(report);
    const auto pages = (lines.size() + linesPerPage - 1) / linesPerPage;
    // Objects 1 to 3 are the catalogue, the list of pages and the font. Each page is two more.
    std::vector<std::string> objects = {
        "<</Type/Catalog/Pages 2 0 R>>", "",
        "<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>"};
    std::string kids;
    for (std::size_t page = 0; page < pages; ++page) {
        std::string content = "BT /F 7.5 Tf 9.6 TL 38 566 Td\n";
        for (auto at = page * linesPerPage; at < std::min((page + 1) * linesPerPage, lines.size()); ++at) {
            content += pdfString(lines[at]) + " '\n";
        }
        content += fmt::format("ET BT /F 7.5 Tf 38 24 Td (Page {} of {}) Tj ET", page + 1, pages);
        kids += fmt::format("{} 0 R ", objects.size() + 1);
        objects.push_back(fmt::format("<</Type/Page/Parent 2 0 R/MediaBox[0 0 842 595]/Resources<</Font<</F "
                                      "3 0 R>>>>/Contents {} 0 R>>",
                                      objects.size() + 2));
        objects.push_back(fmt::format("<</Length {}>>\nstream\n{}\nendstream", content.size(), content));
    }
    objects[1] = fmt::format("<</Type/Pages/Kids[{}]/Count {}>>", kids, pages);

    std::string pdf = "%PDF-1.4\n";
    auto index = fmt::format("xref\n0 {}\n0000000000 65535 f \n", objects.size() + 1);
    for (std::size_t at = 0; at < objects.size(); ++at) {
        index += fmt::format("{:010} 00000 n \n", pdf.size());
        pdf += fmt::format("{} 0 obj\n{}\nendobj\n", at + 1, objects[at]);
    }
    return fmt::format("{}{}trailer\n<</Size {}/Root 1 0 R>>\nstartxref\n{}\n%%EOF\n", pdf, index,
                       objects.size() + 1, pdf.size());
}

} // namespace faultline::report
