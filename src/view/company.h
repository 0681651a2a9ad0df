/* All of a run's islands, played together beyond the record. Where creatures move between islands, that is
 * the only way to know which of them arrive on an island. Each island can then be played again alone, as it
 * is from a record. */
#ifndef SK_VIEW_COMPANY_H
#define SK_VIEW_COMPANY_H

#include "run/driver.h"
#include "view/computed.h"

/* Zeroed is empty. */
typedef struct {
    sk_island *islands; /* (the config's islands), which the caller allocates and fills */
    int count;          /* of the islands that are filled, all at one generation */
    sk_batch batch;
    sk_driver driver;
} sk_company;

/* Plays a generation of a whole company, and notes its fitness, migrants and travellers. If that is
 * cancelled, it returns false and the company is empty. */
bool sk_company_play(sk_company *company, sk_computed *computed, int threads, sk_cancel cancel);
/* Leaves it empty. */
void sk_company_free(sk_company *company);

#endif
