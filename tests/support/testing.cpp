#include "tests/support/testing.h"

#include "core/base/files.h"
#include "tests/support/scratch.h"

#include <QMetaMethod>

#include <unistd.h>

#include <algorithm>
#include <array>
#include <map>

namespace faultline::testing {
namespace {

auto& registry() {
    static std::map<std::string, std::function<std::unique_ptr<QObject>()>> tests;
    return tests;
}

std::filesystem::path realFolder() {
    return sourceFolder().parent_path() / "shared/data";
}

struct Need {
    std::string_view label;
    std::string_view tag;
    std::string_view description;
    bool (*isMet)();
};

constexpr std::array needs = {
    Need{"real", "NEEDS_REAL_FILES", "the folder ../shared/data",
         [] { return std::filesystem::exists(realFolder()); }},
    Need{"slurm", "NEEDS_SLURM", "root, and Debian's slurmctld, slurmd, slurm-client and munge",
         [] { return geteuid() == 0 && std::filesystem::exists("/usr/sbin/slurmctld"); }},
    Need{"root", "NEEDS_ROOT", "root", [] { return geteuid() == 0; }}};

/// The test functions with this tag, which may be empty.
QStringList functionsOf(const QObject& test, std::string_view tag) {
    static const QStringList fixtures = {"initTestCase", "cleanupTestCase", "init", "cleanup"};
    QStringList names;
    for (int at = QObject::staticMetaObject.methodCount(); at < test.metaObject()->methodCount(); ++at) {
        const auto method = test.metaObject()->method(at);
        if (const auto name = QString::fromLatin1(method.name());
            method.tag() == tag && !fixtures.contains(name) && !name.endsWith("_data")) {
            names << name;
        }
    }
    return names;
}

/// Qt Test takes "function" or "function:row".
bool namesAFunction(const QStringList& arguments, const QObject& test) {
    return std::ranges::any_of(arguments, [&](const QString& argument) {
        return test.metaObject()->indexOfMethod(qPrintable(argument.section(':', 0, 0) + "()")) >= 0;
    });
}

} // namespace

bool registerTest(std::string_view file, std::function<std::unique_ptr<QObject>()> make) {
    file.remove_prefix(file.rfind("tests/") + std::string_view("tests/").size());
    return registry().emplace(file.substr(0, file.rfind("_test.cpp")), std::move(make)).second;
}

void isolateFromUser() {
    static const TemporaryFolder home;
    qputenv("XDG_CONFIG_HOME", home.path().c_str());
    qputenv("XDG_RUNTIME_DIR", home.path().c_str());
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }
}

int runTests(int argc, char** argv) {
    constexpr int skipped = 77;
    const std::string_view wanted = argc < 2 ? "" : argv[1];
    const auto* need = std::ranges::find(needs, wanted, &Need::label);
    const bool byTag = need != needs.end();
    if (byTag && !need->isMet()) {
        fmt::print("Skipped: these tests need {}.\n", need->description);
        return skipped;
    }
    int failures = 0;
    bool ran = false;
    for (const auto& [name, make] : registry()) {
        if (!wanted.empty() && !byTag && name != wanted) {
            continue;
        }
        const auto test = make();
        QStringList arguments(argv + std::min(argc, 2), argv + argc);
        if (!namesAFunction(arguments, *test)) {
            arguments << functionsOf(*test, byTag ? need->tag : "");
        }
        if (namesAFunction(arguments, *test)) {
            ran = true;
            failures += QTest::qExec(test.get(), QStringList(argv[0]) + arguments);
        }
    }
    // A tag may occur in just one of the two test programs.
    if (!ran && !byTag) {
        fmt::print(stderr, "There is no test called {}, or all its functions are tagged.\n", wanted);
        return 1;
    }
    return failures == 0 ? 0 : 1;
}

std::filesystem::path realFile(std::string_view name) {
    if (!functionsOf(*QTest::testObject(), "NEEDS_REAL_FILES").contains(QTest::currentTestFunction())) {
        fail("{} reads real files, so tag it NEEDS_REAL_FILES", QTest::currentTestFunction());
    }
    return realFolder() / name;
}

std::string errorOf(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "(no error)";
}

} // namespace faultline::testing
