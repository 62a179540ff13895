#include "views/widgets/control_panel.h"

#include "core/base/number.h"
#include "core/present/jargon.h"
#include "views/plots/qt_text.h"
#include "views/widgets/layout.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

namespace faultline::views {

class ControlPanel::Row : public QObject {
public:
    Row(ControlPanel* panel, int line) : QObject(panel) {
        label_->setBuddy(typed_);
        slider_->setRange(0, steps);
        slider_->setSingleStep(steps / 120);
        slider_->setPageStep(steps / 12);
        typed_->setAlignment(Qt::AlignRight);
        typed_->setFixedWidth(72);
        typed_->setPlaceholderText(tr("none"));
        panel->grid_->addWidget(label_, line, 0);
        panel->grid_->addWidget(slider_, line, 1);
        panel->grid_->addWidget(typed_, line, 2);

        connect(slider_, &QSlider::sliderPressed, panel, &ControlPanel::dragStarted);
        connect(slider_, &QSlider::sliderReleased, panel, &ControlPanel::dragFinished);
        connect(slider_, &QSlider::valueChanged, this, [this, panel](int step) {
            const double value = std::lerp(control_.low, control_.high, static_cast<double>(step) / steps);
            emit panel->edited(control_.key, exactNumber(roundTo(value, control_.decimals)));
        });
        connect(typed_, &QLineEdit::editingFinished, this, [this, panel] {
            if (typed_->isModified()) {
                typed_->setModified(false);
                emit panel->edited(control_.key, typed_->text().trimmed().toStdString());
                show(control_);
            }
        });
    }

    void setVisible(bool visible) {
        for (auto* widget : widgets()) {
            widget->setVisible(visible);
        }
    }

    void show(const Control& control) {
        if (control.key != control_.key || control.inUse != control_.inUse) {
            describe(control);
        }
        control_ = control;
        const QSignalBlocker quiet(slider_);
        if (!slider_->isSliderDown()) {
            const double share =
                (control.value.value_or(control.low) - control.low) / (control.high - control.low);
            slider_->setValue(static_cast<int>(std::lround(std::clamp(share, 0.0, 1.0) * steps)));
        }
        const auto text =
            control.value ? qs(exactNumber(roundTo(*control.value, control.decimals + 2))) : QString();
        if (!typed_->isModified() && text != typed_->text()) {
            typed_->setText(text);
            typed_->setCursorPosition(0);
        }
    }

private:
    static constexpr int steps = 1200;

    std::array<QWidget*, 3> widgets() const { return {label_, slider_, typed_}; }

    void describe(const Control& control) {
        label_->setText(qs(control.setting->label) + (control.inUse ? "" : tr(" (off)")));
        label_->setEnabled(control.inUse);
        typed_->setModified(false);
        for (auto* widget : widgets()) {
            widget->setObjectName(qs(control.key));
            widget->setAccessibleName(qs(control.setting->label));
            widget->setToolTip(
                plainTooltip(withMeanings(std::string(control.setting->help) +
                                              (control.inUse ? "" : " The present method does not use it."),
                                          control.setting->label)));
        }
    }

    Control control_;
    QLabel* label_ = plainLabel();
    QSlider* slider_ = new QSlider(Qt::Horizontal);
    QLineEdit* typed_ = new QLineEdit;
};

ControlPanel::ControlPanel(const QString& title, QWidget* parent) : QFrame(parent), grid_(new QGridLayout) {
    setProperty("card", true);
    grid_->setHorizontalSpacing(6);
    grid_->setVerticalSpacing(4);
    grid_->setColumnStretch(1, 1);
    grid_->addWidget(plainLabel(title, "heading"), 0, 0, 1, 2);
    layOutColumn(this, {grid_, spareRoom}, {.margins = {10, 5, 8, 6}});
}

void ControlPanel::addButton(QWidget* button) {
    grid_->addWidget(button, 0, 2, Qt::AlignRight);
}

void ControlPanel::setControls(std::span<const Control> controls) {
    while (rows_.size() < controls.size()) {
        rows_.push_back(new Row(this, static_cast<int>(rows_.size()) + 1));
    }
    for (std::size_t at = 0; at < rows_.size(); ++at) {
        rows_[at]->setVisible(at < controls.size());
        if (at < controls.size()) {
            rows_[at]->show(controls[at]);
        }
    }
}

} // namespace faultline::views
