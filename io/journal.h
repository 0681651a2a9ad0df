/* What came to an island from outside in one generation, other than copies: interventions and travellers.
 * /interventions and /moves list them, and /journal has all that a replay needs of them. */
#ifndef SK_IO_JOURNAL_H
#define SK_IO_JOURNAL_H

#include "io/reader.h"
#include "io/schema.h"
#include "island/island.h"

/* For an island that is about to breed. Without `for_replay` it leaves out /journal. */
void sk_journal_collect(sk_rows *rows, const sk_island *island, bool for_replay);

/* For an island that has just come to its generation: does that generation's interventions again. */
void sk_journal_repeat_interventions(sk_reader *record, sk_island *island);
/* For an island that is about to play: gives it the travellers that will come to it. */
void sk_journal_give_travellers(sk_reader *record, sk_island *island);

#endif
