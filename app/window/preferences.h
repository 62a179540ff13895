#pragma once

// What belongs to this user on this machine, and to no case.
namespace faultline::window {

bool prefersDarkTheme();
void preferDarkTheme(bool dark);
void applyPreferredTheme();

} // namespace faultline::window
