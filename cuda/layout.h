/* Where a batch of worlds lies in the device's memory. It has three areas: `up` is copied to the device,
 * `down` is copied back, and `kept` stays there. Places are bytes into one of them. */
#ifndef SK_CUDA_LAYOUT_H
#define SK_CUDA_LAYOUT_H

#include "cuda/brains.h"
#include "cuda/handover.h"
#include "world/pairs.h"

SK_BEGIN_C

/* Cells are summed in segments of this many. A segment takes one word more, for its end. */
enum { SK_SEGMENT = 16 };
/* In the full kernels a warp's values begin with these rows: its rules' lane rows, how far its creatures
 * look, and their numbers. */
enum { SK_RANGE2_ROW = SK_LANE_ROWS_OF_RULE, SK_SIGHT2_ROW, SK_PER_SIGHT_ROW, SK_NUMBER_ROW, SK_WARP_ROWS };

/* The cells of one target, and the room for its things. It has no columns if nothing needs them. */
typedef struct {
    int cols, rows;
    int first_cell, end_segment, first_entry;
} sk_mesh;

typedef struct __attribute__((aligned(16))) {
    float x, y;    /* 2^-24ths of the world in a pixel, and a little more */
    int walls;     /* as in its space */
    float radius2; /* of a disc with the world's area */
} sk_scales;

/* Its pointers are the device's. */
typedef struct {
    sk_plan plan;
    sk_mesh meshes[SK_MOST_TARGETS];
    int segments, entries;
    sk_scales scales;
    bool only_the_living_act; /* there are no corpses, and no things with no brain that act */
    unsigned looking_kinds;   /* a bit for each kind that has rules in SK_ON_NEIGHBOURS, */
    unsigned touching_kinds;  /* in SK_ON_CONTACTS, */
    unsigned seeking_kinds;   /* in SK_ON_NEAREST, */
    unsigned searched_kinds;  /* and for each kind that is searched for, alive or dead */
    sk_brain_plan brains;
} sk_device_plan;

/* `up` starts with one for each world. */
typedef struct {
    sk_keys keys;
    size_t plan, carried;            /* in `up`; 0 for none */
    size_t networks;                 /* in `up`: the table of brains.h */
    size_t network_bytes;            /* of the table and its networks; 0 unless a block may use a copy */
    size_t first_tiled;              /* tells which worlds have the same first wide network */
    size_t words;                    /* in `kept` if it is brief, and otherwise in `down` */
    size_t frames, measures, deaths; /* in `down` */
    sk_round_places births;          /* where the device holds its rounds */
    int log_every, birth_interval;
    int held[SK_MOST_KINDS]; /* a kind's slots from here on are empty, and no tick visits them */
    unsigned cloned_kinds;
    bool brief, measured;
} sk_device_setup;

/* `down` starts with one of these, and then has an sk_device_status for each world. All are 0 at first. */
typedef struct {
    int next_bundle;
    int unfinished; /* the launch ran out of time, or a world waits for its births */
    /* These are for the rounds that the device holds. */
    int halted;   /* a round did not fit, and no later launch has played */
    int children; /* of the round under way, in all worlds */
    unsigned long long wanted_bytes, logged_bytes;
} sk_launch_status;

typedef struct {
    sk_world_status status;
    int advance;   /* the number of the last advance that reached this world */
    int last_tick; /* of that advance */
} sk_device_status;

SK_RULE sk_device_status *sk_device_statuses(char *down) {
    return (sk_device_status *)(down + sizeof(sk_launch_status));
}

/* The sizes are those of the largest world. */
typedef struct {
    int worlds;
    int plans; /* runs of worlds that have one plan */
    size_t up_bytes, down_bytes, kept_bytes;
    size_t tiled;  /* where the wide networks start in `up` */
    int creatures; /* and things with no brain that act */
    int slots, segments, entries, counts[SK_MOST_KINDS];
    int members, thinking_kinds; /* `members` counts the held slots of the kinds that think */
    unsigned searched_kinds;
    int largest_target; /* the most slots that a search may have to go through */
    int value_rows;     /* of a warp, */
    int wide_rows;      /* of which the last are the room of sk_think_wide */
    int inputs;         /* of a brain */
    int wide_cost;      /* see sk_tiling_cost */
    size_t state_words, map_words, scratch_words;
    size_t network_bytes, brain_floats; /* see sk_brain_plan */
    bool full;                          /* some world has brains of layers, or a part that is not lean */
    /* These are 0 unless the device holds the rounds of births. The sizes are sums over the worlds. */
    bool has_mates;
    int round_warps;
    size_t round_slots, round_work_bytes, log_bytes;
} sk_layout;

typedef struct {
    bool patched; /* the worlds may have corpses in any slot */
    bool holds_rounds;
    int threads;
} sk_layout_options;

/* Lays out setups while all that they need fits in `budget` bytes, but at least one. placed: (count). */
sk_layout sk_layout_make(const sk_setup *setups, int count, size_t budget, sk_layout_options options,
                         sk_device_setup *placed);
/* Fills the host's copy of `up`, for a device that has it at `device_up`. */
void sk_layout_pack(const sk_layout *layout, const sk_setup *setups, const sk_device_setup *placed, char *up,
                    const char *device_up, int threads);

/* A bundle is up to `size` worlds of one plan, which a block plays together. Returns how many the worlds
 * make. numbers: (bundles, size), with SK_NONE where a bundle is not full; or NULL. */
int sk_layout_bundle(const sk_layout *layout, const sk_device_setup *placed, int size, int *numbers);

SK_END_C

#endif
