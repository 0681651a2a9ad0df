/* The sentences of the methods text on how one kind evolves. None of them names the kind, so that kinds which
 * evolve alike can share them. */
#ifndef SK_EXPERIMENT_METHODS_EVOLUTION_H
#define SK_EXPERIMENT_METHODS_EVOLUTION_H

#include "config/prose.h"

typedef void (*sk_kind_describer)(const sk_config *config, const sk_kind *kind, sk_buffer *text);

void sk_describe_founders(const sk_config *config, const sk_kind *kind, sk_buffer *text);
void sk_describe_fitness(const sk_config *config, const sk_kind *kind, sk_buffer *text);
/* Selection, crossover and mutation. */
void sk_describe_breeding(const sk_config *config, const sk_kind *kind, sk_buffer *text);
/* Says nothing of a run with one island. */
void sk_describe_migration(const sk_config *config, const sk_kind *kind, sk_buffer *text);

#endif
