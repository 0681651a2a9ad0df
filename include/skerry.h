/* Skerry as a library: open a config, run generations, read tables and worlds, close.
 *
 * It returns errors, and never prints, exits or changes directory. Threads may each use their own simulations
 * and worlds. Under an MPI launcher the islands are dealt to the ranks. Every rank then makes the same calls
 * on a simulation in the same order, from the thread that started MPI, and a call that differs fails on all.
 * MPI is started if it has not been, and then ended when the process exits.
 *
 * A forked child is alone, and may open simulations of its own. It cannot run or save one of its parent's
 * that has a folder, other ranks or a GPU, and closing that does nothing. */
#ifndef SKERRY_H
#define SKERRY_H

#include <signal.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* These are also the command's exit statuses. */
typedef enum {
    SKERRY_OK = 0,
    SKERRY_FAILED = 1,
    SKERRY_BAD_INPUT = 2,
    SKERRY_STOPPED = 75 /* on request, between two generations; the run can go on */
} skerry_status;

/* Why this thread's last call failed or refused its input: a line for each cause. */
const char *skerry_error(void);

/* HDF5 allows one thread at a time, so the library holds a mutex except while it plays. If your other threads
 * call HDF5 too, give the library your lock instead, before any other call. Hold that lock when you fork. */
void skerry_set_lock(void (*acquire)(void), void (*release)(void));

/* For a language whose handlers cannot run during a call, as Python's cannot. Each signal whose bit
 * (1 << number) is set, and which has a handler, now sets *stop to its number before it reaches that handler.
 * Setting the handler again ends that. A process has one such `stop`, which the next call replaces, or NULL.
 */
void skerry_relay_signals(uint32_t signals, volatile sig_atomic_t *stop);

/* Tables */

typedef enum {
    SKERRY_INT8,
    SKERRY_INT32,
    SKERRY_INT64,
    SKERRY_UINT64,
    SKERRY_FLOAT32,
    SKERRY_FLOAT64
} skerry_type;

typedef struct {
    const char *name, *units, *description;
    skerry_type type;
    const void *values; /* (rows) */
} skerry_column;

typedef struct {
    int64_t rows;
    int column_count;
    const skerry_column *columns;
} skerry_table;

/* The values of the column with that name and type, or NULL. */
const void *skerry_values(const skerry_table *table, const char *name, skerry_type type);

/* Simulations */

typedef struct skerry_simulation skerry_simulation;

/* Later versions may add members at the end. */
typedef struct {
    uint64_t seed;
    int generation;      /* how many are done */
    int last_generation; /* that skerry_run is going to, or 0 if there is no end */
    int is_finished;     /* max_generations or target_fitness is reached, or nothing lives or changes */
    int islands, rank, ranks;
    const char *config;     /* every setting, as JSON */
    const char *output;     /* the run's folder, or NULL */
    const char *attributes; /* the record's root attributes as they were on opening, or as a task's measures
                               left them, as JSON */
    const char *const *tables; /* the names that skerry_read takes. NULL ends them */
    int kind_count;
    const char *const *kinds; /* (kind_count): their names */

    /* As last measured, and on rank 0 alone. */
    double steps_per_second, seconds_left;               /* the second is negative if it is unknown */
    const double *best_fitness, *mean_fitness, *species; /* (kind_count); NaN for a kind with no brain */
    const double *alive; /* (kind_count), per island, of a kind that persists; NaN for any other */
} skerry_info;

/* One population of kinds that have no body, as a task sees it. It lasts until the task returns. */
typedef struct {
    const char *kind;
    int island, generation;
    uint32_t seed; /* for the task's own draws; it follows from the run's seed and the three above */
    int count;     /* of members */
    int input_count, output_count; /* both 0 for a kind with `dimensions` */
    int weight_count;              /* of a brain of layers, or of a vector; 0 for NEAT's brains */
    float least, most;             /* what an output spans, unless it is a sum or comes from relu */
    const int64_t *ids;            /* (count) */
    const float *weights;          /* (count, weight_count) */
    double *fitness;               /* (count): for the task to fill */
} skerry_brains;

/* Called in each generation for each population of this rank's islands. If it returns other than 0,
 * skerry_run fails, and the simulation stands where it did before that generation. */
typedef int skerry_task(void *context, skerry_brains *brains);

/* One step of each brain. inputs: (count, input_count). outputs: (count, output_count). */
skerry_status skerry_brains_step(skerry_brains *brains, const float *inputs, float *outputs);
/* Blanks the memory of recurrent brains, as it is when the task is called. */
void skerry_brains_reset(skerry_brains *brains);
/* Gives the members a measure. values: (count). The measures that a run's first generation gives join the
 * config, and must then be given in every generation. */
skerry_status skerry_brains_measure(skerry_brains *brains, const char *name, const double *values);

enum {
    SKERRY_RESUME = 1,           /* the run in `output` */
    SKERRY_RESUME_IF_EXISTS = 2, /* the same, or else start it */
    SKERRY_DATED_OUTPUT = 4,     /* with no `output`, make a folder in the config's output_dir */
    SKERRY_EVERY_GENERATION = 8, /* call `progress` after each */
    SKERRY_ALONE = 16            /* use no MPI, even under a launcher */
};

/* Start from {sizeof(skerry_options)}. Texts are needed only during skerry_open. */
typedef struct {
    size_t size;
    /* A path, a shipped config's name such as "arms-race", or JSON text. NULL takes the config of the run
     * that is resumed or started from. */
    const char *config;
    const char *const *settings; /* "KEY=VALUE", as --set takes them. NULL ends the list */
    const char *output;          /* the run's folder. With NULL the record is kept in memory */
    const char *from;            /* "DIR" or "DIR@GENERATION": start from another run's state */
    const char *backend;         /* "auto" (or NULL), "cpu", "cuda" or "reference" */
    int threads;                 /* 0 is the rank's share of its cores */
    unsigned flags;

    /* A signal handler may set this to its signal's number. skerry_run then stops, until it is 0 again. */
    const volatile sig_atomic_t *stop;
    /* These two are called on rank 0, and may be NULL. */
    void (*message)(void *context, int is_warning, const char *line);
    void (*progress)(void *context, const skerry_info *info);
    double progress_seconds; /* the least time between calls, except for the first and last of a skerry_run */
    void *context;
    /* Points to the MPI_Comm whose ranks share the run. NULL is MPI_COMM_WORLD, unless SKERRY_MPI is 0. */
    const void *comm;
    skerry_task
        *task; /* for a config whose task is `function`, and NULL for any other. It gets `context` too */
} skerry_options;

/* *simulation is NULL unless this succeeds. */
skerry_status skerry_open(const skerry_options *options, skerry_simulation **simulation);
/* Saves, and frees the simulation whatever it returns, unless it is running. NULL is allowed. */
skerry_status skerry_close(skerry_simulation *simulation);

/* The result is kept up to date, and lasts until skerry_close. */
const skerry_info *skerry_describe(const skerry_simulation *simulation);

/* Called for each population of this rank's islands once it has played. `rows` has a row for each member,
 * with the columns of the table "population" but for species. fitness (rows) holds the config's values, and
 * may be changed. If it returns other than 0, skerry_run fails, and the simulation stands where it did before
 * that generation. For a kind that breeds by replace, the function is also called in each round of births,
 * with the living. */
typedef int skerry_fitness(void *context, const skerry_table *rows, double *fitness);
/* For all later generations. NULL goes back to the config's fitness. */
skerry_status skerry_set_fitness(skerry_simulation *simulation, skerry_fitness *fitness, void *context);

enum { SKERRY_TO_THE_END = -1 };

/* Runs that many more generations, and raises max_generations if they go beyond it. */
skerry_status skerry_run(skerry_simulation *simulation, int generations);
/* Brings the run's folder up to date, which a run also does about once a minute. After a stop, or on a
 * lone rank while `stop` is set, its status is "stopped" until it runs again. */
skerry_status skerry_save(skerry_simulation *simulation);

/* Interventions. They change the islands between two generations, and are recorded. `island` is one, or all.
 * The last argument, which may be NULL, gets the number of individuals removed or introduced on all
 * islands. */
enum { SKERRY_ALL_ISLANDS = -1 };

/* Removes that share of each island's living creatures, drawn at random. The kind must persist. */
skerry_status skerry_remove(skerry_simulation *simulation, const char *kind, int island, double fraction,
                            int64_t *removed);
/* The same for the creatures with these ids (count). It fails, and removes none, unless all of them live. */
skerry_status skerry_remove_ids(skerry_simulation *simulation, const char *kind, const int64_t *ids,
                                int count, int64_t *removed);
/* Brings `count` founders to each island, or with 0 one for each genome. `genomes` is a file such as the
 * setting `founders` reads, or NULL for random founders. In a kind that is bred afresh they replace the last
 * members. */
skerry_status skerry_introduce(skerry_simulation *simulation, const char *kind, int island,
                               const char *genomes, int count, int64_t *introduced);

/* A table of the record, such as "generations", so far. It lasts until the next skerry_read or skerry_close.
 * One rank may call this or skerry_digest by itself once the run is saved, or if its record is in memory and
 * is within 1 GB and an eighth of a rank's memory. */
skerry_status skerry_read(skerry_simulation *simulation, const char *name, skerry_table *table);
/* The last line of `skerry digest`, so far. */
skerry_status skerry_digest(skerry_simulation *simulation, uint64_t *digest);

/* Members with layers or dimensions, a row each. A row goes layer by layer and node by node. A node has its
 * weights from the inputs, then its bias, and then its weights from the layer before. */
typedef struct {
    int rows, columns;
    const float *values;
} skerry_weights;

/* A kind's members in an island's next generation. The values last as the bytes of skerry_pack do. */
skerry_status skerry_read_weights(skerry_simulation *simulation, const char *kind, int island,
                                  skerry_weights *weights);
/* The same for the elites of the island's map, in the order of their niches. */
skerry_status skerry_read_elites(skerry_simulation *simulation, const char *kind, int island,
                                 skerry_weights *weights);
/* Plays the next generation with these weights as the kind's members, and changes nothing. `seed` decides the
 * worlds' draws, and the run's own gives the generation's. All ranks give the same arguments, and share the
 * worlds. The table has a row for each row of weights, with `fitness` and the kind's measures, and lasts as
 * that of skerry_read does. Its columns are doubles, which lie one after another in one array. */
skerry_status skerry_evaluate(skerry_simulation *simulation, const char *kind, int island, uint64_t seed,
                              const skerry_weights *weights, skerry_table *table);

/* Copies. The bytes last until this thread next gets bytes or text from the library, and only the same build
 * can unpack them. */
skerry_status skerry_pack(skerry_simulation *simulation, const void **bytes, size_t *size);
/* The copy is alone, and has the record so far in memory. `options` has no config, settings, folder or comm.
 */
skerry_status skerry_unpack(const void *bytes, size_t size, const skerry_options *options,
                            skerry_simulation **simulation);

/* Worlds */

/* A copy of one island's next generation, to be played by hand. A world may outlive its simulation, and only
 * opening it involves other ranks. All that it points to stays up to date and in place until the world is
 * closed. */
typedef struct {
    int tick, is_over;
    double width, height;       /* pixels */
    const skerry_table *states; /* (kind_count): a row for each of a kind's slots, living or not */
    int is_extinct;             /* it is over because a kind has died out, under stop_on_extinction */
    const skerry_table
        *inputs; /* (kind_count): a row for each input of its senses, with its `least` and `most` */
    const skerry_table
        *episodes; /* a row for each world: its `episode`, `tick`, `is_over` and `is_extinct` */
} skerry_world;

/* At tick 0 of episode 0. *world is NULL unless this succeeds. */
skerry_status skerry_world_open(skerry_simulation *simulation, int island, skerry_world **world);
/* NULL is allowed. */
void skerry_world_close(skerry_world *world);
/* As skerry_pack and skerry_unpack. The copy is at the same tick, and the same kinds are controlled. */
skerry_status skerry_world_pack(const skerry_world *world, const void **bytes, size_t *size);
skerry_status skerry_world_unpack(const void *bytes, size_t size, skerry_world **world);
/* Back to tick 0. Each episode from 0 has its own draws, also beyond those that the run plays. */
skerry_status skerry_world_reset(skerry_world *world, int episode);
/* Plays that many ticks, or up to the episode's end. */
skerry_status skerry_world_step(skerry_world *world, int ticks);

/* Many worlds as one, which the simulation's threads share. They start at the episodes from 0 on, and after
 * skerry_world_reset at those from `episode` on. States, inputs and outputs have the first world's slots,
 * then the second's, and so on. `tick` is the highest, and `is_over` and `is_extinct` say whether all are. */
skerry_status skerry_worlds_open(skerry_simulation *simulation, int island, int count, skerry_world **worlds);
/* episodes: (count). A world whose episode is negative goes on as it is. */
skerry_status skerry_worlds_reset(skerry_world *worlds, const int *episodes);

typedef struct {
    int slots, input_count, output_count;
    float least, most;   /* the outputs that span what a creature can do */
    const float *inputs; /* (slots, input_count): what each senses now; 0 for the dead */
    float *outputs;      /* (slots, output_count): the caller's to set before a step */
} skerry_controls;

/* From now on `outputs` stand in for the brains of that kind. */
skerry_status skerry_world_control(skerry_world *world, const char *kind, skerry_controls *controls);

/* One of a world's maps. A kind's scent is the map that has the kind's name. */
typedef struct {
    const char *name;
    int rows, columns;
    const float *levels; /* (rows, columns), from the top left */
} skerry_map;

/* The map with this name as it now is, in world `index` of many, or else 0. Its levels last until the world
 * is next stepped, reset or closed. */
skerry_status skerry_world_map(skerry_world *world, int index, const char *name, skerry_map *map);

/* Stored files. These functions involve no other rank. */

/* Holds an island as a replay or a probe last reached it. A later call for that generation, or one after it,
 * goes on from there instead of from the last archived state. A bookmark changes no result. */
typedef struct skerry_bookmark skerry_bookmark;
skerry_bookmark *skerry_bookmark_open(void);
/* NULL is allowed. */
void skerry_bookmark_close(skerry_bookmark *bookmark);

/* One island in one generation of a stored run. Start from {sizeof(skerry_recorded)}. */
typedef struct {
    size_t size;
    const char *record; /* the run's folder, or its run.h5 */
    int generation, island;
    /* As in skerry_options. */
    const char *backend;
    int threads;
    const volatile sig_atomic_t *stop;
    skerry_bookmark *bookmark; /* or NULL */
    /* NULL, or called as the work goes on, as with "generation", 3 and 10. */
    void (*progress)(void *context, const char *what, int64_t done, int64_t count);
    void *context;
} skerry_recorded;

/* As `skerry replay` does with the options of these names, it writes a record to the folder `output`. */
skerry_status skerry_replay(const skerry_recorded *at, int count, int episode, int every, int food,
                            const char *output);
/* maps: (count), which last until the reader returns. The reader must not call the library. */
typedef void skerry_map_reader(void *context, int generation, int tick, const skerry_map *maps, int count);
/* Plays the same generations, and gives `read` the maps after each tick that such a replay logs, or with an
 * `every` of 0 as each generation ends. `read` gets the `context` of `at`. */
skerry_status skerry_replay_maps(const skerry_recorded *at, int count, int episode, int every,
                                 skerry_map_reader *read);
/* As `skerry probe` does, it writes a champion's response to the CSV file `output`. */
skerry_status skerry_probe(const skerry_recorded *at, const char *kind, const char *other, int cells,
                           const char *output);

/* Rows such as those of /ticks, in the order of their ticks. */
typedef struct {
    int64_t rows;
    const int32_t *ticks;
    const double *x, *y; /* pixels, within the world */
} skerry_places;

/* For each row of `from`: the distance to the nearest of `among` in the same tick, or NaN, and how many of
 * those lie within `radius`. Where the two pointers are the same, a row does not count itself. */
skerry_status skerry_neighbours(const skerry_places *from, const skerry_places *among, double width,
                                double height, int wraps, double radius, double *nearest, int32_t *counts);

/* What a run's stored config, as JSON, comes to on one island in one generation, as `skerry check --at`
 * prints it. The text lasts as the bytes of skerry_pack do. */
skerry_status skerry_settings(const char *config, int island, int generation, const char **json);
/* Genome `index` of any file that the setting `founders` reads, as `skerry export` would write it. A negative
 * index counts from the end. A network of neat-python's is converted for a kind with these three settings.
 * The text lasts as the bytes of skerry_pack do. */
skerry_status skerry_read_genome(const char *path, int index, const char *activation_function,
                                 double sigmoid_slope, int recurrent, const char **json);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
