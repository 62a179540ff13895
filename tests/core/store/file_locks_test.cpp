#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#include <QScopeGuard>

#include <sqlite3.h>

#include <cerrno>

namespace faultline::testing {

class FileLocksTest : public QObject {
    Q_OBJECT

    static inline int refusal = 0;

    static int refuseLock(int /*file*/, int /*command*/, ...) {
        errno = refusal;
        return -1;
    }

private slots:
    void aFileSystemWithoutLocksIsNamed_data() {
        QTest::addColumn<int>("error");
        QTest::newRow("NFS without its lock service") << ENOLCK;
        QTest::newRow("Lustre without flock") << ENOSYS;
    }

    void aFileSystemWithoutLocksIsNamed() {
        QFETCH(const int, error);
        const Scratch scratch;
        const auto open = [&](const char* name, Workbench::Access access) {
            const Workbench workbench(scratch / name, access);
        };
        open("old.faultline", Workbench::Access::create);

        refusal = error;
        auto* system = sqlite3_vfs_find(nullptr);
        system->xSetSystemCall(system, "fcntl", reinterpret_cast<sqlite3_syscall_ptr>(&refuseLock));
        const auto restore = qScopeGuard([&] { system->xSetSystemCall(system, "fcntl", nullptr); });
        VERIFY_REFUSES(open("old.faultline", Workbench::Access::read), "its file system has no file locks");
        VERIFY_REFUSES(open("new.faultline", Workbench::Access::create), "its file system has no file locks");
        QCOMPARE(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 1);
    }
};

FAULTLINE_TEST(FileLocksTest)

} // namespace faultline::testing

#include "file_locks_test.moc"
