#include "core/logstore/templates/outline.h"

#include "core/base/text.h"
#include "core/logstore/templates/shape.h"
#include "core/logstore/templates/words.h"

#include <algorithm>

namespace faultline::templates {
namespace {

bool fitsOutline(std::span<const std::string> outline, std::span<const Word> said, std::uint32_t looseWords) {
    for (; !outline.empty() && outline[0] != wildcard; outline = outline.subspan(1), said = said.subspan(1)) {
        if (said.empty() || said[0].role == Word::Role::variable || said[0].text != outline[0]) {
            return false;
        }
    }
    if (outline.empty()) {
        return said.empty();
    }
    for (; !said.empty(); said = said.subspan(1)) {
        if (said[0].role == Word::Role::fixed || (said[0].role == Word::Role::plain && looseWords-- == 0)) {
            return false;
        }
        if (fitsOutline(outline.subspan(1), said.subspan(1), looseWords)) {
            return true;
        }
    }
    return false;
}

} // namespace

OutlineIndex::OutlineIndex(std::span<const Outline> outlines) {
    for (std::uint32_t place = 0; place < outlines.size(); ++place) {
        const auto& [text, looseWords] = outlines[place];
        const auto parts = contains(text, "\t") ? std::vector<std::string_view>{text} : words(text);
        if (const auto first = std::ranges::find_if(parts, [](auto part) { return part != wildcard; });
            first != parts.end()) {
            byFirstWord_[std::string(*first)].push_back({place, {parts.begin(), parts.end()}, looseWords});
        }
    }
}

std::vector<std::uint32_t> OutlineIndex::find(std::string_view shape) const {
    const auto text = toUtf8(shape);
    std::vector<Word> said;
    readWordsOfShape(text, said);
    std::vector<std::uint32_t> places;
    for (const auto& word : said) {
        const auto found = byFirstWord_.find(std::string(word.text));
        for (const auto& entry : found == byFirstWord_.end() ? std::span<const Entry>() : found->second) {
            if (fitsOutline(entry.words, said, entry.looseWords)) {
                places.push_back(entry.place);
            }
        }
    }
    std::ranges::sort(places);
    places.erase(std::ranges::unique(places).begin(), places.end());
    return places;
}

} // namespace faultline::templates
