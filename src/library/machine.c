#include "library/machine.h"

#include "core/memory.h"
#include "core/text.h"

#include <omp.h>
#include <strings.h>
#include <unistd.h>

enum { VERIFIED_TICKS = 8, CREATURES_PER_MULTIPROCESSOR = 1000 };

const char *const sk_backend_names[] = {"reference", "cpu", "cuda", "auto"};

static int find_name(const char *const *names, int count, const char *name) {
    while (count-- && strcasecmp(names[count], name) != 0) continue;
    return count;
}

/* These two variables change no result. They are for tests, and for comparing the paths' speeds. */
static void read_environment(sk_machine *machine, sk_error *error) {
    const char *isa = getenv("SKERRY_ISA"), *path = getenv("SKERRY_GPU_PATH");
    const int wanted_isa = isa ? find_name(sk_isa_names, SK_ISA_COUNT, isa) : (int)sk_cpu_best_isa();
    const int wanted_path = path ? find_name(sk_gpu_path_names, SK_GPU_PATHS, path) : SK_GPU_AUTO;
    if (isa && (wanted_isa < 0 || wanted_isa > (int)sk_cpu_best_isa()))
        sk_fail(error, SK_BAD_INPUT,
                "SKERRY_ISA is %s, but must be portable or, where the processor has it, avx2 or avx512", isa);
    if (wanted_path < 0)
        sk_fail(error, SK_BAD_INPUT,
                "SKERRY_GPU_PATH is %s, but must be auto, shared, state, blocks or phases", path);
    machine->isa = (sk_isa)wanted_isa;
    machine->gpu_path = (sk_gpu_path)wanted_path;
}

/* CUDA cannot be used in a child of a process that has used it. */
static int count_gpus(const char **why) {
    static pid_t user;
    if (user && user != getpid()) {
        *why = "this process was forked from one that had used the GPU";
        return 0;
    }
    const int devices = sk_gpu_count(why);
    if (devices) user = getpid();
    return devices;
}

static void choose_backend(sk_machine *machine, const char *name, sk_error *error) {
    const int wanted = name ? find_name(sk_backend_names, SK_AUTO + 1, name) : SK_AUTO;
    machine->why = "as asked";
    machine->backend = wanted == SK_REFERENCE ? SK_REFERENCE : SK_CPU;
    if (wanted < 0)
        sk_fail(error, SK_BAD_INPUT, "--backend is %s, but must be auto, cpu, cuda or reference", name);
    if (wanted != SK_CUDA && wanted != SK_AUTO) return;
    const int devices = count_gpus(&machine->why);
    if (devices && sk_gpu_describe(machine->device = sk_node_device(&machine->place, devices), &machine->gpu,
                                   &machine->why)) {
        machine->backend = SK_CUDA;
        machine->why = wanted == SK_AUTO ? "a GPU was found" : "as asked";
    } else if (wanted == SK_CUDA) {
        sk_fail(error, SK_BAD_INPUT,
                "--backend cuda needs a GPU, and rank %d on %s has none to use: %s; --backend cpu gives the "
                "same results",
                machine->rank, machine->place.host, machine->why);
    }
}

bool sk_machine_choose(sk_machine *machine, const sk_ranks *ranks, sk_machine_options options,
                       sk_error *error) {
    *machine =
        (sk_machine){.rank = ranks->rank, .place = options.place ? *options.place : sk_node_find(ranks)};
    machine->threads = options.threads             ? options.threads
                       : getenv("OMP_NUM_THREADS") ? omp_get_max_threads()
                                                   : machine->place.cores;
    if (machine->threads > SK_MOST_THREADS)
        sk_fail(error, SK_BAD_INPUT, "--threads is %d, but must be at most %d", machine->threads,
                SK_MOST_THREADS);
    read_environment(machine, error);
    choose_backend(machine, options.backend, error);
    const bool on_gpu = machine->backend == SK_CUDA;
    machine->sharers = sk_node_sharers(ranks, machine->gpu.identity);
    double facts[] = {on_gpu ? machine->sharers : 0, !on_gpu};
    sk_ranks_most(ranks, facts, SK_COUNT(facts));
    machine->most_sharers = (int)facts[0];
    machine->mixed = facts[0] > 0 && facts[1] > 0;
    return sk_ranks_agree(ranks, error);
}

void sk_machine_announce(const sk_machine *machine, sk_messages to, double creatures) {
    const int threads = machine->threads,
              filling = machine->gpu.multiprocessors * CREATURES_PER_MULTIPROCESSOR;
    char *detail = machine->backend == SK_CUDA
                       ? sk_format("GPU %d, %s", machine->device, machine->gpu.name)
                       : sk_copy_text(machine->backend == SK_CPU ? sk_isa_names[machine->isa] : "all pairs");
    sk_note(to, "backend: %s (%s; %d thread%s per rank): %s", sk_backend_names[machine->backend], detail,
            threads, threads > 1 ? "s" : "", machine->why);
    free(detail);
    if (machine->backend == SK_CUDA && creatures < filling)
        sk_note(to,
                "note: %.0f creatures at a time are too few to fill this GPU; about %d would, through more "
                "islands or episodes",
                creatures, filling);
    if (machine->backend == SK_CPU && machine->place.idle_cores)
        sk_note(to,
                "note: %d of this machine's cores lie idle; mpirun --bind-to none lets the ranks use them",
                machine->place.idle_cores);
    if (threads > machine->place.cores)
        sk_note(to, "note: %d threads share %d of the machine's cores; fewer would be faster", threads,
                machine->place.cores);
    if (machine->most_sharers > 1)
        sk_warning(to, "%d ranks share one GPU; one rank per GPU is faster", machine->most_sharers);
    if (machine->mixed)
        sk_warning(to, "some ranks have a GPU and some have none, so the slowest will set the pace");
}

bool sk_machine_check_ranks(int ranks, int islands, sk_error *error) {
    return ranks <= islands ||
           sk_fail(
               error, SK_BAD_INPUT,
               "there are more ranks (%d) than islands (%d), and each rank needs an island; use fewer ranks "
               "or more --islands",
               ranks, islands);
}

bool sk_machine_check_room(const sk_machine *machine, const sk_estimate *need, sk_error *error) {
    const double memory = sk_memory_at_hand(machine->place.size);
    if (machine->backend == SK_CUDA && need->gpu_memory * machine->sharers > machine->gpu.memory)
        return sk_fail(error, SK_BAD_INPUT,
                       "rank %d's largest island needs about %s of GPU memory, but its share of its card is "
                       "%s; use more islands, each with fewer creatures, episodes or logged ticks",
                       machine->rank, sk_word_bytes(need->gpu_memory).text,
                       sk_word_bytes(machine->gpu.memory / machine->sharers).text);
    return need->memory <= memory ||
           sk_fail(error, SK_BAD_INPUT,
                   "this run needs about %s of memory per rank, but %s is at hand; use more nodes, or fewer "
                   "creatures, islands, episodes or logged ticks",
                   sk_word_bytes(need->memory).text, sk_word_bytes(memory).text);
}

sk_backend *sk_machine_backend(const sk_machine *machine) {
    switch (machine->backend) {
    case SK_REFERENCE: return sk_reference_create();
    case SK_CUDA:
        return sk_gpu_create(machine->device,
                             (sk_gpu_options){.path = machine->gpu_path, .sharers = machine->sharers},
                             machine->threads);
    default: return sk_cpu_create(machine->isa, machine->threads);
    }
}

static const sk_world *play_briefly(sk_backend *backend, const sk_setup *setup) {
    backend->load(backend, setup, 1);
    backend->advance(backend, VERIFIED_TICKS, NULL);
    return backend->read(backend, NULL);
}

bool sk_machine_verify(const sk_machine *machine, sk_backend *backend, sk_island *island, sk_error *error) {
    if (machine->backend != SK_CUDA) return true;
    sk_island_deal(island);
    const sk_setup setup = sk_island_lone_setup(island, 0);
    sk_backend *cpu = sk_cpu_create(machine->isa, machine->threads);
    const bool same = sk_worlds_agree(play_briefly(cpu, &setup), play_briefly(backend, &setup));
    cpu->destroy(cpu);
    return same || sk_fail(error, SK_FAILED,
                           "GPU %d (%s) on %s disagrees with the CPU within %d ticks, so its results cannot "
                           "be trusted; use --backend cpu",
                           machine->device, machine->gpu.name, machine->place.host, VERIFIED_TICKS);
}
