#pragma once

#include "core/present/control.h"

#include <QFrame>

#include <span>

class QGridLayout;

namespace faultline::views {

/// Numeric settings, each as a slider and a value to type. An emptied value restores the default.
class ControlPanel : public QFrame {
    Q_OBJECT

public:
    explicit ControlPanel(const QString& title, QWidget* parent = nullptr);

    void setControls(std::span<const Control> controls);
    /// Adds a button beside the title.
    void addButton(QWidget* button);

signals:
    void dragStarted();
    void edited(const std::string& key, const std::string& value);
    void dragFinished();

private:
    class Row;
    QGridLayout* grid_;
    std::vector<Row*> rows_;
};

} // namespace faultline::views
