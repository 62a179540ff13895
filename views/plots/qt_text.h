#pragma once

#include <QString>

#include <filesystem>
#include <string_view>

namespace faultline {

inline QString qs(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

inline std::filesystem::path pathOf(const QString& text) {
    return text.toStdU16String();
}

/// Qt takes a tooltip for HTML if it looks like HTML, so users' text must go through this.
inline QString plainTooltip(std::string_view text) {
    return text.empty() ? QString() : "<p style='white-space:pre-wrap'>" + qs(text).toHtmlEscaped() + "</p>";
}

} // namespace faultline
