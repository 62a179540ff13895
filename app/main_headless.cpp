#include "app/cli/command_line.h"

int main(int argc, char* argv[]) {
    faultline::cli::Desktop none;
    return faultline::cli::run({argv + 1, argv + argc}, none);
}
