/* Updates that many threads may make at once, on the host or on the device. None depends on their order. */
#ifndef SK_CORE_ATOMIC_H
#define SK_CORE_ATOMIC_H

#include "core/portable.h"

/* NOLINTBEGIN(readability-non-const-parameter): the built-ins write */
#ifdef __CUDA_ARCH__
SK_RULE int sk_atomic_add(int *total, int more) {
    return atomicAdd(total, more);
}
SK_RULE int sk_atomic_count_off(int *count) {
    __threadfence();
    const int counted = atomicAdd(count, 1) + 1;
    __threadfence();
    return counted;
}
SK_RULE void sk_atomic_set(uint32_t *word, uint32_t value) {
    atomicExch(word, value);
}
SK_RULE void sk_atomic_least(uint64_t *least, uint64_t value) {
    atomicMin((unsigned long long *)least, (unsigned long long)value);
}
SK_RULE bool sk_atomic_take(uint64_t *least, uint32_t low) {
    const unsigned long long held = atomicAdd((unsigned long long *)least, 0);
    return (uint32_t)held == low && atomicExch((unsigned long long *)least, UINT64_MAX) == held;
}
#else
/* Returns the total before. */
SK_RULE int sk_atomic_add(int *total, int more) {
    return __atomic_fetch_add(total, more, __ATOMIC_RELAXED);
}
/* Adds 1, and returns the new count. It orders memory: a thread that counts off later may safely overwrite
 * what this thread read before its call. */
SK_RULE int sk_atomic_count_off(int *count) {
    return __atomic_add_fetch(count, 1, __ATOMIC_ACQ_REL);
}
SK_RULE void sk_atomic_set(uint32_t *word, uint32_t value) {
    __atomic_store_n(word, value, __ATOMIC_RELAXED);
}
SK_RULE void sk_atomic_least(uint64_t *least, uint64_t value) {
    uint64_t held = __atomic_load_n(least, __ATOMIC_RELAXED);
    while (value < held &&
           !__atomic_compare_exchange_n(least, &held, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
}
/* Whether the low 32 bits of *least are `low`, which must be unique to the caller. If so, *least goes back to
 * UINT64_MAX. */
SK_RULE bool sk_atomic_take(uint64_t *least, uint32_t low) {
    if ((uint32_t)__atomic_load_n(least, __ATOMIC_RELAXED) != low) return false;
    __atomic_store_n(least, UINT64_MAX, __ATOMIC_RELAXED);
    return true;
}
#endif
/* NOLINTEND(readability-non-const-parameter) */

/* Adds to a 64-bit total that is held as two words. */
SK_RULE void sk_atomic_sum(uint32_t *low, uint32_t *high, uint64_t more) {
    const uint64_t sum = (uint32_t)sk_atomic_add((int *)low, (int)(uint32_t)more) + more;
    if (sum >> 32) sk_atomic_add((int *)high, (int)(sum >> 32));
}

#endif
