/* The two steps of starting a run that differ for a copy, whose request has an `original`. */
#ifndef SK_LIBRARY_COPY_H
#define SK_LIBRARY_COPY_H

#include "library/simulation.h"

/* Sets the run's metadata. */
bool sk_copy_plan(sk_run *run, sk_error *error);
/* Sets its islands. */
void sk_copy_populate(sk_run *run);

#endif
