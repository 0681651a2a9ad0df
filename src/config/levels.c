#include "config/levels.h"

#include "config/image.h"
#include "core/memory.h"
#include "core/random.h"
#include "core/text.h"

static bool read_level(const cJSON *item, float *level) {
    double value;
    if (!item->valuestring || !sk_parse_real(item->valuestring, &value) || value < 0 || value > SK_MOST_LEVEL)
        return false;
    *level = fabsf((float)value);
    return true;
}

/* A number is a grid of one cell, and a list of numbers is one row. Returns what is wrong, or NULL. */
static const char *read_initial(const cJSON *initial, sk_image *grid) {
    const bool has_rows = cJSON_IsArray(initial) && cJSON_IsArray(initial->child);
    const cJSON *row = has_rows ? initial->child : initial;
    *grid = (sk_image){.cols = cJSON_IsArray(row) ? cJSON_GetArraySize(row) : 1,
                       .rows = has_rows ? cJSON_GetArraySize(initial) : 1};
    if (!grid->cols || SK_MAX(grid->cols, grid->rows) > SK_MOST_MAP_CELLS)
        return "must have from 1 to 4096 rows and columns";
    float *level = grid->samples = SK_NEW(float, grid->cols * grid->rows);
    for (; row; row = has_rows ? row->next : NULL) {
        if (has_rows && (!cJSON_IsArray(row) || cJSON_GetArraySize(row) != grid->cols))
            return "has rows of different lengths";
        for (const cJSON *item = sk_json_first(row); item; item = sk_json_next(row, item))
            if (!read_level(item, level++)) return "must be a number between 0 and 1e+06, or rows of them";
    }
    return NULL;
}

static const char *read_file(const sk_map *map, sk_image *grid) {
    const char *fault = sk_image_from_url(map->file, grid);
    if (!fault && !grid->white && (map->low != 0 || map->high != 1))
        return "holds the levels themselves, and so goes with neither low nor high";
    for (int i = 0; !fault && i < grid->cols * grid->rows; i++) {
        const double level = map->low + (map->high - map->low) * grid->samples[i] / SK_MAX(grid->white, 1);
        if (!(level >= 0 && level <= SK_MOST_LEVEL)) return "must give levels between 0 and 1e+06";
        grid->samples[i] = fabsf((float)level);
    }
    return fault;
}

/* The caller frees the samples, whatever this returns. */
static const char *read_grid(const sk_map *map, sk_image *grid) {
    return map->file ? read_file(map, grid) : read_initial(map->initial_json, grid);
}

bool sk_levels_check(const sk_reading *reading, const cJSON *item, sk_map *map) {
    const char *key = map->file ? "file" : "initial";
    sk_image grid;
    if (!map->file && !map->initial_json) return false;
    const char *fault = read_grid(map, &grid);
    free(grid.samples);
    if (fault) return sk_reading_fail(reading, sk_json_get(item, key), "%s %s", key, fault);
    map->cols = grid.cols;
    map->rows = grid.rows;
    return map->file || cJSON_IsArray(map->initial_json);
}

void sk_levels_resample(const float *from, int from_cols, int from_rows, float *to, int cols, int rows) {
    for (int row = 0; row < rows; row++) {
        const float *line = from + (ptrdiff_t)((2 * row + 1) * from_rows / (2 * rows)) * from_cols;
        for (int col = 0; col < cols; col++) *to++ = line[(2 * col + 1) * from_cols / (2 * cols)];
    }
}

/* Where a cell's middle lies between two of the points of a lattice, which wraps. */
typedef struct {
    int before, after;
    float weight; /* of `after` */
} between;

/* With a point for each cell, every cell has a height of its own. */
static between place_of(int cell, int cells, int points) {
    const int64_t scaled = (int64_t)cell * points;
    const int before = (int)(scaled / cells);
    const float t = (float)(scaled % cells) / (float)cells;
    return (between){before, (before + 1) % points, t * t * (3 - 2 * t)};
}

static int points_for(double side, double apart, int cells) {
    return (int)SK_MIN(SK_MAX(side / apart + 0.5, 2), cells);
}

/* Adds value noise: random heights on a lattice, and smooth steps between them. */
static void add_octave(const sk_scenario *world, const sk_map *map, int octave, float *levels) {
    const double apart = map->noise / (1 << octave);
    const int across = points_for(world->grid_width, apart, map->cols),
              down = points_for(world->grid_height, apart, map->rows);
    sk_rng rng =
        sk_rng_make(sk_hash_bytes((uint64_t)map->noise_seed, map->name, strlen(map->name)), octave, 0);
    float *heights = SK_NEW(float, across *down);
    between *columns = SK_NEW(between, map->cols);
    for (int i = 0; i < across * down; i++)
        heights[i] = sk_random_unit(sk_rng_word(&rng)) / (float)(1 << octave);
    for (int col = 0; col < map->cols; col++) columns[col] = place_of(col, map->cols, across);
    for (int row = 0; row < map->rows; row++) {
        const between y = place_of(row, map->rows, down);
        const float *above = heights + (ptrdiff_t)y.before * across,
                    *below = heights + (ptrdiff_t)y.after * across;
        for (const between *x = columns; x < columns + map->cols; x++) {
            const float upper = above[x->before] + x->weight * (above[x->after] - above[x->before]),
                        lower = below[x->before] + x->weight * (below[x->after] - below[x->before]);
            *levels++ += upper + y.weight * (lower - upper);
        }
    }
    free(heights);
    free(columns);
}

/* The greatest height that at least `wanted` of the heights reach. Their bits order as their values do. */
static float height_reached_by(const float *heights, int count, int wanted) {
    uint32_t bits = 0;
    for (uint32_t bit = 1u << 30; bit; bit >>= 1) {
        int reaching = 0;
        for (int i = 0; i < count; i++) reaching += heights[i] >= sk_from_bits(bits | bit);
        if (reaching >= wanted) bits |= bit;
    }
    return sk_from_bits(bits);
}

static void make_noise(const sk_scenario *world, const sk_map *map, float *levels) {
    const int count = map->cols * map->rows;
    for (int octave = 0; octave < map->noise_octaves; octave++) add_octave(world, map, octave, levels);
    float least = *levels, most = *levels;
    for (int i = 0; i < count; i++) least = SK_MIN(least, levels[i]), most = SK_MAX(most, levels[i]);
    const bool has_patches = !isnan(map->cover);
    const int covered = has_patches ? (int)(map->cover * count + 0.5) : 0;
    const float shore = covered ? height_reached_by(levels, count, covered) : INFINITY;
    for (int i = 0; i < count; i++) {
        const float share = has_patches    ? (float)(levels[i] >= shore)
                            : most > least ? (levels[i] - least) / (most - least)
                                           : 1;
        levels[i] = fabsf((float)(map->low + (map->high - map->low) * share));
    }
}

void sk_levels_make(const sk_scenario *scenario, const sk_map *map, float *levels) {
    memset(levels, 0, (size_t)map->cols * (size_t)map->rows * sizeof *levels);
    if (map->noise > 0) make_noise(scenario, map, levels);
    if (!map->file && !map->initial_json) return;
    sk_image grid;
    if (!read_grid(map, &grid))
        sk_levels_resample(grid.samples, grid.cols, grid.rows, levels, map->cols, map->rows);
    free(grid.samples);
}
