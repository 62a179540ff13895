#pragma once

#include "core/base/files.h"

#include <fstream>

namespace faultline::pull {

/// A temporary file in which answers wait for their import, so that memory does not hold them.
class Spool {
public:
    Spool();

    void write(std::string_view text);
    std::uintmax_t size() const { return std::filesystem::file_size(path_); }
    /// Forgets what was written after that size, such as half an answer.
    void cutTo(std::uintmax_t size) { std::filesystem::resize_file(path_, size); }
    const std::filesystem::path& path() const { return path_; }

private:
    TemporaryFolder folder_;
    std::filesystem::path path_;
    std::ofstream file_;
};

} // namespace faultline::pull
