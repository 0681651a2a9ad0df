/* Plays again the generations that a run's record has lost. */
#ifndef SK_LIBRARY_MEND_H
#define SK_LIBRARY_MEND_H

#include "library/simulation.h"

/* Collective, while the run's backend is idle and its islands are at its checkpoint: takes up the record in
 * its folder, and mends it. If it is asked to stop meanwhile, it saves and fails with SK_STOPPED. */
bool sk_run_recover(sk_run *run, sk_error *error);

#endif
