#pragma once

#include "core/present/figure.h"

#include <QSize>

#include <filesystem>

// Draws figures without a window, always in the light theme. Call these on the thread of a QApplication.
namespace faultline::plots {

/// PNG bytes, at twice the resolution of `size`.
std::string paintPng(const Figure& figure, QSize size);
/// In the summary, a figure is a strip across the page.
QSize sizeInReport(const Figure& figure, bool inSummary);
std::string paintForReport(const Figure& figure, bool inSummary);

/// Writes a PDF if the name ends in .pdf, and otherwise a PNG.
void saveFigure(const Figure& figure, QSize size, const std::filesystem::path& path);

} // namespace faultline::plots
