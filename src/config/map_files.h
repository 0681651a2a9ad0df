/* The images that a config's maps start from, at its top, in its overrides and in its schedule. Each becomes
 * part of the config, so that whatever holds a config needs no file. */
#ifndef SK_CONFIG_MAP_FILES_H
#define SK_CONFIG_MAP_FILES_H

#include "config/setting.h"

/* Puts each image in the place of its path, as a data URL. False on error. */
bool sk_map_files_embed(const sk_reading *reading, cJSON *tree);

/* Puts a hash in the place of each image, for a copy of a config that is kept beside it, or shown. */
void sk_map_files_abridge(cJSON *tree);
/* Undoes that, with the images of `whole`. */
void sk_map_files_restore(cJSON *tree, const cJSON *whole);

#endif
