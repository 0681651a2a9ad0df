/* An island between generations. It knows no MPI and no file.
 * Each generation: sk_island_deal, play its setups, sk_island_score, then sk_island_breed. */
#ifndef SK_ISLAND_ISLAND_H
#define SK_ISLAND_ISLAND_H

#include "config/schedule.h"
#include "island/hall.h"
#include "island/lives.h"
#include "island/outbox.h"
#include "optimiser/breeder.h"
#include "world/births.h"
#include "world/measures.h"

typedef struct sk_rounds sk_rounds;

typedef struct sk_island sk_island;

/* How some members of one kind fared. Each array has `count` items, or rows. */
typedef struct {
    const sk_individual *members; /* borrowed */
    int count;
    float *measures; /* (count, plan.measures) */
    int8_t *deaths;  /* the status with which each member's first life ended */
    int *links;      /* the enabled links */
    double *fitness; /* the config's */
    int *by_rate;    /* members from best to worst, where the kind ranks so */
} sk_results;

void sk_results_free(sk_results *results);

/* A caller's fitness function. `rate` returns a new array (results->count), or NULL to keep the config's. */
typedef struct {
    double *(*rate)(void *context, const sk_island *island, int kind, const sk_results *results);
    void *context;
} sk_judge;

/* The parents of a child that was born within a generation, with the fitter first. */
typedef struct {
    int world, tick, slots[2];
} sk_given_parents;

/* What a fitness function decided for one kind in the generation under way. Zeroed is nothing. */
typedef struct {
    sk_buffer fitness; /* double (members), in place of the config's */
    sk_buffer parents; /* sk_given_parents, by world and then in order of birth; only for a replay */
} sk_given;

/* What a task that has no world gave in the generation under way; see trials.h. */
typedef struct {
    double *scores[SK_MOST_KINDS];  /* (members) */
    float *measures[SK_MOST_KINDS]; /* (members, plan.measures) */
    sk_world world;                 /* a stand-in with only a status, for counting steps and deaths */
} sk_trials;

/* Zeroed is safe to free. */
struct sk_island {
    const sk_config *config;     /* borrowed */
    const sk_scenario *scenario; /* of this generation */
    sk_scheduled scheduled;
    int index;
    int generation; /* the one to be played next, or just scored */
    int64_t next_id;
    sk_plan plan;
    sk_population populations[SK_MOST_KINDS]; /* empty for a kind with no brain */
    sk_kept kept[SK_MOST_KINDS];              /* by their optimisers and descriptors */
    sk_hall halls[SK_MOST_KINDS];
    uint32_t *carried; /* a world that persists (see persist.h), or NULL */
    bool still;        /* nothing in that world changed in the last generation, or is about to */
    sk_buffer learnt[SK_MOST_KINDS]; /* sk_genome *: the brains of its members, or NULL; see learning.h */
    double best[SK_MOST_KINDS];      /* the highest fitness of the last generation scored, or NaN */
    sk_outbox outbox;
    sk_buffer
        incoming; /* travellers that have no slot yet, or have come in this generation; see dispersal.h */
    sk_buffer interventions; /* since the island last bred; see interventions.h */

    /* A caller may set these before dealing. Breeding drops `given`, and closes the borders. */
    enum { SK_CLOSED, SK_OPEN, SK_AS_RECORDED } borders; /* whether creatures that move may leave it */
    sk_judge judge;                                      /* asked in rounds of births */
    sk_given given[SK_MOST_KINDS];
    unsigned controlled; /* a bit for each kind that has no births, since a caller knows it by its slots */

    /* Once dealt. */
    int dealt_worlds;              /* the scenario's worlds, or 0 before the first deal */
    sk_lives *lives;               /* (worlds, kinds) */
    const sk_genome **dealt;       /* (worlds, plan.creatures): each slot's genome */
    const sk_genome ***genomes_of; /* (worlds): the world's row of `dealt`, or an equal earlier one */
    sk_rounds *rounds;             /* (worlds), or NULL where no kind persists */

    sk_trials trials;
    bool is_measured;
    sk_results results[SK_MOST_KINDS]; /* once measured */
    int64_t steps;                     /* of the last generation scored, in all worlds */
};

/* A member's measures, in the order of its kind's, once the island is measured. */
static inline float *sk_island_measures(const sk_island *island, int kind, int member) {
    return island->results[kind].measures + (ptrdiff_t)member * island->plan.measures;
}

/* Generation 0 of island `index`. */
void sk_island_found(sk_island *island, const sk_config *config, int index);
void sk_island_free(sk_island *island);
/* The two steps of founding: an island with no members, and its populations brought to the config's counts.
 * Unless it is `founding`, a kind that persists only loses the members that have no slot. */
void sk_island_lay_out(sk_island *island, const sk_config *config, int index, int generation);
void sk_island_populate(sk_island *island, bool founding);

/* The island's whole state, before a generation is played. */
void sk_island_pack(const sk_island *island, sk_buffer *bytes);
/* Reads a state that was packed under a config with the same brains and islands. Populations are
 * resized to this config's counts. On failure the island is still to be freed. */
bool sk_island_unpack(sk_island *island, const sk_config *config, sk_cursor bytes);
/* Whether these are the undamaged bytes of that island at that generation. It is quicker than unpacking. */
bool sk_island_is_intact(sk_cursor bytes, int index, int generation);

/* Gives the slots of each world their lives and genomes, for the generation that is to be played. */
void sk_island_deal(sk_island *island);
/* Whether a kind's hall plays in its place in a world. */
bool sk_island_plays_hall(const sk_island *island, int world, int kind);
/* The setup points into the island. It is brief unless scoring needs the world's state. */
sk_setup sk_island_setup(const sk_island *island, int world, int log_every);
/* The same for a world that is played by itself, to read its state. */
sk_setup sk_island_lone_setup(const sk_island *island, int world);
/* Sets the results, as scoring otherwise does. The island's saved state is unchanged. */
void sk_island_measure(sk_island *island, const sk_world *worlds, int threads);
/* Drops `given`, and any travellers that came in this generation. */
void sk_island_forget_given(sk_island *island);
/* worlds: (scenario->worlds), played to their ends. Sets results and fitness, and ranks the populations. */
void sk_island_score(sk_island *island, const sk_world *worlds, int threads);
/* Moves on to the next generation. */
void sk_island_breed(sk_island *island, int threads);

/* Once the island is scored: a kind's champion, or the nth after it, as its `rank_by` has them. */
const sk_individual *sk_island_nth_best(const sk_island *island, int kind, int n);
/* The step of scoring that sk_island_nth_best relies on, where a kind ranks by rate. */
void sk_island_rank_by_rate(sk_island *island, int kind);

/* Whether a kind met its target_fitness in the last generation scored. */
bool sk_island_is_on_target(const sk_island *island);

/* These need a dealt island. Slots are counted from the kind's first. */

static inline sk_lives *sk_island_lives(const sk_island *island, int world, int kind) {
    return &island->lives[(ptrdiff_t)world * island->plan.kind_count + kind];
}
/* Whether a kind's lives in a world count toward its members' results. */
static inline bool sk_island_counts(const sk_island *island, int world, int kind) {
    return sk_kind_persists(&island->scenario->kinds[kind])
               ? !world
               : !sk_island_lives(island, world, kind)->from_hall;
}
/* The members that the lives of a world name, unless they are from a hall. Use only `members` and `count`. */
const sk_population *sk_island_players(const sk_island *island, int world, int kind);
/* The latest member in a slot. NULL if the slot has had none, or holds a past champion. */
const sk_individual *sk_island_member(const sk_island *island, int world, int kind, int slot);
/* Completes the row of a life that still has its slot, from the state of world `number`. */
void sk_island_end_life(const sk_island *island, int number, int kind, int row, const sk_world *world);
/* In the midst of world `number`: sets the fitness so far of the `living` (count) among the `members` of a
 * kind that persists. Returns whether the judge changed any. */
bool sk_island_rate(const sk_island *island, int number, int kind, const sk_world *world,
                    sk_individual *members, const int *living, int count);

/* Whether a world that persists has died out, has come to a standstill, or may still change. */
typedef enum { SK_LIFELESS, SK_STILL, SK_LIVELY } sk_vitality;
sk_vitality sk_island_vitality(const sk_island *island);

/* A random stream of the island's present generation. `episode` and `slot` tell a purpose's streams apart. */
static inline sk_rng sk_island_rng(const sk_island *island, int kind, sk_purpose purpose, int episode,
                                   int slot) {
    return sk_rng_make(sk_random_key(island->config->seed, island->index, kind, purpose, episode),
                       island->generation, slot);
}
/* For individuals of the island's present generation. */
sk_breeding sk_island_breeding(sk_island *island, int kind, int threads);
/* A kind's optimiser, ready to be called. It has the members' measures once the island is measured. */
sk_breeder sk_island_breeder(sk_island *island, int kind, int threads);

#endif
