/* The number that an operation holds for its part. */
#ifndef SK_WORLD_PARTS_NUMBERS_H
#define SK_WORLD_PARTS_NUMBERS_H

#include "core/portable.h"

enum {
#define SK_PART(role, name) SK_PART_##name,
#include "world/parts/list.h"
#undef SK_PART
};

/* The GPU has lean kernels with only these, so that other parts cost such worlds no registers. None of them
 * goes through neighbours. */
SK_RULE bool sk_part_is_lean(int part) {
    return part == SK_PART_nearest || part == SK_PART_density || part == SK_PART_energy ||
           part == SK_PART_velocity || part == SK_PART_walls || part == SK_PART_direct ||
           part == SK_PART_vector || part == SK_PART_diet || part == SK_PART_constant;
}

#endif
