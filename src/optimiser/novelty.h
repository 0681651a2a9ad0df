/* Novelty as a fitness (Lehman and Stanley 2011). It goes with any optimiser that breeds whole generations.
 */
#ifndef SK_OPTIMISER_NOVELTY_H
#define SK_OPTIMISER_NOVELTY_H

#include "optimiser/breeder.h"

/* Adds each member's novelty, times its weight, to fitness (members). It changes nothing else. */
void sk_novelty_add(const sk_breeder *breeder, double *fitness);
/* Enters some of the ranked members into the archive. */
void sk_novelty_archive(const sk_breeder *breeder);

#endif
