#pragma once

#include "core/inquiry/inquiry.h"
#include "core/model/section.h"

#include <filesystem>

namespace faultline::report {

/// A report as data, for any writer.
struct Report {
    std::string title;
    std::vector<Fact> about;
    bool simulated = false;
    std::vector<Section> sections;
};

/// Draws a figure as PNG bytes. Without one, as in the build without Qt, reports leave figures out.
using FigurePainter = std::function<std::string(const Figure&)>;

Report compose(Inquiry& inquiry, const Question& question, std::string title);

/// Throws unless the file's ending is one that can be written.
void checkEnding(const std::filesystem::path& path);

/// By the file's ending: .html, .json or .csv. A failure leaves an earlier file whole.
void write(const std::filesystem::path& path, Inquiry& inquiry, const Question& question,
           const std::string& title, const FigurePainter& painter);

} // namespace faultline::report
