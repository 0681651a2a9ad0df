// The part of CUDA's runtime that is stood in for. A stream's work is done as late as CUDA allows, so that a
// program that forgets to wait reads stale memory.
#include "cards.h"
#include "machine.h"
#include "warpsim.h"

#include <algorithm>
#include <cuda_runtime_api.h>
#include <functional>
#include <list>
#include <mutex>
#include <pthread.h>
#include <unistd.h>

warpsim_calls warpsim_called;

struct CUstream_st {
    std::deque<std::function<void()>> queue;

    void do_next() {
        queue.front()();
        queue.pop_front();
    }
};

using namespace warpsim;

namespace {

constexpr int LAUNCHES_UNTIL_LOST = 6;

struct Image {
    const char *fatbinary;
    Module module;
    bool is_read = false;

    Module &read() {
        if (!std::exchange(is_read, true)) read_fatbinary(fatbinary, module), place_variables(module);
        return module;
    }
};

struct Symbol {
    Image *image;
    std::string name;
    Kernel kernel;
};

struct Runtime {
    std::recursive_mutex mutex;
    std::map<const void *, Symbol> symbols; // by their address on the host
    std::list<Image> images;
    std::vector<const Kernel *> launched;
    std::list<CUstream_st> streams;
    std::map<void *, std::pair<int, size_t>> blocks; // of the cards' memory: which card's, and the bytes
};

Runtime &runtime() {
    static Runtime &only = *new Runtime; // it outlives exit handlers
    return only;
}

#define LOCK const std::lock_guard<std::recursive_mutex> lock(runtime().mutex)

thread_local cudaError_t last_error;
thread_local int current_device;
thread_local struct Configuration {
    dim3 grid, block;
    size_t shared;
    cudaStream_t stream;
} configuration;

cudaError_t require(bool fine, cudaError_t otherwise = cudaErrorInvalidValue) {
    return fine ? cudaSuccess : last_error = otherwise;
}

int current_card() {
    return visible_cards().at(current_device);
}

void finish_all_work() {
    LOCK;
    for (CUstream_st &stream : runtime().streams)
        while (!stream.queue.empty()) stream.do_next();
}

// The default stream does its work at once.
cudaError_t enqueue(cudaStream_t stream, const std::function<void()> &work) {
    LOCK;
    if (stream)
        stream->queue.push_back(work);
    else
        work();
    return cudaSuccess;
}

bool has_static_shared(const Module &module) {
    const auto among = [](const std::vector<Variable> &all) {
        return std::any_of(all.begin(), all.end(),
                           [](const Variable &one) { return one.space == "shared" && one.bytes; });
    };
    return among(module.variables) ||
           std::any_of(module.functions.begin(), module.functions.end(),
                       [&](const auto &named) { return among(named.second.variables); });
}

// Decoding takes long, so it waits until the kernel is to `run`, unless its static shared memory must be
// known.
Kernel &kernel_at(const void *function, bool run = false) {
    LOCK;
    if (!runtime().symbols.count(function)) fail("no kernel was registered at %p", function);
    Symbol &symbol = runtime().symbols[function];
    Kernel &kernel = symbol.kernel;
    const Module &module = symbol.image->read();
    const bool is_new = !kernel.function;
    if (is_new) kernel.name = readable_name(symbol.name), kernel.function = &module.functions.at(symbol.name);
    if (kernel.code.empty() && (run || has_static_shared(module))) decode(module, kernel);
    if (is_new) kernel.most_dynamic_shared = DEFAULT_SHARED - kernel.shared_bytes;
    return kernel;
}

char *variable_at(const void *variable) {
    LOCK;
    const auto found = runtime().symbols.find(variable);
    return found == runtime().symbols.end()
               ? nullptr
               : pointer_to(found->second.image->read().addresses[found->second.name]);
}

cudaError_t launch(const void *function, dim3 grid, dim3 block, void **arguments, size_t shared,
                   cudaStream_t stream, bool cooperative) {
    LOCK;
    warpsim_called.launches++;
    Kernel &kernel = kernel_at(function, true);
    Launch made = {&kernel, {grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared, {}, 0};
    if (!made.blocks() || grid.x >> 31 || (grid.y | grid.z) >> 16 || block.x > 1024 || block.y > 1024 ||
        block.z > 64 || !made.threads() || made.threads() > 1024)
        return require(false, cudaErrorInvalidConfiguration);
    if (shared > kernel.most_dynamic_shared || made.threads() > kernel.function->most_threads)
        return require(false);
    const uint64_t resident =
        (uint64_t)blocks_per_multiprocessor(kernel, made.threads(), shared) * multiprocessors();
    if (!resident) return require(false, cudaErrorLaunchOutOfResources);
    if (cooperative && made.blocks() > resident) return require(false, cudaErrorCooperativeLaunchTooLarge);
    made.parameters.resize(kernel.parameter_bytes);
    for (size_t i = 0; i < kernel.parameter_offsets.size(); i++)
        memcpy(&made.parameters[kernel.parameter_offsets[i]], arguments[i],
               kernel.function->parameters[i].bytes);
    return enqueue(stream, [made, cooperative]() mutable {
        if (cooperative) memset(host_view(made.grid_workspace = allocate(8, false), 8), 0, 8);
        if (!made.kernel->counts.launches) runtime().launched.push_back(made.kernel);
        run(made);
        release(made.grid_workspace);
    });
}

// A test runner forks for each test, and each child would otherwise decode the kernels again.
__attribute__((constructor)) void decode_before_forks() {
    const auto decode_all = [] {
        for (const auto &[address, symbol] : runtime().symbols)
            if (symbol.image->read().functions.count(symbol.name)) kernel_at(address, true);
    };
    pthread_atfork(decode_all, nullptr, nullptr);
}

__attribute__((destructor)) void finish() {
    if (const char *path = getenv("WARPSIM_COUNTERS")) write_counters(path, runtime().launched);
}

} // namespace

#pragma GCC visibility push(default)
extern "C" {

// What nvcc's generated code calls.
void **__cudaRegisterFatBinary(void *wrapper) {
    return (void **)&runtime().images.emplace_back(Image{((const char **)wrapper)[1], {}});
}
void __cudaRegisterFatBinaryEnd(void **) {}
void __cudaUnregisterFatBinary(void **) {}
char __cudaInitModule(void **) {
    return 1;
}
void __cudaRegisterFunction(void **image, const char *host, char *, const char *name, int, uint3 *, uint3 *,
                            dim3 *, dim3 *, int *) {
    runtime().symbols[host] = {(Image *)image, name, {}};
}
void __cudaRegisterVar(void **image, char *host, char *, const char *name, int, size_t, int, int) {
    runtime().symbols[host] = {(Image *)image, name, {}};
}
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream) {
    return configuration = {grid, block, shared, stream}, 0;
}
cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared, void *stream) {
    *grid = configuration.grid, *block = configuration.block, *shared = configuration.shared;
    return *(cudaStream_t *)stream = configuration.stream, cudaSuccess;
}
cudaError_t __cudaGetKernel(cudaKernel_t *kernel, const void *function) {
    return *kernel = (cudaKernel_t)function, cudaSuccess;
}
cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void **arguments, size_t shared,
                               cudaStream_t stream) {
    return launch(kernel, grid, block, arguments, shared, stream, false);
}

// Kernels.
cudaError_t cudaLaunchKernel(const void *function, dim3 grid, dim3 block, void **arguments, size_t shared,
                             cudaStream_t stream) {
    return launch(function, grid, block, arguments, shared, stream, false);
}
cudaError_t cudaLaunchCooperativeKernel(const void *function, dim3 grid, dim3 block, void **arguments,
                                        size_t shared, cudaStream_t stream) {
    return launch(function, grid, block, arguments, shared, stream, true);
}
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *found, const void *function) {
    const Kernel &kernel = kernel_at(function);
    *found = {};
    found->numRegs = kernel.function->registers;
    found->localSizeBytes = (size_t)kernel.function->stack_bytes;
    found->sharedSizeBytes = kernel.shared_bytes;
    found->maxDynamicSharedSizeBytes = (int)kernel.most_dynamic_shared;
    found->maxThreadsPerBlock = kernel.function->most_threads;
    while (!blocks_per_multiprocessor(kernel, found->maxThreadsPerBlock, 0))
        found->maxThreadsPerBlock -= WARP;
    found->ptxVersion = found->binaryVersion = 90;
    return cudaSuccess;
}
cudaError_t cudaFuncSetAttribute(const void *function, cudaFuncAttribute attribute, int value) {
    Kernel &kernel = kernel_at(function);
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return cudaSuccess;
    if (value < 0 || value + kernel.shared_bytes > MOST_SHARED) return require(false);
    return kernel.most_dynamic_shared = (size_t)value, cudaSuccess;
}
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *function, int threads,
                                                          size_t shared) {
    return *blocks = blocks_per_multiprocessor(kernel_at(function), threads, shared), cudaSuccess;
}
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *function,
                                                                   int threads, size_t shared, unsigned) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared);
}

// The device, and errors.
cudaError_t cudaGetDeviceCount(int *count) {
    *count = (int)visible_cards().size();
    return require(*count, cudaErrorNoDevice);
}
cudaError_t cudaSetDevice(int device) {
    if (has_fault("busy")) return require(false, cudaErrorDevicesUnavailable);
    if ((size_t)device >= visible_cards().size()) return require(false, cudaErrorInvalidDevice);
    return current_device = device, cudaSuccess;
}
cudaError_t cudaGetDeviceProperties(cudaDeviceProp *found, int device) {
    if ((size_t)device >= visible_cards().size()) return require(false, cudaErrorInvalidDevice);
    const int card = visible_cards()[device];
    *found = {};
    snprintf(found->name, sizeof found->name, "emulated card %d", card);
    found->uuid.bytes[0] = (char)(card + 1);
    found->major = 9, found->warpSize = WARP, found->cooperativeLaunch = found->unifiedAddressing = 1;
    found->multiProcessorCount = multiprocessors();
    found->totalGlobalMem = card_bytes(), found->totalConstMem = 64 << 10, found->l2CacheSize = 50 << 20;
    found->sharedMemPerBlock = DEFAULT_SHARED, found->sharedMemPerBlockOptin = MOST_SHARED;
    found->sharedMemPerMultiprocessor = SM_SHARED, found->reservedSharedMemPerBlock = RESERVED_SHARED;
    found->regsPerBlock = found->regsPerMultiprocessor = SM_REGISTERS;
    found->maxThreadsPerMultiProcessor = SM_THREADS, found->maxBlocksPerMultiProcessor = SM_BLOCKS;
    found->maxThreadsPerBlock = found->maxThreadsDim[0] = found->maxThreadsDim[1] = 1024,
    found->maxThreadsDim[2] = 64;
    found->maxGridSize[0] = INT32_MAX, found->maxGridSize[1] = found->maxGridSize[2] = UINT16_MAX;
    return cudaSuccess;
}
cudaError_t cudaGetLastError() {
    return std::exchange(last_error, cudaSuccess);
}
const char *cudaGetErrorString(cudaError_t error) {
    switch (error) {
    case cudaSuccess: return "no error";
    case cudaErrorMemoryAllocation: return "out of memory";
    case cudaErrorDevicesUnavailable: return "the device is busy";
    case cudaErrorLaunchFailure: return "the device was lost";
    case cudaErrorInvalidDevice: return "invalid device ordinal";
    case cudaErrorInvalidConfiguration: return "invalid configuration argument";
    case cudaErrorLaunchOutOfResources: return "too many resources requested for launch";
    case cudaErrorCooperativeLaunchTooLarge: return "too many blocks in cooperative launch";
    default: return "invalid argument";
    }
}

// Memory.
cudaError_t cudaMalloc(void **pointer, size_t bytes) {
    LOCK;
    warpsim_called.allocations++;
    if (!take_bytes(current_card(), bytes)) return require(false, cudaErrorMemoryAllocation);
    runtime().blocks[ *pointer = pointer_to(allocate(bytes, false))] = {current_card(), bytes};
    return cudaSuccess;
}
cudaError_t cudaMallocHost(void **pointer, size_t bytes) {
    LOCK;
    warpsim_called.allocations++;
    return *pointer = pointer_to(allocate(bytes, true)), cudaSuccess;
}
cudaError_t cudaFree(void *pointer) {
    LOCK;
    finish_all_work();
    if (const auto block = runtime().blocks.extract(pointer))
        return_bytes(block.mapped().first, block.mapped().second);
    return require(!pointer || release((uint64_t)pointer));
}
cudaError_t cudaFreeHost(void *pointer) {
    return cudaFree(pointer);
}
cudaError_t cudaMemGetInfo(size_t *left, size_t *all) {
    *all = card_bytes();
    *left = *all - std::min(*all, taken_bytes(current_card()));
    return cudaSuccess;
}
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
    LOCK;
    char *target = host_view((uint64_t)to, bytes), *source = host_view((uint64_t)from, bytes);
    if (!target || !source) return require(false);
    warpsim_called.copies++;
    warpsim_called.bytes_down += kind == cudaMemcpyDeviceToHost ? bytes : 0;
    return enqueue(stream, [=] {
        memmove(target, source, bytes);
        if (kind == cudaMemcpyDeviceToHost && has_fault("bit")) target[bytes / 8] ^= 1;
    });
}
cudaError_t cudaMemsetAsync(void *to, int value, size_t bytes, cudaStream_t stream) {
    LOCK;
    char *target = host_view((uint64_t)to, bytes);
    return target ? enqueue(stream, [=] { memset(target, value, bytes); }) : require(false);
}
cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind) {
    return cudaMemcpyAsync(to, from, bytes, kind, nullptr);
}
cudaError_t cudaMemcpyFromSymbol(void *to, const void *from, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
    return variable_at(from) ? cudaMemcpy(to, variable_at(from) + offset, bytes, kind) : require(false);
}

// Streams.
cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned) {
    LOCK;
    return *stream = &runtime().streams.emplace_back(), cudaSuccess;
}
cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    LOCK;
    warpsim_called.waits++;
    if (has_fault("lost") && warpsim_called.launches > LAUNCHES_UNTIL_LOST)
        return require(false, cudaErrorLaunchFailure);
    while (has_fault("hang")) pause();
    while (!stream->queue.empty()) stream->do_next();
    return cudaSuccess;
}
// Each poll lets one piece of work finish.
cudaError_t cudaStreamQuery(cudaStream_t stream) {
    LOCK;
    if (stream->queue.empty()) return cudaSuccess;
    if (!has_fault("hang")) stream->do_next();
    return cudaErrorNotReady;
}
cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    LOCK;
    while (!stream->queue.empty()) stream->do_next();
    runtime().streams.remove_if([=](const CUstream_st &other) { return &other == stream; });
    return cudaSuccess;
}
}
#pragma GCC visibility pop
