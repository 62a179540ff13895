#pragma once

#include "views/workspace/background.h"

#include <QWidget>

namespace faultline::window {

/// The long job that is running, with its progress and a way to cancel it. Hidden while there is none.
class Activity : public QWidget {
public:
    explicit Activity(views::Background& work, QWidget* parent = nullptr);
};

} // namespace faultline::window
