#include "tests/support/testing.h"

#include "core/base/files.h"

#include <map>

namespace faultline::testing {
namespace {

auto& registry() {
    static std::map<std::string, std::function<std::unique_ptr<QObject>()>> tests;
    return tests;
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
    int failures = 0;
    bool found = false;
    for (const auto& [name, make] : registry()) {
        if (argc < 2 || name == argv[1]) {
            found = true;
            failures +=
                argc < 2 ? QTest::qExec(make().get()) : QTest::qExec(make().get(), argc - 1, argv + 1);
        }
    }
    if (!found) {
        qCritical("There is no test called %s", argv[1]);
    }
    return found && failures == 0 ? 0 : 1;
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
