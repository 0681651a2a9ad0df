/* The backend's host side: memory and one stream. A generation costs one copy up, one copy down and one wait.
 * The rounds of births within it are queued with its launches, and add one copy of their log. A round that
 * only the host can hold costs as much as a generation. A batch that does not fit in the device's memory is
 * played in turns. */
#include "core/buffer.h"
#include "core/error.h"
#include "core/memory.h"
#include "cuda/launch.cuh"
#include "world/births.h"

#include <sched.h>

/* Every CUDA call goes through this. */
#define SK_CUDA(call)                                                                      \
    do {                                                                                   \
        const cudaError_t status = (call);                                                 \
        if (status != cudaSuccess)                                                         \
            sk_fatal("GPU %d (%s) failed: %s, in %s", self->device, self->properties.name, \
                     cudaGetErrorString(status), #call);                                   \
    } while (0)

/* A rank has two backends, and their arenas have room to grow. So one backend plans with only this much of
 * its rank's share of the free memory. */
#define SHARE_OF_MEMORY 0.35

/* A launch cannot be taken back, so rounds are queued only as far as this many steps of creatures ahead. */
#define STEPS_AHEAD (1ll << 30)
/* More rounds than this could fill the stream with launches, which would block the host. */
#define ROUNDS_AHEAD 160
/* The children's networks follow the log, and must lie within the 32 GB that a table can reach. */
#define MOST_LOG_BYTES ((size_t)4 << 30)

enum { MEASURING_THREADS = 128, MARKING_WARPS = 4, BEARING_WARPS = 12 /* on a multiprocessor */ };

/* Memory that only grows, since allocating it stalls the device. */
typedef struct {
    char *data;
    size_t capacity;
    bool pinned; /* on the host, where copies can overlap with kernels; else on the device */
} arena;

typedef struct {
    int first; /* its first world */
    sk_layout layout;
    size_t down; /* its place in the host's arena */
} turn;

typedef struct {
    sk_backend backend;
    int device, threads;
    sk_gpu_options options;
    cudaDeviceProp properties;
    size_t budget;
    cudaStream_t stream;
    arena host_up, host_down, host_log, up, down, far;
    sk_buffer turns, setups, placed, worlds; /* turn, sk_setup, sk_device_setup and sk_world */
    int turn_count, current;
    sk_job job;
    bool busy;    /* a launch's results have not yet been taken */
    bool pending; /* the stream has work that nobody has waited for */
    bool stale;   /* the device's `up` is out of date */
    bool cancelled;
    int rounds_left; /* still to be queued before the host takes the results */
    sk_layout_options laying;
    size_t log_scale; /* the log of births gets this many times the room that was first guessed */
} gpu;

static void release(gpu *self, arena *a) {
    if (a->data) SK_CUDA(a->pinned ? cudaFreeHost(a->data) : cudaFree(a->data));
    a->data = NULL;
}

static void reserve(gpu *self, arena *a, size_t bytes) {
    if (a->data && bytes <= a->capacity) return;
    release(self, a);
    a->capacity = bytes + bytes / 4 + 1;
    const cudaError_t status = a->pinned ? cudaMallocHost((void **)&a->data, a->capacity)
                                         : cudaMalloc((void **)&a->data, a->capacity);
    if (status != cudaSuccess)
        sk_fatal("GPU %d (%s) cannot allocate %zu MB of %s memory: %s; another process may hold it, or one "
                 "island is too large",
                 self->device, self->properties.name, a->capacity >> 20, a->pinned ? "pinned" : "its",
                 cudaGetErrorString(status));
}

static void settle(gpu *self) {
    if (self->pending) SK_CUDA(cudaStreamSynchronize(self->stream));
    self->pending = false;
}

static turn *turn_number(const gpu *self, int number) {
    return (turn *)self->turns.data + number;
}

static size_t arrival_bytes(const sk_launch_shape *shape) {
    return (size_t)shape->teams * SK_LINE_BYTES;
}

static const sk_setup *setups_of(const gpu *self, const turn *t) {
    return (const sk_setup *)self->setups.data + t->first;
}

static sk_device_setup *placed_of(const gpu *self, const turn *t) {
    return (sk_device_setup *)self->placed.data + t->first;
}

/* Lays out a turn for its present networks. Its `down` and `kept` areas depend only on how many worlds it
 * has, so they never move. */
static void lay_out(gpu *self, turn *t, int worlds, size_t budget) {
    t->layout = sk_layout_make(setups_of(self, t), worlds, budget, self->laying, placed_of(self, t));
}

static void plan_turns(gpu *self, int count) {
    size_t down = 0;
    sk_buffer_reuse(&self->placed, (size_t)count * sizeof(sk_device_setup));
    self->turns.size = 0;
    self->turn_count = 0;
    for (int first = 0; first < count; self->turn_count++) {
        turn t = {first, {}, down};
        lay_out(self, &t, count - first, self->budget);
        if (t.layout.worlds < count - first) lay_out(self, &t, t.layout.worlds, SIZE_MAX);
        SK_PUT(&self->turns, t);
        down += SK_ROUND_UP(t.layout.down_bytes, SK_LINE_BYTES);
        first += t.layout.worlds;
    }
    reserve(self, &self->host_down, down);
}

static void describe_worlds(gpu *self, const turn *t, const sk_setup *setups) {
    char *down = self->host_down.data + t->down;
    for (int w = t->first; w < t->first + t->layout.worlds; w++) {
        const sk_device_setup *placed = (const sk_device_setup *)self->placed.data + w;
        sk_world world = {};
        world.setup = setups[w];
        if (!placed->brief)
            world.state = sk_state_over((uint32_t *)(down + placed->words), (size_t)setups[w].plan->slots);
        world.frames = (sk_tick_sample *)(down + placed->frames);
        world.measures = (float *)(down + placed->measures);
        world.deaths = (int8_t *)(down + placed->deaths);
        SK_PUT(&self->worlds, world);
    }
}

/* Places what the rounds of births need in `up`, from byte `first` on, and returns the end. A log that is too
 * small only leaves more rounds to the host. */
static size_t place_log(gpu *self, size_t first) {
    sk_job *job = &self->job;
    job->round_work = SK_ROUND_UP(first, SK_LINE_BYTES);
    job->children = job->round_work + job->layout.round_work_bytes;
    job->log = SK_ROUND_UP(job->children + job->layout.round_slots * sizeof(size_t), SK_LINE_BYTES);
    const size_t used = job->log + job->layout.down_bytes + job->layout.kept_bytes,
                 most = SK_MIN((self->budget - SK_MIN(used, self->budget)) / 3, MOST_LOG_BYTES);
    job->log_room = SK_ROUND_UP(SK_MIN(job->layout.log_bytes * self->log_scale, most), SK_LINE_BYTES);
    return job->log + 2 * job->log_room;
}

/* Sends the `up` area. */
static void send_turn(gpu *self, const turn *t) {
    sk_job *job = &self->job;
    settle(self);
    self->pending = true;
    self->stale = false;
    job->layout = t->layout;
    SK_CUDA(sk_shape_choose(&job->shape, &t->layout, self->options, &self->properties));
    job->bundles = sk_layout_bundle(&t->layout, placed_of(self, t), job->shape.bundle, NULL);
    job->numbers = SK_ROUND_UP(t->layout.up_bytes, sizeof(int));
    const size_t up_bytes = job->numbers + (size_t)job->bundles * (size_t)job->shape.bundle * sizeof(int);
    reserve(self, &self->host_up, up_bytes);
    reserve(self, &self->up, place_log(self, up_bytes));
    job->kept = SK_ROUND_UP(t->layout.down_bytes, SK_LINE_BYTES);
    reserve(self, &self->down, job->kept + t->layout.kept_bytes);
    reserve(self, &self->far, arrival_bytes(&job->shape) + (size_t)job->shape.teams * job->shape.far_bytes);
    job->up = self->up.data;
    job->down = self->down.data;
    job->arrivals = (unsigned *)self->far.data;
    job->far = self->far.data + arrival_bytes(&job->shape);
    sk_layout_pack(&t->layout, setups_of(self, t), placed_of(self, t), self->host_up.data, self->up.data,
                   self->threads);
    sk_layout_bundle(&t->layout, placed_of(self, t), job->shape.bundle,
                     (int *)(self->host_up.data + job->numbers));
    SK_CUDA(
        cudaMemcpyAsync(self->up.data, self->host_up.data, up_bytes, cudaMemcpyHostToDevice, self->stream));
    SK_CUDA(cudaMemsetAsync(job->arrivals, 0, arrival_bytes(&job->shape), self->stream));
}

/* Sends the host's copy of a world that is not brief. */
static void send_world(gpu *self, const turn *t, int w) {
    const sk_world *world = (const sk_world *)self->worlds.data + t->first + w;
    sk_world_status *held = &sk_device_statuses(self->host_down.data + t->down)[w].status;
    *held = world->status;
    self->pending = true;
    SK_CUDA(cudaMemcpyAsync(&sk_device_statuses(self->down.data)[w].status, held, sizeof *held,
                            cudaMemcpyHostToDevice, self->stream));
    SK_CUDA(cudaMemcpyAsync(self->down.data + placed_of(self, t)[w].words, world->state.x,
                            world->setup.plan->words * sizeof(uint32_t), cudaMemcpyHostToDevice,
                            self->stream));
}

static void begin_turn(gpu *self, int number) {
    turn *t = turn_number(self, self->current = number);
    if (self->turn_count > 1) { /* it may have been played before */
        for (int w = 0; w < t->layout.worlds; w++) sk_births_restart(setups_of(self, t) + w);
        lay_out(self, t, t->layout.worlds, SIZE_MAX);
    }
    send_turn(self, t);
    SK_CUDA(cudaMemsetAsync(self->job.down, 0, t->layout.down_bytes, self->stream));
}

static void take_log(gpu *self, const turn *t) {
    const sk_launch_status *launch = (const sk_launch_status *)(self->host_down.data + t->down);
    if (launch->wanted_bytes > self->job.log_room / 2 &&
        self->job.log_room >= t->layout.log_bytes * self->log_scale)
        self->log_scale *= 2;
    self->stale = true;
    if (!launch->logged_bytes) return;
    reserve(self, &self->host_log, launch->logged_bytes);
    SK_CUDA(cudaMemcpyAsync(self->host_log.data, self->up.data + self->job.log, launch->logged_bytes,
                            cudaMemcpyDeviceToHost, self->stream));
    SK_CUDA(cudaStreamSynchronize(self->stream));
    sk_handover_take_log((sk_world *)self->worlds.data + t->first, t->layout.worlds, self->host_log.data,
                         launch->logged_bytes, self->threads);
}

/* After the launches. The host holds any round that is still due, and the worlds that it changes go back to
 * the device. */
static void take_results(gpu *self, turn *t) {
    sk_world *worlds = (sk_world *)self->worlds.data + t->first;
    bool any = false;
    for (int w = 0; w < t->layout.worlds; w++) {
        worlds[w].status = sk_device_statuses(self->host_down.data + t->down)[w].status;
        if (worlds[w].setup.births) worlds[w].setup.births->changed.size = 0;
    }
    if (t->layout.round_warps) take_log(self, t);
    for (int w = 0; w < t->layout.worlds; w++) any |= sk_births_are_due(&worlds[w]);
    if (!any) return;
    sk_births_hold_rounds(worlds, t->layout.worlds, self->threads);
    for (int w = 0; w < t->layout.worlds; w++) {
        if (!worlds[w].setup.births || !worlds[w].setup.births->changed.size) continue;
        send_world(self, t, w);
        self->stale = true;
    }
}

/* How many rounds of births the device is to hold in this advance. */
static int rounds_to_hold(const gpu *self, const turn *t) {
    int64_t rounds = 0;
    for (int w = 0; t->layout.round_warps && w < t->layout.worlds; w++) {
        const sk_setup *setup = setups_of(self, t) + w;
        const sk_births *births = setup->births;
        if (!births) continue;
        const int64_t ticks =
            SK_MIN((int64_t)self->job.ticks + births->interval, setup->plan->ticks - births->last_tick);
        rounds = SK_MAX(rounds, (ticks - 1) / births->interval);
    }
    return (int)rounds;
}

/* How many rounds may be queued at once. */
static int rounds_ahead(const gpu *self, const turn *t) {
    int64_t steps = 1; /* between two rounds */
    for (int w = 0; w < t->layout.worlds; w++)
        steps += (int64_t)t->layout.members * placed_of(self, t)[w].birth_interval;
    return (int)SK_MIN(self->rounds_left, SK_MIN(STEPS_AHEAD / steps + 1, ROUNDS_AHEAD));
}

static void queue(gpu *self, sk_kernel kernel, int64_t blocks, int threads, size_t shared_bytes = 0) {
    void *arguments[] = {&self->job};
    SK_CUDA(cudaLaunchKernel(kernel, dim3((unsigned)blocks), dim3((unsigned)threads), arguments, shared_bytes,
                             self->stream));
}

static void queue_play(gpu *self) {
    const sk_launch_shape *shape = &self->job.shape;
    const sk_kernel play = sk_play_kernel(shape->form, shape->full);
    void *arguments[] = {&self->job};
    if (shape->team_blocks == 1)
        queue(self, play, shape->teams, shape->threads, shape->shared_bytes);
    else
        SK_CUDA(cudaLaunchCooperativeKernel(play, dim3((unsigned)(shape->teams * shape->team_blocks)),
                                            dim3((unsigned)shape->threads), arguments, shape->shared_bytes,
                                            self->stream));
}

static void queue_round(gpu *self) {
    const sk_layout *layout = &self->job.layout;
    const sk_round_kernels kernels = sk_birth_kernels();
    const int64_t blocks =
        ((int64_t)layout->worlds * layout->round_warps + MARKING_WARPS - 1) / MARKING_WARPS;
    if (layout->has_mates)
        SK_CUDA(
            cudaMemsetAsync(self->up.data + self->job.round_work, 0, layout->round_work_bytes, self->stream));
    queue(self, kernels.mark_slots, blocks, MARKING_WARPS * SK_WARP);
    if (layout->has_mates) queue(self, kernels.choose_mates, blocks, MARKING_WARPS * SK_WARP);
    queue(self, kernels.log_rounds, layout->worlds, SK_WARP);
    queue(self, kernels.make_children, BEARING_WARPS * self->properties.multiProcessorCount, SK_WARP);
}

static sk_launch_status *launch_status(const gpu *self) {
    return (sk_launch_status *)(self->host_down.data + turn_number(self, self->current)->down);
}

/* Queues the next rounds, and then the copy of the results, or of only the status if more rounds remain. */
static void queue_rest(gpu *self) {
    const sk_job *job = &self->job;
    for (int left = rounds_ahead(self, turn_number(self, self->current)); left; left--, self->rounds_left--) {
        queue_round(self);
        queue_play(self);
    }
    if (!self->rounds_left)
        queue(self, sk_measuring_kernel(),
              (int64_t)job->layout.worlds * ((job->layout.slots + MEASURING_THREADS - 1) / MEASURING_THREADS),
              MEASURING_THREADS);
    SK_CUDA(cudaMemcpyAsync(launch_status(self), job->down,
                            self->rounds_left ? sizeof(sk_launch_status) : job->layout.down_bytes,
                            cudaMemcpyDeviceToHost, self->stream));
    self->busy = self->pending = true;
}

static void launch(gpu *self) {
    turn *t = turn_number(self, self->current);
    if (self->stale) {
        lay_out(self, t, t->layout.worlds, SIZE_MAX);
        send_turn(self, t);
    }
    SK_CUDA(cudaMemsetAsync(self->job.down, 0, sizeof(sk_launch_status), self->stream));
    self->rounds_left = rounds_to_hold(self, t);
    queue_play(self);
    queue_rest(self);
}

/* Sees the present advance through all its launches and turns. A kernel cannot be interrupted, but the wait
 * for it can. */
static void finish(gpu *self, sk_cancel cancel) {
    SK_CUDA(cudaSetDevice(self->device));
    while (self->busy && !self->cancelled) {
        while (cancel && cudaStreamQuery(self->stream) == cudaErrorNotReady) {
            cudaGetLastError(); /* or the next launch could report "not ready" as its own failure */
            if ((self->cancelled = *cancel)) return;
            sched_yield();
        }
        settle(self);
        self->busy = false;
        const bool unfinished = launch_status(self)->unfinished;
        if (self->rounds_left) {
            if (!unfinished || launch_status(self)->halted) self->rounds_left = 0;
            queue_rest(self);
            continue;
        }
        take_results(self, turn_number(self, self->current));
        if (!unfinished && self->current + 1 == self->turn_count) return;
        if (!unfinished) begin_turn(self, self->current + 1);
        launch(self);
    }
}

static void load(sk_backend *backend, const sk_setup *setups, int count) {
    gpu *self = (gpu *)backend;
    SK_CUDA(cudaSetDevice(self->device));
    settle(self);
    self->busy = self->cancelled = false;
    self->laying = {false, sk_device_can_hold_rounds(setups, count), self->threads};
    self->job.advance = self->job.ticks = 0;
    self->worlds.size = 0;
    self->setups.size = 0;
    sk_buffer_put(&self->setups, setups, (size_t)count * sizeof *setups);
    for (int w = 0; w < count; w++) sk_births_restart(&setups[w]);
    plan_turns(self, count);
    for (const turn *t = turn_number(self, 0); t < turn_number(self, self->turn_count); t++)
        describe_worlds(self, t, setups);
    begin_turn(self, 0);
}

/* Turns leave no state on the device, so each advance plays them from the start. */
static void advance(sk_backend *backend, int ticks, sk_cancel cancel) {
    gpu *self = (gpu *)backend;
    finish(self, cancel);
    if (self->cancelled) return;
    if (self->current) begin_turn(self, 0);
    self->job.ticks =
        self->turn_count > 1 ? self->job.ticks + SK_MIN(ticks, INT32_MAX - self->job.ticks) : ticks;
    self->job.advance++;
    launch(self);
}

static const sk_world *read_worlds(sk_backend *backend, sk_cancel cancel) {
    gpu *self = (gpu *)backend;
    if (!self->job.advance) advance(backend, 0, cancel);
    finish(self, cancel);
    return self->cancelled ? NULL : (const sk_world *)self->worlds.data;
}

static void patch(sk_backend *backend, int w, const sk_world_status *given, sk_state state) {
    gpu *self = (gpu *)backend;
    if (self->turn_count > 1) sk_fatal("a world cannot be changed while the GPU plays in turns");
    const sk_world_status wanted = *given;
    sk_world *world = (sk_world *)read_worlds(backend, NULL) + w;
    settle(self);
    world->status = wanted;
    memmove(world->state.x, state.x, world->setup.plan->words * sizeof(uint32_t));
    turn *t = turn_number(self, 0);
    send_world(self, t, w);
    self->stale |= !self->laying.patched;
    self->laying = {true, false, self->threads};
    settle(self);
}

static void destroy(sk_backend *backend) {
    gpu *self = (gpu *)backend;
    SK_CUDA(cudaSetDevice(self->device));
    SK_CUDA(cudaStreamSynchronize(self->stream));
    arena *const arenas[] = {&self->host_up, &self->host_down, &self->host_log,
                             &self->up,      &self->down,      &self->far};
    for (int i = 0; i < SK_COUNT(arenas); i++) release(self, arenas[i]);
    SK_CUDA(cudaStreamDestroy(self->stream));
    sk_buffer_free(&self->turns);
    sk_buffer_free(&self->setups);
    sk_buffer_free(&self->placed);
    sk_buffer_free(&self->worlds);
    free(self);
}

sk_backend *sk_gpu_create(int device, sk_gpu_options options, int threads) {
    gpu *self = SK_NEW(gpu, 1);
    size_t free_bytes, all_bytes;
    self->backend = {load, advance, read_worlds, patch, destroy, false};
    self->device = device;
    self->threads = threads;
    self->options = options;
    self->host_up.pinned = self->host_down.pinned = self->host_log.pinned = true;
    self->log_scale = 1;
    SK_CUDA(cudaGetDeviceProperties(&self->properties, device));
    SK_CUDA(cudaSetDevice(device));
    SK_CUDA(cudaMemGetInfo(&free_bytes, &all_bytes));
    SK_CUDA(cudaStreamCreateWithFlags(&self->stream, cudaStreamNonBlocking));
    for (int form = 0; form < SK_KERNEL_FORMS; form++)
        for (int full = 0; full < 2; full++)
            SK_CUDA(cudaFuncSetAttribute(sk_play_kernel((sk_kernel_form)form, full),
                                         cudaFuncAttributeMaxDynamicSharedMemorySize,
                                         (int)self->properties.sharedMemPerBlockOptin));
    self->budget = (size_t)(SHARE_OF_MEMORY * (double)free_bytes / SK_MAX(options.sharers, 1));
    return &self->backend;
}

sk_gpu_launch sk_gpu_last_launch(sk_backend *backend) {
    gpu *self = (gpu *)backend;
    const sk_launch_shape *shape = &self->job.shape;
    cudaFuncAttributes attributes;
    int blocks;
    SK_CUDA(cudaFuncGetAttributes(&attributes, sk_play_kernel(shape->form, shape->full)));
    SK_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, sk_play_kernel(shape->form, shape->full),
                                                          shape->threads, shape->shared_bytes));
    return {shape->path,
            shape->threads,
            shape->team_blocks,
            shape->bundle,
            self->turn_count,
            attributes.numRegs,
            (int)attributes.localSizeBytes,
            (int)shape->shared_bytes,
            (double)blocks * shape->threads / self->properties.maxThreadsPerMultiProcessor};
}
