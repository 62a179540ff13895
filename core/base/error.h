#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace faultline {

/// The one way that an operation fails. The message is for the user: the place, the cause, the way out.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

template <typename... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
    throw Error(fmt::format(message, std::forward<Args>(args)...));
}

} // namespace faultline
