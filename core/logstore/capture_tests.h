#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace faultline {

/// One entry of a signature's `where`: "code == 137", "status & 0x80 != 0" or "unit != sshd".
class CaptureTest {
public:
    /// Throws if the text is no test.
    explicit CaptureTest(std::string_view text);

    const std::string& capture() const { return capture_; }
    /// False for text that is no number, where the test is of a number.
    bool passes(std::string_view captured) const;

private:
    std::string capture_;
    /// With a mask, the capture is a register, which programs print in hexadecimal with or without 0x.
    std::optional<std::uint64_t> mask_;
    std::string comparison_;
    std::string value_;
};

} // namespace faultline
