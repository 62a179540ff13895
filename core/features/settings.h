#pragma once

#include "core/cluster/settings.h"
#include "core/present/table.h"

#include <span>

namespace faultline {

/// Those of the case and of every feature, in the order in which they are listed.
std::span<const Setting* const> allSettings();

/// The heading that it stands under in the window.
std::string_view groupOf(const Setting& setting);

/// Null for an unknown key.
const Setting* findSetting(std::string_view key);

/// For a key that a user or a file gave. Throws if it is unknown, or the value is out of range.
void setByKey(Settings& settings, std::string_view key, std::string_view value);

/// Every setting with its value, default, range and help.
Table describe(const Settings& settings);

} // namespace faultline
