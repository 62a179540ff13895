#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#include <sys/stat.h>
#include <unistd.h>

namespace faultline::testing {

class FilesTest : public QObject {
    Q_OBJECT

    static unsigned modeOf(const std::filesystem::path& path) {
        return static_cast<unsigned>(std::filesystem::status(path).permissions());
    }

    mode_t usersMask_ = 0;

private slots:
    void init() { usersMask_ = umask(022); }
    void cleanup() const { umask(usersMask_); }

    void aNewFileFollowsTheUmask() {
        const Scratch scratch;
        writeFile(scratch / "new", "x");
        QCOMPARE(modeOf(scratch / "new"), 0644U);
    }

    void aReplacedFileKeepsItsModeAndItsDraftIsPrivate() {
        const Scratch scratch;
        for (const unsigned mode : {0600U, 0640U, 0664U, 0400U, 0750U}) {
            const auto path = scratch.put("file", "old");
            std::filesystem::permissions(path, static_cast<std::filesystem::perms>(mode));
            unsigned ofDraft = 0;
            replaceFile(path, [&](const std::filesystem::path& draft) { ofDraft = modeOf(draft); });
            QCOMPARE(ofDraft, 0600U);
            QCOMPARE(modeOf(path), mode);
            std::filesystem::remove(path);
        }
    }

    NEEDS_ROOT void aReplacedFileKeepsItsOwnerAndGroupEvenBehindALink() {
        const Scratch scratch;
        const auto path = scratch.put("file", "old");
        QCOMPARE(chown(path.c_str(), 12345, 23456), 0);
        std::filesystem::create_symlink("file", scratch / "link");
        writeFile(scratch / "link", "new");
        struct stat after{};
        QCOMPARE(stat(path.c_str(), &after), 0);
        QCOMPARE(after.st_uid, 12345U);
        QCOMPARE(after.st_gid, 23456U);
        COMPARE_TEXT(readFile(path), "new");
    }

    void aPrivateFileIsPrivateWhateverItReplaces() {
        const Scratch scratch;
        for (const auto& path : {scratch / "new", scratch.put("public", "old")}) {
            writePrivateFile(path, "x");
            QCOMPARE(modeOf(path), 0600U);
        }
    }
};

FAULTLINE_TEST(FilesTest)

} // namespace faultline::testing

#include "files_test.moc"
