#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace faultline {

std::string readFile(const std::filesystem::path& path);

/// Writes beside `path` and then renames, so that a failure leaves an earlier file whole. At no moment can
/// anyone read the new file who could not read the earlier one.
void writeFile(const std::filesystem::path& path, std::string_view content);
/// The same, for a file that only its owner may read.
void writePrivateFile(const std::filesystem::path& path, std::string_view content);
/// The same, piece by piece.
using Sink = std::function<void(std::string_view)>;
void streamFile(const std::filesystem::path& path, const std::function<void(const Sink&)>& produce);

/// The same, for a file that `write` fills. It is given the path of an empty one, which it must not replace.
void replaceFile(const std::filesystem::path& path,
                 const std::function<void(const std::filesystem::path&)>& write);

/// The file that writing to `path` replaces or makes.
std::filesystem::path followLinks(std::filesystem::path path);

/// A new folder under the system's temporary one, removed with all that it holds.
class TemporaryFolder {
public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

} // namespace faultline
