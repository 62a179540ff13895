#include "core/base/memory.h"

#include "core/base/parallel.h"

// It tells which C library this is.
#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace faultline {

void returnFreedMemory() {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

void reuseFreedMemory() {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 16 << 20);
    mallopt(M_ARENA_MAX, static_cast<int>(coreCount()));
#endif
}

} // namespace faultline
