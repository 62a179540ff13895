#pragma once

#include "core/present/section.h"

#include <QTextBrowser>

namespace faultline::views {

/// Sections as text to read, in which every host and every quoted line is a link. Figures are left out.
class SectionView : public QTextBrowser {
    Q_OBJECT

public:
    explicit SectionView(QWidget* parent = nullptr);

    void setSections(std::vector<Section> sections);
    /// Fixes the height at one line, for counts, so that nothing moves under the mouse during a drag.
    void makeOneLine();

signals:
    void hostClicked(const std::string& name);
    void quoteClicked(faultline::Evidence place);

protected:
    void changeEvent(QEvent* event) override;

private:
    void present();

    std::vector<Section> sections_;
    QString html_;
};

} // namespace faultline::views
