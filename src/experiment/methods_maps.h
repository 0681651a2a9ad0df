/* A world's maps, for the methods. */
#ifndef SK_EXPERIMENT_METHODS_MAPS_H
#define SK_EXPERIMENT_METHODS_MAPS_H

#include "config/prose.h"

/* Adds sentences on how each map that is listed starts and changes. The parts tell what it does to a kind. */
void sk_describe_maps(const sk_scenario *world, sk_buffer *text);

#endif
