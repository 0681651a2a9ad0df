/* Neutral loci. They draw from a stream of their own beside the individual's, so they change nothing else. */
#ifndef SK_EVOLVE_MARKERS_H
#define SK_EVOLVE_MARKERS_H

#include "config/kind.h"
#include "core/random.h"

/* A founder's markers, given its stream. Each allele is as likely as the other. */
uint64_t sk_markers_found(const sk_neat *neat, const sk_rng *founders);
/* A child's markers, given its stream. Each comes from either parent, unlinked to the others, and may then
 * flip. */
uint64_t sk_markers_inherit(uint64_t a, uint64_t b, const sk_neat *neat, const sk_rng *childs);

#endif
