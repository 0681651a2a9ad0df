/* A forecast's tables, and its folder. Rows are ordered by patch, step and species. */
#ifndef SK_FORECAST_RECORD_H
#define SK_FORECAST_RECORD_H

#include "forecast/explain.h"
#include "forecast/trial.h"
#include "io/table.h"
#include "mpi/ranks.h"

enum { SK_FC_POPULATIONS, SK_FC_STAGES, SK_FC_TRAITS, SK_FC_TRIALS, SK_FC_ENERGY, SK_FC_TABLE_COUNT };

typedef struct {
    int32_t patch, step;
} sk_fc_key;

/* These append to one table's buffer among `rows` (SK_FC_TABLE_COUNT). */
void sk_fc_record_populations(sk_buffer *rows, sk_fc_key key, const sk_fc_web *web);
void sk_fc_record_stages(sk_buffer *rows, sk_fc_key key, const sk_fc_web *web);
void sk_fc_record_traits(sk_buffer *rows, sk_fc_key key, const sk_fc_web *web);
void sk_fc_record_trials(sk_buffer *rows, sk_fc_key key, const sk_fc_model *model, const sk_fc_trial *trials);
void sk_fc_record_energy(sk_buffer *rows, sk_fc_key key, sk_fc_budget budget, double evolved, double stored);

/* The memory that one patch's rows take. */
double sk_fc_record_bytes(const sk_fc_model *model);

/* Collective: writes run.h5 from each rank's rows, and then config.json. */
bool sk_fc_record_write(const sk_ranks *ranks, const char *folder, const sk_fc_model *model,
                        const sk_buffer *rows, sk_error *error);

/* Appends every key of a model and every column of the record, as Markdown. */
void sk_fc_document(sk_buffer *text);

#endif
