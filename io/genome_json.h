/* Genomes as JSON: {"nodes": [{"id", "type"}], "connections": [{"in", "out", "weight", "enabled"}]}.
 * MoonAI's two forms and ours all have that shape. Ours may add "traits", a list of levels, and "depth". */
#ifndef SK_IO_GENOME_JSON_H
#define SK_IO_GENOME_JSON_H

#include "brain/genome.h"
#include "config/json.h"

/* MoonAI's numbers for the types of node. */
enum { SK_NODE_INPUT, SK_NODE_HIDDEN, SK_NODE_OUTPUT, SK_NODE_BIAS, SK_NODE_TYPES };

/* Adds "nodes" and "connections" to an object. `numbered` writes each type as its number, not its name. */
void sk_genome_to_json(const sk_genome *genome, bool numbered, cJSON *object);

/* The genome must have that many inputs and outputs, which are taken in the order listed; SK_NONE for both
 * takes any. NULL on error. `file` and `number` name it in messages. */
sk_genome *sk_genome_from_json(const cJSON *object, int inputs, int outputs, bool may_loop, const char *file,
                               int number, sk_error *error);

/* For the readers of this form and others: where a genome is, and where its faults go. */
typedef struct {
    const char *file;
    int number;
    sk_error *error;
} sk_genome_place;

/* Returns false. */
bool sk_genome_refuse(const sk_genome_place *place, const cJSON *item, const char *format, ...)
    SK_PRINTF(3, 4);
/* A member's text or digits, or "". */
const char *sk_genome_text(const cJSON *object, const char *key);
/* A connection is enabled unless it says otherwise. */
bool sk_genome_read_enabled(const sk_genome_place *place, const cJSON *link, bool *enabled);

#endif
