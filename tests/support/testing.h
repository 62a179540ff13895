#pragma once

#include "core/base/error.h"
#include "core/base/value.h"

#include <QTest>

#include <functional>
#include <memory>

namespace faultline::testing {

/// Registers a test class under its file's path below tests/, without "_test.cpp".
bool registerTest(std::string_view file, std::function<std::unique_ptr<QObject>()> make);

/// Runs the class that the first argument names, or all. Further arguments are Qt Test's.
int runTests(int argc, char** argv);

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
