#include "app/window/reading_boxes.h"

#include "views/widgets/layout.h"

#include <QComboBox>

namespace faultline::window {

QComboBox* decimalBox(DecimalMark chosen) {
    auto* box = views::named<QComboBox>("readDecimal");
    box->addItems({QObject::tr("detect"), "1,234.5", "1.234,5"});
    box->setCurrentIndex(static_cast<int>(chosen));
    return box;
}

QComboBox* dateOrderBox(DateOrder chosen) {
    auto* box = views::named<QComboBox>("readDates");
    box->addItems({QObject::tr("detect"), QObject::tr("day first"), QObject::tr("month first")});
    box->setCurrentIndex(static_cast<int>(chosen));
    return box;
}

} // namespace faultline::window
