#pragma once

namespace faultline {

/// Gives freed memory back to the system. glibc keeps freed blocks for the threads that made them, and other
/// threads cannot use them, so each large piece of work would add hundreds of megabytes to the next one.
void returnFreedMemory();

} // namespace faultline
