#pragma once

#include <QScrollArea>

namespace faultline::window {

/// Holds one page. The page fills it, and scrolls only in a window too small for all its parts.
class PageArea : public QScrollArea {
public:
    explicit PageArea(QWidget* page, QWidget* parent = nullptr);

protected:
    bool viewportEvent(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void fit();
};

} // namespace faultline::window
