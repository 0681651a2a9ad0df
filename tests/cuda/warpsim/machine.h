// The emulated card: decoded kernels, the warps that run them, and memory.
#pragma once

#include "ptx.h"

#include <array>
#include <cstring>
#include <random>
#include <type_traits>
#include <utility>

namespace warpsim {

// An H100 SXM.
constexpr int WARP = 32, ISSUES_PER_CYCLE = 4, CLOCK_KHZ = 1755000, BARRIERS = 16;
constexpr int SM_THREADS = 2048, SM_BLOCKS = 32, SM_REGISTERS = 65536, SM_SHARED = 228 << 10,
              SM_CACHE = 256 << 10;
constexpr int RESERVED_SHARED = 1 << 10, DEFAULT_SHARED = 48 << 10, MOST_SHARED = SM_SHARED - RESERVED_SHARED;
constexpr int POISON = 0xA5;

using Mask = uint32_t;
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is the name of a variable
#define EACH_LANE(lane) for (int lane = 0; lane < WARP; lane++)
#define EACH_ACTIVE(lane, mask) \
    for (Mask left_ = (mask), lane; left_ && (lane = __builtin_ctz(left_), true); left_ &= left_ - 1)
// NOLINTEND(bugprone-macro-parentheses)

// A register. Integers are extended to 64 bits by their sign, and predicates are 0 or 1.
struct alignas(64) Lanes {
    uint64_t of[WARP];
};

template <class T> using BitsOf = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;

template <class T> inline T from_bits(uint64_t bits) {
    if constexpr (std::is_floating_point_v<T>)
        return __builtin_bit_cast(T, (BitsOf<T>)bits);
    else
        return (T)bits;
}

template <class T> inline uint64_t to_bits(T value) {
    if constexpr (std::is_floating_point_v<T>)
        return __builtin_bit_cast(BitsOf<T>, value);
    else
        return (uint64_t)value;
}

// A warp's register or, if negative, the complement of the number of a constant. The first constant is 0.
using Slot = int;
constexpr Slot NONE = ~0;

enum class Flow : uint8_t { Next, Jump, Exit, Barrier, Collective, Poll };
enum Class : uint8_t { FP32, INT, SHARED, GLOBAL, LOCAL, CONSTANT, CONTROL, BARRIER, SPECIAL, CLASSES };
enum class Space : uint8_t { Generic, Global, Shared, Local, Constant };
enum BarrierKind { SYNC, ARRIVE, COUNT, ALL, ANY };

struct Warp;
struct Instruction;
using Handler = void (*)(Warp &, Instruction &, Mask);

struct Instruction {
    Handler run = nullptr;
    Flow flow = Flow::Next;
    Class kind = INT;
    Space space = Space::Generic;
    bool guard_negated = false;
    float weight = 0; // the SASS instructions that it stands for
    Slot guard = NONE;
    std::array<Slot, 4> out = {NONE, NONE, NONE, NONE};
    std::array<Slot, 5> in = {NONE, NONE, NONE, NONE, NONE};
    int mode = 0;       // whatever its handler needs: a jump's target, a vector's length, a barrier's kind
    int64_t offset = 0; // of an address
    uint64_t runs = 0, lanes = 0;
    uint64_t runs_in[CONSTANT - SHARED + 1] = {}; // by the class of the memory that it reached
    uint64_t wavefronts = 0, sectors = 0, l2_sectors = 0, atomics = 0;
    Handler inner = nullptr; // what `run` runs, in another rounding mode
    const Statement *statement = nullptr;
};

struct Kernel {
    std::string name;
    const Function *function = nullptr;
    std::vector<Instruction> code;
    std::vector<Lanes> constants;
    std::vector<size_t> parameter_offsets;
    size_t parameter_bytes = 0, shared_bytes = 0, local_bytes = 0, most_dynamic_shared = 0;
    int slots = 0;
    struct {
        uint64_t launches, barriers, blocks, threads, shared_bytes,
            resident_warps;              // sizes of the last launch
        double all_warps, slowest_warps; // instructions between barriers; the second as if all were as slow
    } counts = {};
};

struct Launch {
    Kernel *kernel;
    std::array<unsigned, 3> grid, block;
    size_t dynamic_shared;
    std::vector<char> parameters;
    uint64_t grid_workspace; // of cooperative groups; 0 in an ordinary launch
    int threads() const { return int(block[0] * block[1] * block[2]); }
    uint64_t blocks() const { return (uint64_t)grid[0] * grid[1] * grid[2]; }
};

// A multiprocessor's L1, which only decides the reads that go on to L2.
class Cache {
  public:
    explicit Cache(size_t bytes) : sets(bytes / 128 / 4) {}
    bool holds(uint64_t sector); // and from now on it does
    void clear() { epoch++; }

  private:
    struct Line {
        uint64_t tag;
        uint32_t sectors, epoch;
    };
    std::vector<std::array<Line, 4>> sets;
    uint32_t epoch = 1;
};

// Lanes of a warp that are at one instruction.
struct Split {
    enum State { Ready, Polling, AtBarrier, AtCollective };
    int pc;
    Mask mask;
    State state = Ready;
};

struct Block;
struct Warp {
    Block *block;
    int index;
    const Lanes *constants;
    std::vector<Lanes> registers;
    std::vector<char> local;
    std::vector<Split> splits;
    Mask alive, polling;
    unsigned polls; // in a row, by the lanes in `polling`
    double issued;  // since the block's last barrier

    const uint64_t *in(Slot slot) const { return slot < 0 ? constants[~slot].of : registers[slot].of; }
    void write(Slot slot, const Lanes &value, Mask mask) {
        uint64_t *__restrict to = registers[slot].of;
#pragma GCC unroll 1
        for (uint64_t lane = 0; lane < WARP; lane++)
            to[lane] = (uint64_t)mask >> lane & 1 ? value.of[lane] : to[lane];
    }
    Mask ballot(Slot slot) const {
        const uint64_t *truth = in(slot);
        uint64_t mask = 0;
#pragma GCC unroll 1
        for (uint64_t lane = 0; lane < WARP; lane++) mask |= (truth[lane] & 1) << lane;
        return (Mask)mask;
    }
};

struct Block {
    const Launch *launch;
    uint64_t index;
    int sm, alive;
    Cache *cache;
    std::vector<char> shared;
    std::vector<Warp> warps;
    struct {
        int arrived, expected, ones;
    } barriers[BARRIERS];
};

// An address is the number of a region and a place in it. The host's own addresses come before all regions.
enum : uint64_t { PLACE_BITS = 37, SHARED_REGION = 1024, LOCAL_REGION, PARAMETER_REGION, FIRST_ALLOCATION };
constexpr uint64_t start_of(uint64_t region) {
    return region << PLACE_BITS;
}

// An address as the program holds it. Only one of the host's may be followed.
inline char *pointer_to(uint64_t address) {
    return __builtin_bit_cast(char *, address);
}

// memory.cpp
uint64_t allocate(size_t bytes, bool on_host);
bool release(uint64_t address);
char *host_view(uint64_t address, size_t bytes); // of a device's address or the host's; null if out of bounds
void place_variables(Module &module);

// The opcode of a statement, in its parts.
struct Opcode {
    explicit Opcode(const std::string &text);
    bool has(const char *modifier) const;
    int which(std::initializer_list<const char *> modifiers) const; // the first that it has, or -1
    bool only(const char *modifiers) const;                         // are all of its own among these words?
    std::string name, type, last_type;
    std::vector<std::string> modifiers;
};

// Each sets the handler, or returns false if the opcode is not one that it knows.
bool decode_arithmetic(const Opcode &op, Instruction &made, std::vector<uint64_t> &more_inputs);
bool decode_memory(const Opcode &op, Instruction &made);
bool decode_collective(const Opcode &op, Instruction &made);
bool decode_special_register(const std::string &name, Instruction &made);

void decode(const Module &module, Kernel &kernel); // decoder.cpp
void arrange(Kernel &kernel);                      // flow.cpp
void weigh(const Opcode &op, Instruction &made);   // counters.cpp
void write_counters(const char *path, const std::vector<const Kernel *> &kernels);

// scheduler.cpp
int64_t setting(const char *name, int64_t otherwise);
extern std::minstd_rand chance; // orders whatever a card does in no fixed order
int multiprocessors();
int blocks_per_multiprocessor(const Kernel &kernel, int threads, size_t dynamic_shared);
uint64_t cycles();
void run(const Launch &launch);
[[noreturn]] void fault(const Warp &warp, const Instruction &at, int lane, const std::string &what);

} // namespace warpsim
