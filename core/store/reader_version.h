#pragma once

#include <string_view>

namespace faultline::store {

/// A hash of the code that derives and stores records. The build works it out, so nobody can forget to raise
/// it.
std::string_view readerVersion();

} // namespace faultline::store
