#include "tests/support/testing.h"

#include <QCoreApplication>

int main(int argc, char** argv) {
    faultline::testing::isolateFromUser();
    const QCoreApplication application(argc, argv);
    return faultline::testing::runTests(argc, argv);
}
