#pragma once

#include "core/present/figure.h"

#include <QSize>

#include <filesystem>

// Figures without a window, always in the light theme. They need a QApplication, and its thread.
namespace faultline::plots {

/// PNG bytes, with two pixels to each of `size`.
std::string paintPng(const Figure& figure, QSize size);
QSize sizeInReport(const Figure& figure);
std::string paintForReport(const Figure& figure);

/// PDF if the name ends so, else PNG.
void saveFigure(const Figure& figure, QSize size, const std::filesystem::path& path);

} // namespace faultline::plots
