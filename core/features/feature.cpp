#include "core/features/feature.h"

#include <algorithm>

namespace faultline {

std::vector<const Chapter*> allChapters() {
    std::vector<const Chapter*> all;
    for (const auto* feature : allFeatures()) {
        std::ranges::for_each(feature->chapters, [&](const Chapter& chapter) { all.push_back(&chapter); });
    }
    return all;
}

const Chapter* chapterOfPage(std::string_view id) {
    const auto all = allChapters();
    const auto found = std::ranges::find(all, id, [](const Chapter* chapter) { return chapter->page.key; });
    return id.empty() || found == all.end() ? nullptr : *found;
}

void addFigures(Section& section, std::vector<Figure> figures) {
    std::erase_if(figures, [](const Figure& figure) { return !figure.absence.empty(); });
    const auto after = std::ranges::find_if(
        section.blocks, [](const Block& block) { return std::holds_alternative<Table>(block); });
    section.blocks.insert(after, figures.begin(), figures.end());
}

} // namespace faultline
