/* Markdown tables of every setting that can change a run's results, defaults included. They are made from
 * the config as it is stored, so a new part's settings are among them. */
#ifndef SK_EXPERIMENT_PARAMETERS_H
#define SK_EXPERIMENT_PARAMETERS_H

#include "config/config.h"

/* Appends one table for the run and its world, and one with a column for each kind. */
void sk_parameters_tabulate(const sk_config *config, sk_buffer *text);
/* Appends a value of a config in plain text, such as "kind prey, reach 15". */
void sk_parameters_print(const struct cJSON *value, sk_buffer *text);

#endif
