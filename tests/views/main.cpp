#include "tests/support/testing.h"
#include "views/widgets/theme.h"

#include <QApplication>

int main(int argc, char** argv) {
    faultline::testing::isolateFromUser();
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("faultline");
    faultline::views::applyTheme(faultline::plots::Colours::light());
    return faultline::testing::runTests(argc, argv);
}
