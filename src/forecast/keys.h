/* Reads the shapes that a model is made of: objects of settings, objects keyed by the user's names,
 * and lists of named items. Faults go to the reading's error, and reading goes on. */
#ifndef SK_FORECAST_KEYS_H
#define SK_FORECAST_KEYS_H

#include "forecast/settings.h"

/* As sk_settings_read, but it also refuses values between 0 and SK_FC_TINY, and writes the defaults into the
 * model's tree. */
void sk_fc_read_keys(const sk_reading *reading, const sk_section *section, const cJSON *object, void *target);
/* Reads `part`, an object that holds one section. If it is NULL, `target` is left alone. */
void sk_fc_read_part(const sk_reading *outer, const sk_section *section, const cJSON *part, void *target);
/* The first member of an object whose keys the user chooses. MATLAB writes an empty one as []. */
const cJSON *sk_fc_first_member(const sk_reading *reading, const cJSON *object, const char *like);
/* The number that `member` of such an object holds, or NaN after reporting a bad one. */
double sk_fc_read_member(const sk_reading *outer, const cJSON *object, const cJSON *member, double most);
/* Refuses parts that do not sum to 1. A NaN sum passes, since its bad part has been reported already. */
void sk_fc_check_sum(const sk_reading *reading, const cJSON *object, const char *parts, double sum);
const char *sk_fc_name_of(const cJSON *item);
/* Where an item of a list is, for messages. */
sk_reading sk_fc_item_reading(const sk_reading *top, const cJSON *list, const cJSON *item, int index);
/* Checks a list's length and names, and returns how many of its items to read. */
int sk_fc_check_list(const sk_reading *top, const cJSON *list, int most);

#endif
