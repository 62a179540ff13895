#include "core/base/files.h"

#include "core/base/error.h"

#include <cerrno>
#include <fstream>
#include <random>

#ifndef _WIN32
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#endif
#ifdef __linux__
#include <sys/xattr.h>
#endif

namespace faultline {
namespace {

std::string lastSystemError() {
    return std::generic_category().message(errno);
}

std::string randomWord() {
    std::random_device device;
    return fmt::format("{:08x}{:08x}", device(), device());
}

#ifdef _WIN32

// A file has no mode here: who may read it follows from its folder.
bool makeDraft(const std::filesystem::path& draft, bool /*isPrivate*/) {
    return std::ofstream(draft).good();
}

void copyAccess(const std::filesystem::path& /*earlier*/, const std::filesystem::path& /*draft*/) {}

#else

/// The mode is set as the file is made, since whoever has opened a file can read on after a change of mode.
bool makeDraft(const std::filesystem::path& draft, bool isPrivate) {
    const int file = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, isPrivate ? 0600 : 0666);
    return file >= 0 && close(file) == 0;
}

/// With an access control list, a mode's bits for the group are those of the users that the list names. The
/// draft may have got another list from its folder. False if the two files' lists still differ.
bool copyAccessList([[maybe_unused]] const std::filesystem::path& earlier,
                    [[maybe_unused]] const std::filesystem::path& draft) {
#ifdef __linux__
    constexpr const char* name = "system.posix_acl_access";
    std::string list(std::size_t{64} << 10U, '\0');
    const auto size = getxattr(earlier.c_str(), name, list.data(), list.size());
    if (size > 0) {
        return setxattr(draft.c_str(), name, list.data(), static_cast<std::size_t>(size), 0) == 0;
    }
    return getxattr(draft.c_str(), name, nullptr, 0) <= 0 || removexattr(draft.c_str(), name) == 0;
#else
    return true;
#endif
}

/// Where this fails, as on a file system without modes, the draft stays private.
void copyAccess(const std::filesystem::path& earlier, const std::filesystem::path& draft) {
    struct stat before{};
    if (stat(earlier.c_str(), &before) != 0) {
        return;
    }
    // Only root can keep another's ownership, and only a member of the group can keep that.
    const bool keepsGroup = chown(draft.c_str(), before.st_uid, before.st_gid) == 0 ||
                            chown(draft.c_str(), static_cast<uid_t>(-1), before.st_gid) == 0;
    unsigned mode = before.st_mode & 0777U;
    if (!keepsGroup || !copyAccessList(earlier, draft)) {
        const unsigned ofEveryone = mode & (mode >> 3U) & 07U;
        mode = (mode & 0700U) | (ofEveryone << 3U) | ofEveryone;
    }
    chmod(draft.c_str(), static_cast<mode_t>(mode));
}

#endif

void fillDraft(const std::filesystem::path& path, const std::filesystem::path& draft,
               const std::function<void(const Sink&)>& produce) {
    std::ofstream file(draft, std::ios::binary);
    produce([&](std::string_view piece) {
        file.write(piece.data(), static_cast<std::streamsize>(piece.size()));
    });
    file.close();
    if (!file) {
        fail("{}: cannot be written: {}", path.string(), lastSystemError());
    }
}

void replaceByDraft(const std::filesystem::path& path, bool isPrivate,
                    const std::function<void(const std::filesystem::path&)>& write) {
    std::error_code error;
    // Renaming over a link would replace the link, and over a device, the device.
    const auto target = followLinks(path);
    const bool replaces = std::filesystem::exists(std::filesystem::symlink_status(target, error)) ||
                          std::filesystem::exists(path, error);
    if (replaces && !std::filesystem::is_regular_file(target, error)) {
        fail("{}: cannot be written: it is not an ordinary file", path.string());
    }
    auto draft = target;
    draft += "." + randomWord() + ".tmp";
    if (!makeDraft(draft, isPrivate || replaces)) {
        fail("{}: cannot be written: {}", path.string(), lastSystemError());
    }
    try {
        write(draft);
        if (!isPrivate) {
            copyAccess(target, draft);
        }
        std::filesystem::rename(draft, target, error);
        if (error) {
            fail("{}: cannot be written: {}", path.string(), error.message());
        }
    } catch (...) {
        std::filesystem::remove(draft, error);
        throw;
    }
}

} // namespace

std::string readFile(const std::filesystem::path& path) {
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored)) {
        fail("{}: it is a folder, not a file", path.string());
    }
    std::ifstream file(path, std::ios::binary);
    if (!file) {
        fail("{}: cannot be read: {}", path.string(), lastSystemError());
    }
    // A string stream would swallow a lack of memory, and give a part of the file.
    return {std::istreambuf_iterator<char>(file), {}};
}

void writeFile(const std::filesystem::path& path, std::string_view content) {
    streamFile(path, [&](const Sink& sink) { sink(content); });
}

void writePrivateFile(const std::filesystem::path& path, std::string_view content) {
    replaceByDraft(path, true, [&](const std::filesystem::path& draft) {
        fillDraft(path, draft, [&](const Sink& sink) { sink(content); });
    });
}

void streamFile(const std::filesystem::path& path, const std::function<void(const Sink&)>& produce) {
    replaceFile(path, [&](const std::filesystem::path& draft) { fillDraft(path, draft, produce); });
}

void replaceFile(const std::filesystem::path& path,
                 const std::function<void(const std::filesystem::path&)>& write) {
    replaceByDraft(path, false, write);
}

std::filesystem::path followLinks(std::filesystem::path path) {
    constexpr int mostLinks = 40;
    std::error_code ignored;
    for (int links = 0; links < mostLinks && std::filesystem::is_symlink(path, ignored); ++links) {
        path = path.parent_path() / std::filesystem::read_symlink(path, ignored);
    }
    return path;
}

TemporaryFolder::TemporaryFolder() {
    std::error_code error;
    path_ = std::filesystem::temp_directory_path(error) / ("faultline-" + randomWord());
    if (error || !std::filesystem::create_directory(path_, error)) {
        fail("{}: a temporary folder cannot be made: {}", path_.string(), error.message());
    }
    std::filesystem::permissions(path_, std::filesystem::perms::owner_all, error);
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

} // namespace faultline
