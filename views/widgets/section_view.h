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
    /// Leaves out the Copy beside each finding, for text in which long names are cut.
    void offerNoCopy() { offersCopy_ = false; }
    /// From now on it is as high as its text, and scrolls only past this many lines.
    void fitToText(int mostLines);
    /// While it is held, its height stays, so that nothing moves under the mouse during a drag.
    void holdHeight(bool held);

signals:
    void hostClicked(const std::string& name);
    void quoteClicked(faultline::Evidence place);

protected:
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void present();
    void fitHeight();

    std::vector<Section> sections_;
    QString html_;
    /// 0 if its height is left to the layout.
    int mostLines_ = 0;
    bool held_ = false;
    bool offersCopy_ = true;
};

} // namespace faultline::views
