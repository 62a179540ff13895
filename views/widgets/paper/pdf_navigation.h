#pragma once

#include <QRectF>

#include <string>
#include <vector>

namespace faultline::views {

/// What QPdfWriter cannot write: bookmarks, and links within the document. Places are in points from the top
/// left corner of a page.
struct PdfNavigation {
    struct Target {
        int page = 0;
        double top = 0;
    };
    struct Bookmark {
        std::string title;
        Target target;
        std::vector<Bookmark> children = {};
    };
    struct Link {
        int page = 0;
        QRectF area;
        Target target;
    };

    std::vector<Bookmark> bookmarks;
    std::vector<Link> links;
};

std::string withNavigation(const std::string& pdf, const PdfNavigation& navigation);

} // namespace faultline::views
