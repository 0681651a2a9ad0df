/* An island between generations. It knows no MPI and no file.
 * Each generation: sk_island_compile, play its matches, sk_island_score, then sk_island_breed. */
#ifndef SK_ISLAND_ISLAND_H
#define SK_ISLAND_ISLAND_H

#include "config/schedule.h"
#include "evolve/population.h"
#include "island/hall.h"
#include "island/outbox.h"
#include "world/births.h"
#include "world/measures.h"

typedef struct sk_rounds sk_rounds;

/* How a population's members fared: each (count), but for the first. */
typedef struct {
    float *measures; /* (count, plan.measures) */
    int8_t *deaths;  /* its status as its first world ended */
    int *links;      /* those enabled */
    int *by_rate;    /* seats, from best to worst, where the kind ranks so */
} sk_results;

/* Zeroed is safe to free. */
typedef struct {
    const sk_config *config;     /* borrowed */
    const sk_scenario *scenario; /* of this generation */
    sk_scheduled scheduled;
    int index;
    int generation; /* the one to be played next, or just scored */
    int64_t next_id;
    sk_plan plan;
    sk_population populations[SK_MOST_KINDS]; /* empty for a kind with no brain */
    int first_member[SK_MOST_KINDS + 1];      /* of each kind in `networks`, and then its length */
    const sk_network **networks;              /* (members), once compiled */
    sk_buffer compiled;                       /* what they point into */
    /* Both (worlds, plan.creatures), once compiled. */
    int *cast;                /* each creature's member within its kind, where the scenario deals */
    const sk_network **dealt; /* its network, where the scenario deals or halls play */
    sk_hall halls[SK_MOST_KINDS];
    sk_results results[SK_MOST_KINDS]; /* once scored */
    sk_rounds *rounds;            /* with a birth_interval, from compiling until breeding; see rounds.h */
    int64_t steps;                /* of the last generation scored, in all worlds */
    uint32_t *carried;            /* a world that persists (see persist.h), or NULL */
    bool still;                   /* nothing in that world changed in the last generation, or is about to */
    double *given[SK_MOST_KINDS]; /* (members): fitness in place of the config's, until it breeds; or NULL */
    double best[SK_MOST_KINDS];   /* the highest fitness of the last generation scored, or NaN */
    sk_outbox outbox;
} sk_island;

/* A member's measures, in the order of its kind's, once the island is measured. */
static inline float *sk_island_measures(const sk_island *island, int kind, int seat) {
    return island->results[kind].measures + (ptrdiff_t)seat * island->plan.measures;
}

/* Generation 0 of island `index`. */
void sk_island_found(sk_island *island, const sk_config *config, int index);
void sk_island_free(sk_island *island);
/* The two steps of founding: an island with no members, and its populations brought to the config's counts.
 * Unless it is `founding`, a kind that persists only loses those that have no slot. */
void sk_island_lay_out(sk_island *island, const sk_config *config, int index, int generation);
void sk_island_fill_seats(sk_island *island, bool founding);

/* The island's whole state, before a generation is played. */
void sk_island_pack(const sk_island *island, sk_buffer *bytes);
/* Reads a state that was packed under a config with the same brains and islands. Populations are
 * resized to this config's counts. On failure the island is still to be freed. */
bool sk_island_unpack(sk_island *island, const sk_config *config, sk_cursor bytes);

void sk_island_compile(sk_island *island, int threads);
/* The kind that plays the others' halls in a world, or SK_NONE where all play each other. */
int sk_island_kind_on_trial(const sk_island *island, int world);
static inline bool sk_island_plays_hall(const sk_island *island, int world, int kind) {
    const int tried = sk_island_kind_on_trial(island, world);
    return tried != SK_NONE && tried != kind;
}
/* It points into the island. It is brief unless scoring needs its state. */
sk_match sk_island_match(const sk_island *island, int world, int log_every);
/* The same for a world that is played by itself, to read its state. */
sk_match sk_island_lone_match(const sk_island *island, int world);
/* Sets the results, as scoring also does, and changes nothing else. */
void sk_island_measure(sk_island *island, const sk_world *worlds, int threads);
/* Drops `given`. */
void sk_island_forget_given(sk_island *island);
/* worlds: (scenario->worlds), played to their ends. Sets results and fitness, and ranks the populations. */
void sk_island_score(sk_island *island, const sk_world *worlds, int threads);
/* Moves on to the next generation. */
void sk_island_breed(sk_island *island, int threads);

/* Once the island is scored: a kind's champion, or the nth after it, as its `rank_by` has them. */
const sk_individual *sk_island_nth_best(const sk_island *island, int kind, int n);
/* The part of scoring that this needs. */
void sk_island_rank_by_rate(sk_island *island, int kind);

/* Whether a kind met its target_fitness in the last generation scored. */
bool sk_island_is_on_target(const sk_island *island);

/* Once the island is compiled. Slots are counted from the kind's first, and seats are places in its
 * population. They are the same numbers unless the scenario deals, or has a birth_interval. */

/* The slots up to the last that has had a member. */
int sk_island_seated(const sk_island *island, int kind);
/* The member that last had a slot in one of the worlds, or NULL. */
const sk_individual *sk_island_member(const sk_island *island, int world, int kind, int slot);
/* Where the scenario does not deal: that member's seat, and the slot that a seat still has. Or SK_NONE. */
int sk_island_holder(const sk_island *island, int kind, int slot);
int sk_island_slot(const sk_island *island, int kind, int seat);

/* What a member that still has its slot has learnt goes into its genome, and so to its children. */
void sk_island_keep_learnt(const sk_island *island, int kind, int seat, const sk_world *world,
                           sk_weight_source weights);

/* Whether a world that persists can go anywhere from here. */
typedef enum { SK_LIFELESS, SK_STILL, SK_LIVELY } sk_vitality;
sk_vitality sk_island_vitality(const sk_island *island);

/* For individuals of the island's present generation. */
sk_breeding sk_island_breeding(sk_island *island, int kind, int threads);

#endif
