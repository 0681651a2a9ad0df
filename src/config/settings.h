/* The tables of a run's settings. */
#ifndef SK_CONFIG_SETTINGS_H
#define SK_CONFIG_SETTINGS_H

#include "config/config.h"
#include "config/setting.h"

extern const sk_section sk_run_settings;         /* fills sk_config */
extern const sk_section sk_world_settings;       /* sk_scenario */
extern const sk_section sk_change_settings;      /* sk_change */
extern const sk_section sk_zone_settings;        /* sk_zone */
extern const sk_section sk_barrier_settings;     /* sk_barrier */
extern const sk_section sk_start_settings;       /* sk_start */
extern const sk_section sk_classic_settings;     /* sk_classic */
extern const sk_section sk_life_settings;        /* sk_life */
extern const sk_section sk_neat_settings;        /* sk_neat */
extern const sk_section sk_migration_settings;   /* sk_migration */
extern const sk_section sk_kind_settings;        /* sk_kind */
extern const sk_section sk_meal_settings;        /* sk_meal */
extern const sk_section sk_body_settings;        /* sk_body */
extern const sk_section sk_learning_settings;    /* sk_learning */
extern const sk_section sk_spawning_settings;    /* sk_spawning */
extern const sk_section sk_persistence_settings; /* sk_persistence */
extern const sk_section sk_foe_settings;         /* sk_foe */
extern const sk_section sk_sense_settings;       /* sk_sense */
extern const sk_section sk_trait_settings;       /* sk_trait */
extern const sk_section sk_effect_settings;      /* sk_stated_effect */
extern const sk_section sk_measure_settings;     /* sk_measure */
extern const sk_section sk_brain_part_settings;  /* sk_brain_part */

/* The sections whose keys stand at the top of a config. NULL ends them. */
extern const sk_section *const sk_top_settings[];

/* New lists, which NULL ends. They include the sections of all parts. */
const sk_section **sk_settings_of_a_kind(void);
const sk_section **sk_settings_of_a_sense(void);
const sk_section **sk_all_settings(void);

#endif
