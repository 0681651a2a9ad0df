/* The sentences of the methods text on one creature or thing. Most come from its parts. */
#ifndef SK_EXPERIMENT_METHODS_BODY_H
#define SK_EXPERIMENT_METHODS_BODY_H

#include "config/prose.h"

/* Its traits, energy, senses, network, motion and rules. */
void sk_describe_body(const sk_scenario *world, const sk_kind *kind, sk_buffer *text);
/* Only its network, in a sentence that begins with `lead`, such as "Each member is". */
void sk_describe_network(const sk_kind *kind, const char *lead, sk_buffer *text);

#endif
