#pragma once

#include "core/report/report.h"
#include "views/widgets/paper/flow.h"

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
    void add(const Remark& remark);
    void add(const Tally& tally);
    void add(const Facts& facts);
    void add(const Table& table);
    void add(const Figure& figure);
    void add(const Quote& quote);
    void add(const Listing& listing);
    void addHeading(const std::string& title);
    void paint(plots::Easel& easel, int page) const;

    QString title_;
    Flow flow_;
    /// The free right half of the page beside the last figure, if there is one.
    std::optional<QRectF> beside_;
};

} // namespace faultline::views
