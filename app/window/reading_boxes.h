#pragma once

#include "core/cluster/source.h"

class QComboBox;

// The choices that the dialogs of columns and of reading options both offer.
namespace faultline::window {

/// The index of each entry is its value in the enumeration.
QComboBox* decimalBox(DecimalMark chosen);
QComboBox* dateOrderBox(DateOrder chosen);

} // namespace faultline::window
