/* How a batch is launched: which memory a world lives in, and how many threads play it. */
#include "cuda/launch.cuh"

/* These only steer speed. */
enum {
    TEAM_THREADS = 128,       /* of a block in a team */
    CREATURES_PER_THREAD = 2, /* in a block that has its world to itself, while there are worlds to spare */
    WARPS_WANTED = 24,        /* on a multiprocessor, so that some can run while others wait for memory */
    FEWEST_WARPS = 16,        /* below which a large world's creatures get more threads each */
    MOST_SEARCHERS = 4,       /* a search seldom covers more rows of cells */
    MOST_IN_MASKS = 512,      /* slots of a kind that is searched */
    FOR_A_PASS = 1500,        /* instructions in which a warp takes its creatures through a tick, roughly, */
    FOR_AN_INPUT = 40         /* and more for each of their inputs */
};

#define WORTH_A_CHANGE 1.1

static int warps_wanted(const sk_layout *layout) {
    return SK_MIN(WARPS_WANTED, sk_resident_warps(layout->full, SK_IN_MASKS));
}

static size_t take(size_t *used, size_t bytes) {
    const size_t place = *used;
    *used += SK_ROUND_UP(bytes, sizeof(sk_entry));
    return place;
}

static void lay_out_index(sk_launch_shape *shape, const sk_layout *layout, size_t *near) {
    const size_t row_bytes = (size_t)layout->slots * sizeof(int),
                 cell_bytes = (size_t)layout->segments * (SK_SEGMENT + 1) * sizeof(int);
    if (shape->form == SK_IN_CELLS) {
        shape->entries = take(near, (size_t)layout->entries * sizeof(sk_entry));
        shape->counts = take(near, cell_bytes);
        shape->starts = take(near, cell_bytes);
        shape->places = take(near, row_bytes);
        return;
    }
    size_t groups = 0, words = 0;
    for (int k = 0; k < SK_MOST_KINDS; k++) {
        const size_t bits = (size_t)sk_bits_of_kind(shape->bundle, layout->counts[k]);
        groups += layout->searched_kinds >> k & 1 ? (bits + 63) / 64 : 0;
        words += (bits + 31) / 32;
    }
    shape->groups = take(near, groups * sizeof(sk_mask_group));
    shape->mask_words = take(near, words * sizeof(sk_mask_word));
    shape->points = take(near, (size_t)shape->bundle * (size_t)layout->slots * sizeof(sk_point));
    shape->roster = take(near, (size_t)shape->bundle * (size_t)layout->creatures * sizeof(int));
}

static sk_kernel_form form_for(const sk_layout *layout, sk_gpu_path path, int bundle) {
    if (path >= SK_GPU_STATE) return SK_WITH_STATE;
    if (path == SK_GPU_TEAMS || layout->largest_target > MOST_IN_MASKS) return SK_IN_CELLS;
    return bundle > 1 && layout->full ? SK_IN_BUNDLES : SK_IN_MASKS;
}

static sk_launch_shape lay_out(const sk_layout *layout, sk_gpu_path path, int threads, int team_blocks,
                               int bundle, bool values_are_shared) {
    sk_launch_shape shape = {};
    shape.path = path;
    shape.form = form_for(layout, path, bundle);
    shape.bundle = sk_is_bundled(shape.form) && path != SK_GPU_SHARED ? bundle : 1;
    shape.full = layout->full;
    shape.threads = threads;
    shape.team_blocks = team_blocks;
    shape.searchers = 1;
    shape.values_are_shared = values_are_shared;
    size_t *near = path == SK_GPU_TEAMS ? &shape.far_bytes : &shape.shared_bytes,
           *work = path >= SK_GPU_STATE ? near : &shape.far_bytes;
    const size_t value_bytes = (size_t)threads * (size_t)layout->value_rows * sizeof(float);
    const size_t worlds = (size_t)shape.bundle;
    take(near, sizeof(sk_team_state) + (worlds - 1) * sizeof(sk_world_in_hand));
    lay_out_index(&shape, layout, near);
    shape.winners = take(work, worlds * (size_t)layout->slots * sizeof(uint64_t));
    shape.scratch = take(work, worlds * layout->scratch_words * sizeof(uint32_t));
    if (sk_is_bundled(shape.form))
        shape.rows =
            take(work, (worlds * layout->state_words + (path == SK_GPU_SHARED ? layout->map_words : 0)) *
                           sizeof(uint32_t));
    if (path == SK_GPU_SHARED) shape.networks = take(work, layout->network_bytes);
    shape.brains =
        take(path == SK_GPU_SHARED ? near : &shape.far_bytes, worlds * layout->brain_floats * sizeof(float));
    shape.values = values_are_shared ? take(&shape.shared_bytes, value_bytes)
                                     : take(&shape.far_bytes, value_bytes * (size_t)team_blocks);
    shape.far_bytes = SK_ROUND_UP(shape.far_bytes, SK_LINE_BYTES);
    return shape;
}

/* Blocks of this shape that the whole device holds at once; 0 if one is too large. */
static int resident(const sk_launch_shape *shape, const cudaDeviceProp *device, cudaError_t *status) {
    int blocks = 0;
    if (*status == cudaSuccess && shape->shared_bytes <= device->sharedMemPerBlockOptin)
        *status = cudaOccupancyMaxActiveBlocksPerMultiprocessor(
            &blocks, sk_play_kernel(shape->form, shape->full), shape->threads, shape->shared_bytes);
    return blocks * device->multiProcessorCount;
}

static int whole_warps(int threads) {
    return SK_MAX(SK_WARP, SK_MIN(SK_ROUND_UP(threads, SK_WARP), SK_MOST_BLOCK_THREADS));
}

/* With worlds to spare, a block's warps nearly divide the number that is wanted. Otherwise each creature has
 * a thread. */
static int threads_for(const sk_layout *layout, const cudaDeviceProp *device) {
    int threads = whole_warps(layout->members);
    if ((int64_t)layout->worlds * threads <=
        (int64_t)warps_wanted(layout) * SK_WARP * device->multiProcessorCount)
        return threads;
    if (layout->members > 2 * SK_WARP) threads = whole_warps(layout->members / CREATURES_PER_THREAD);
    const int wanted = warps_wanted(layout) * SK_WARP;
    for (threads = SK_MIN(threads, wanted / 2); 10 * (wanted % threads) > wanted;) threads += SK_WARP;
    return threads;
}

/* A shape with one block to a team. Its `teams` is 0 if a block does not fit on the device. */
static sk_launch_shape in_blocks(const sk_layout *layout, sk_gpu_path path, int threads, int bundle,
                                 const cudaDeviceProp *device, cudaError_t *status) {
    sk_launch_shape shape = lay_out(layout, path, threads, 1, bundle, true);
    shape.teams = resident(&shape, device, status);
    return shape;
}

/* The threads that a world's maps keep busy, with some tens of cells each. */
static int threads_for_maps(const sk_layout *layout) {
    return (int)(layout->map_words / 128);
}

static sk_launch_shape in_teams(const sk_layout *layout, int threads, const cudaDeviceProp *device,
                                cudaError_t *status) {
    sk_launch_shape shape = lay_out(layout, SK_GPU_TEAMS, threads, 1, 1, true);
    if (resident(&shape, device, status) < 2 * device->multiProcessorCount)
        shape = lay_out(layout, SK_GPU_TEAMS, threads, 1, 1, false);
    const int blocks = resident(&shape, device, status);
    const int64_t creatures = (int64_t)layout->worlds * layout->members,
                  fewest = SK_MIN(blocks * threads, FEWEST_WARPS * SK_WARP * device->multiProcessorCount);
    int searchers = 1;
    while (searchers < MOST_SEARCHERS && 3 * creatures * searchers < 2 * fewest) searchers *= 2;
    const int useful =
        (SK_MAX(layout->members * searchers, threads_for_maps(layout)) + threads - 1) / threads;
    const int each = device->cooperativeLaunch ? SK_MAX(1, SK_MIN(useful, blocks / layout->worlds)) : 1;
    shape = lay_out(layout, SK_GPU_TEAMS, threads, each, 1, shape.values_are_shared);
    shape.searchers = searchers;
    shape.teams = blocks / each;
    return shape;
}

/* An estimate, which takes every plan to have the same number of worlds. */
static int bundles_of(const sk_launch_shape *shape, const sk_layout *layout) {
    if (shape->bundle == 1) return layout->worlds;
    return layout->plans * ((layout->worlds / layout->plans + shape->bundle - 1) / shape->bundle);
}

static int warps_of(const sk_launch_shape *shape, const sk_layout *layout) {
    return SK_MIN(shape->teams, bundles_of(shape, layout)) * shape->threads / SK_WARP;
}

/* A block for each world, with as much of the world in shared memory as leaves the warps that are wanted.
 * Where even the least does not, smaller blocks may pack better. */
static sk_launch_shape in_best_blocks(const sk_layout *layout, int threads, bool may_shrink,
                                      const cudaDeviceProp *device, cudaError_t *status) {
    const int wanted =
        SK_MIN(layout->worlds, warps_wanted(layout) * SK_WARP / threads * device->multiProcessorCount);
    sk_launch_shape shape = {};
    for (int path = layout->largest_target <= MOST_IN_MASKS ? SK_GPU_SHARED : SK_GPU_BLOCKS;
         path >= SK_GPU_BLOCKS && shape.teams < wanted; path--)
        shape = in_blocks(layout, (sk_gpu_path)path, threads, 1, device, status);
    if (shape.teams >= wanted || !may_shrink) return shape;
    const sk_launch_shape smaller =
        in_blocks(layout, SK_GPU_BLOCKS, whole_warps(threads / 2), 1, device, status);
    if (warps_of(&smaller, layout) > warps_of(&shape, layout)) shape = smaller;
    const bool is_starved =
        shape.teams < layout->worlds && warps_of(&shape, layout) < FEWEST_WARPS * device->multiProcessorCount;
    return shape.form == SK_IN_CELLS && is_starved ? sk_launch_shape{} : shape;
}

/* A relative speed: the warps at work, over the instructions for one creature's tick. Each kind leaves half a
 * warp idle, and closing a tick costs as much again. */
static double speed_of(const sk_launch_shape *shape, const sk_layout *layout, const cudaDeviceProp *device) {
    const double creatures = SK_MAX((double)layout->members * layout->worlds / bundles_of(shape, layout), 1),
                 passes = creatures / SK_WARP + 0.5 * (layout->thinking_kinds + 1);
    return SK_MIN(warps_of(shape, layout), warps_wanted(layout) * device->multiProcessorCount) /
           ((FOR_A_PASS + FOR_AN_INPUT * layout->inputs) * passes / creatures + layout->wide_cost);
}

/* Where worlds would otherwise wait for a block, several to a block fill its warps better, but need more
 * shared memory and leave fewer warps to run. */
static sk_launch_shape in_best_bundles(sk_launch_shape best, const sk_layout *layout,
                                       const cudaDeviceProp *device, cudaError_t *status) {
    if (best.teams >= layout->worlds) return best;
    const int most = SK_MIN(SK_WARP, layout->worlds / layout->plans);
    for (int bundle = 2; bundle <= most && bundle * layout->members <= SK_MOST_BLOCK_THREADS; bundle *= 2)
        for (int path = SK_GPU_STATE; path >= SK_GPU_BLOCKS; path--) {
            const sk_launch_shape shape = in_blocks(
                layout, (sk_gpu_path)path, whole_warps(bundle * layout->members), bundle, device, status);
            if (shape.bundle > 1 &&
                speed_of(&shape, layout, device) > WORTH_A_CHANGE * speed_of(&best, layout, device))
                best = shape;
        }
    return best;
}

cudaError_t sk_shape_choose(sk_launch_shape *shape, const sk_layout *layout, sk_gpu_options options,
                            const cudaDeviceProp *device) {
    cudaError_t status = cudaSuccess;
    const int threads = options.threads ? whole_warps(options.threads) : threads_for(layout, device);
    const bool is_large = layout->worlds < 2 * device->multiProcessorCount &&
                          SK_MAX(layout->members, threads_for_maps(layout)) > 2 * SK_MOST_BLOCK_THREADS;
    *shape = {};
    if (options.path >= SK_GPU_BLOCKS)
        *shape = in_blocks(layout, options.path, threads, SK_MAX(SK_MIN(options.bundle, SK_WARP), 1), device,
                           &status);
    if (options.path == SK_GPU_AUTO && !is_large)
        *shape = in_best_blocks(layout, threads, !options.threads, device, &status);
    if (options.path == SK_GPU_AUTO && !options.threads && shape->form != SK_IN_CELLS)
        *shape = in_best_bundles(*shape, layout, device, &status);
    if (!shape->teams)
        *shape = in_teams(layout, options.threads ? threads : SK_MIN(threads, TEAM_THREADS), device, &status);
    shape->teams = SK_MIN(shape->teams, bundles_of(shape, layout));
    return status;
}
