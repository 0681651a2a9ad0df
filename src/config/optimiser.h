/* What an optimiser tells the rest of the program. A config chooses one with `breeding`. The optimisers
 * themselves are in src/optimiser, a file each. */
#ifndef SK_CONFIG_OPTIMISER_H
#define SK_CONFIG_OPTIMISER_H

#include "config/prose.h"
#include "config/setting.h"

struct sk_birth_round;
struct sk_breeder;
struct sk_individual;
struct sk_rng;

/* Only `breed` is needed, or with SK_PERSISTS `give_birth`. */
typedef struct sk_optimiser {
    const char *help;
    const char *migrant; /* a sentence on a migrant's fate; NULL if it competes like any member */
    int flags;           /* SK_MUTATES and so on, from kind.h. They decide which shared settings it takes */

    /* Its own keys, which stand in the kind, or NULL. They fill a struct of `settings_size` bytes. If other
     * layers read that struct, it is a field of sk_kind, at `settings_at`. */
    const sk_section *settings;
    size_t settings_size, settings_at;
    /* Fills in defaults that follow from the kind, and refuses what the settings' ranges do not. `item` is
     * the kind's. May be NULL. */
    void (*settle)(const sk_reading *reading, const sk_scenario *scenario, const cJSON *item, sk_kind *kind);
    /* Says how it breeds, for a paper's methods (see prose.h). The text goes on to tell of the species,
     * tournaments, crossover and mutation that its flags call for. */
    void (*describe)(const sk_kind *kind, sk_buffer *text);

    /* The bytes that it keeps between generations, or NULL for none. They start as zeros, hold no pointer,
     * and are saved as they lie. */
    size_t (*state_size)(const sk_kind *kind);
    /* These take what src/optimiser/breeder.h describes. */
    void (*found)(const struct sk_breeder *breeder); /* may change the founders */
    void (*tell)(const struct sk_breeder *breeder);  /* the members have been scored and ranked */
    void (*breed)(const struct sk_breeder *breeder); /* replaces them with as many of the next generation */
    /* The individual whose copy is to migrate. With NULL, `migration.select` chooses among the members. */
    const struct sk_individual *(*leaver)(const struct sk_breeder *breeder, struct sk_rng *rng);
    /* With SK_PERSISTS, in place of `breed`: see src/optimiser/round.h. It is asked only while some of the
     * kind live. */
    void (*give_birth)(struct sk_birth_round *round);
} sk_optimiser;

/* Begins the definition of an optimiser, at the start of a line: SK_OPTIMISER(name) = {...}; */
#define SK_OPTIMISER(name) const sk_optimiser sk_optimiser_##name

/* In the order of src/optimiser/list.c. NULL ends each. */
extern const sk_optimiser *const sk_optimisers[];
extern const char *const sk_optimiser_names[];

static inline const sk_optimiser *sk_optimiser_of(const sk_kind *kind) {
    return sk_optimisers[kind->breeding];
}

/* What the settings of the kind's optimiser filled. */
void *sk_optimiser_settings(const sk_kind *kind);
/* Reads the optimiser's settings once the kind's `breeding` is known, and refuses other optimisers' keys. */
void sk_optimiser_read(const sk_reading *reading, const cJSON *item, double time_step, sk_kind *kind);
/* Appends a `const sk_section *` for each optimiser that has one. */
void sk_optimiser_sections(sk_buffer *sections);

/* Names the optimisers that have any of some flags, as in "the breedings neat and replace". */
typedef struct {
    char text[200];
} sk_optimiser_list;

sk_optimiser_list sk_optimisers_that(int flags);

/* For the methods text: how a kind breeds. */
void sk_optimiser_describe(const sk_kind *kind, sk_buffer *text);
/* Appends a Markdown table of the optimisers. */
void sk_optimisers_document(sk_buffer *text);

#endif
