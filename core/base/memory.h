#pragma once

namespace faultline {

/// Gives freed memory back to the system. glibc keeps freed blocks for the threads that made them, and other
/// threads cannot use them, so each large piece of work would add hundreds of megabytes to the next one.
void returnFreedMemory();

/// For the start of the program. Logs are worked through in blocks of some megabytes, on whichever threads
/// are idle. glibc would give each block back to the system, whose fresh pages take a third of a search's
/// time, or else keep it in a heap that only one thread uses.
void reuseFreedMemory();

} // namespace faultline
