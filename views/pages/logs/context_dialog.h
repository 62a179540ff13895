#pragma once

#include "core/logstore/log.h"

#include <QDialog>

namespace faultline::views {

/// The lines around one line, whatever the filters: those of its node, of its file, or of all the logs.
class ContextDialog : public QDialog {
    Q_OBJECT

public:
    ContextDialog(const std::shared_ptr<const Log>& log, LogRow row, QWidget* parent);
};

} // namespace faultline::views
