#pragma once

#include "core/base/error.h"
#include "core/base/value.h"

#include <QTest>

#include <filesystem>
#include <functional>
#include <memory>

// A test function that needs more than the checkout has one of these tags before its `void`. The tagged
// functions form a CTest test of their own, which shows as skipped where the need is not met.
#ifndef Q_MOC_RUN
#define NEEDS_REAL_FILES
#define NEEDS_SLURM
#define NEEDS_ROOT
#endif
// CTest would show a class as passed although a function of it had skipped.
#undef QSKIP

namespace faultline::testing {

/// Registers a test class under its file's path below tests/, without "_test.cpp".
bool registerTest(std::string_view file, std::function<std::unique_ptr<QObject>()> make);

/// Runs the untagged functions of the class that the first argument names, or of all classes. With `real`,
/// `slurm` or `root` it runs the functions with that tag instead, or returns 77 if this machine cannot.
/// Further arguments are Qt Test's, such as the name of one function, tagged or not.
int runTests(int argc, char** argv);

/// A path in ../shared/data beside the checkout, which holds files of real clusters that we may not
/// redistribute. Throws unless the running function is tagged NEEDS_REAL_FILES.
std::filesystem::path realFile(std::string_view name);

/// Keeps a test from reading or writing the user's own configuration, and from needing a display.
void isolateFromUser();

/// The message of the Error that `action` throws; "(no error)" if it throws none.
std::string errorOf(const std::function<void()>& action);

} // namespace faultline::testing

#define FAULTLINE_TEST(Class)                                                                                \
    const bool registered##Class =                                                                           \
        faultline::testing::registerTest(__FILE__, [] { return std::make_unique<Class>(); });

#define COMPARE_TEXT(actual, expected)                                                                       \
    QCOMPARE(QString::fromStdString(std::string(actual)), QString::fromStdString(std::string(expected)))

#define VERIFY_CONTAINS(text, part)                                                                          \
    QVERIFY2(std::string(text).find(part) != std::string::npos,                                              \
             ("the text is: " + std::string(text).substr(0, 3000)).c_str())

#define VERIFY_NEAR(actual, expected, tolerance)                                                             \
    QVERIFY2(std::abs(faultline::Value(actual).number().value_or(HUGE_VAL) - (expected)) <= (tolerance),     \
             ("it is " + faultline::Value(actual).text()).c_str())

#define VERIFY_REFUSES(expression, part)                                                                     \
    VERIFY_CONTAINS(faultline::testing::errorOf([&] { expression; }), part)
