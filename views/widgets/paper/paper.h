#pragma once

#include "core/report/arrangement.h"
#include "views/widgets/paper/flow.h"
#include "views/widgets/paper/pdf_navigation.h"

#include <QImage>

namespace faultline::views {

/// A report laid out on A4 pages, for a PDF and for its preview. It needs the GUI thread.
class Paper {
public:
    explicit Paper(const report::Report& report);

    int pageCount() const { return flow_.pageCount(); }
    QImage image(int page, double scale) const;
    std::string toPdf() const;

private:
    using Parts = std::span<const report::Arrangement::Part>;
    /// A line that leads to a section of the evidence, and ends with the number of its page.
    struct Reference {
        int page = 0;
        QRectF line;
        std::size_t section = 0;
        /// In the contents, the number stands alone.
        bool isEntry = false;
    };

    /// With nothing laid out yet.
    explicit Paper(QString title) : title_(std::move(title)) {}

    void addOpening(const report::Report& report, Parts summary);
    void addSummaryPart(const report::Arrangement::Part& part);
    void addContents(std::span<const Section> evidence);
    /// Starts a section of the evidence, with `room` under its heading on the same page.
    PdfNavigation::Bookmark addChapterHeading(const std::string& title, double room);
    PdfNavigation::Target here() const;
    void paint(plots::Easel& easel, int page) const;

    QString title_;
    Flow flow_;
    std::vector<Reference> references_;
    std::vector<PdfNavigation::Bookmark> summaryMarks_;
    std::optional<PdfNavigation::Bookmark> contentsMark_;
    /// One for each section of the evidence.
    std::vector<PdfNavigation::Bookmark> evidenceMarks_;
};

} // namespace faultline::views
