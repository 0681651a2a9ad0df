#include "core/memory.h"

#include "core/cgroup.h"
#include "core/error.h"

#include <malloc.h>
#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

/* Left alone, glibc moves ever larger blocks into the heap, where the rows' growing buffers leave holes. */
void sk_memory_setup(void) {
#ifdef M_MMAP_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
}

static void *checked(void *block, size_t count, size_t size) {
    if (!block) sk_fatal("out of memory: %.0f more bytes were needed", (double)count * (double)size);
    return block;
}

void *sk_alloc(size_t count, size_t size) {
    return checked(calloc(SK_MAX(count, 1), SK_MAX(size, 1)), count, size);
}

void *sk_reserve_aligned(size_t count, size_t size) {
    const size_t unit = count * size >= HUGE_PAGE ? HUGE_PAGE : CACHE_LINE,
                 bytes = SK_ROUND_UP(count * size + 1, unit);
    void *block = checked(aligned_alloc(unit, bytes), count, size);
    if (unit == HUGE_PAGE) madvise(block, bytes, MADV_HUGEPAGE); /* a large world's grid outgrows the TLB */
    return block;
}

/* A large block gives up each page as it is copied, so that it is never in memory twice. */
void *sk_resize_aligned(void *block, size_t used, size_t size) {
    char *moved = sk_reserve_aligned(size, 1), *old = block;
    size_t done = 0;
    for (; done + HUGE_PAGE <= used; done += HUGE_PAGE) {
        memcpy(moved + done, old + done, HUGE_PAGE);
        madvise(old + done, HUGE_PAGE, MADV_DONTNEED);
    }
    if (done < used) memcpy(moved + done, old + done, used - done);
    free(block);
    return moved;
}

void *sk_alloc_aligned(size_t count, size_t size) {
    return memset(sk_reserve_aligned(count, size), 0, count * size);
}

void *sk_resize(void *block, size_t count, size_t size) {
    return checked(reallocarray(block, SK_MAX(count, 1), SK_MAX(size, 1)), count, size);
}

void *sk_copy(const void *block, size_t size) {
    void *copy = sk_resize(NULL, size, 1);
    return size ? memcpy(copy, block, size) : copy;
}

char *sk_copy_text(const char *text) {
    return sk_copy(text, strlen(text) + 1);
}

static double capped_by_limit(double bytes, int resource) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) || limit.rlim_cur == RLIM_INFINITY) return bytes;
    return SK_MIN(bytes, (double)limit.rlim_cur);
}

double sk_memory_at_hand(int sharers) {
    double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    bytes = fmin(bytes, sk_cgroup_memory_limit("/proc/self/cgroup", "/sys/fs/cgroup"));
    return capped_by_limit(capped_by_limit(bytes / sharers, RLIMIT_AS), RLIMIT_DATA);
}
