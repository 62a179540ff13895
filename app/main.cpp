#include "app/cli/command_line.h"
#include "app/window/qt_desktop.h"

int main(int argc, char* argv[]) {
    faultline::window::QtDesktop desktop;
    return faultline::cli::run({argv + 1, argv + argc}, desktop);
}
