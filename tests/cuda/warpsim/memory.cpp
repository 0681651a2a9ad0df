// Allocations, and the instructions that reach memory. Each access is checked, and its traffic counted.
#include "machine.h"

#include <algorithm>
#include <cmath>

namespace warpsim {
namespace {

struct Region {
    char *data = nullptr;
    size_t bytes = 0;
};
std::vector<Region> &regions = *new std::vector<Region>(FIRST_ALLOCATION); // they outlive exit handlers
std::map<uint64_t, size_t> &pinned = *new std::map<uint64_t, size_t>;

enum Use { READ, WRITE, ATOMIC };
enum { BANKS = 32, SECTOR = 32 };

// Where the active lanes' addresses lead.
struct Access {
    char *at[WARP];
    Lanes address;
    Mask shared = 0, global = 0, local = 0;
    bool uniform; // then only the first active lane is filled in
};

[[noreturn]] void bad_access(const Warp &warp, const Instruction &at, int lane, const char *what,
                             uint64_t address, size_t bytes, size_t room) {
    const uint64_t region = address >> PLACE_BITS;
    const char *const names[] = {"shared memory", "local memory", "parameters"};
    char text[200];
    if (region < SHARED_REGION || region >= regions.size())
        snprintf(text, sizeof text, "%s access of %zu bytes at address %#lx", what, bytes, address);
    else
        snprintf(text, sizeof text, "%s access of %zu bytes at byte %ld of %s of %zu bytes", what, bytes,
                 long(address - start_of(region) - (region == SHARED_REGION ? RESERVED_SHARED : 0)),
                 region < FIRST_ALLOCATION ? names[region - SHARED_REGION] : "an allocation", room);
    fault(warp, at, lane, text);
}

inline void resolve(Access &access, Warp &warp, const Instruction &at, Space space, int lane, size_t bytes,
                    Use use) {
    const uint64_t address = access.address.of[lane], number = address >> PLACE_BITS;
    uint64_t place = address - start_of(number);
    Block &block = *warp.block;
    Region region;
    Space found = Space::Global;
    if (number == SHARED_REGION) {
        region = {block.shared.data(), block.shared.size()};
        place -= RESERVED_SHARED, found = Space::Shared, access.shared |= 1u << lane;
    } else if (number == LOCAL_REGION) {
        region = {warp.local.data() + warp.local.size() / WARP * lane, warp.local.size() / WARP};
        found = Space::Local, access.local |= 1u << lane;
    } else if (number == PARAMETER_REGION && use == READ) {
        region = {const_cast<char *>(block.launch->parameters.data()), block.launch->parameters.size()};
    } else {
        if (number >= SHARED_REGION)
            region = number < regions.size() ? regions[number] : Region{};
        else if (auto after = pinned.upper_bound(address); after != pinned.begin())
            --after, region = {pointer_to(after->first), after->second}, place = address - after->first;
        access.global |= Mask(space != Space::Constant) << lane;
    }
    const char *wrong = place >= region.bytes || bytes > region.bytes - place ? "out-of-bounds"
                        : address & (bytes - 1)                               ? "misaligned"
                        : space != found && space != Space::Generic && space != Space::Constant
                            ? "wrong-space"
                            : nullptr;
    if (wrong) bad_access(warp, at, lane, wrong, address, bytes, region.bytes);
    access.at[lane] = region.data + place;
}

// A wavefront serves one word from each bank. Wider accesses go by half or quarter warps, or by twice as many
// lanes if neighbours share their addresses. Atomics on one word go one by one.
int wavefronts(const Lanes &address, Mask mask, size_t bytes, Use use) {
    const int words = std::max(1, (int)bytes / 4);
    int group = WARP / words, sum = 0;
    for (int step = 1; step <= 2 && words > 1 && use == READ && group == WARP / words; step++) {
        bool paired = true;
        EACH_ACTIVE (lane, mask)
            paired &= !(mask >> (lane ^ step) & 1) || address.of[lane] == address.of[lane ^ step];
        if (paired) group *= 2;
    }
    for (int first = 0; first < WARP; first += group) {
        uint32_t seen[BANKS][WARP];
        uint8_t depth[BANKS] = {}, deepest = 0;
        EACH_ACTIVE (lane, mask & Mask(((1ull << group) - 1) << first)) {
            const uint32_t word = (uint32_t)address.of[lane] / 4, bank = word % BANKS,
                           *end = seen[bank] + depth[bank];
            if (use != ATOMIC && std::find<const uint32_t *>(seen[bank], end, word) != end) continue;
            seen[bank][depth[bank]++] = word;
            deepest = std::max(deepest, depth[bank]);
        }
        sum += deepest;
    }
    return sum;
}

void count_sectors(const Lanes &address, Mask mask, Cache *cache, Instruction &at) {
    uint64_t seen[WARP];
    int count = 0;
    EACH_ACTIVE (lane, mask) {
        const uint64_t sector = address.of[lane] / SECTOR;
        if (count && (seen[count - 1] == sector || std::find(seen, seen + count, sector) != seen + count))
            continue;
        seen[count++] = sector;
        at.l2_sectors += !cache || !cache->holds(sector);
    }
    at.sectors += (uint64_t)count;
}

inline void reach(Access &access, Warp &warp, Instruction &at, Mask mask, Slot base, int64_t offset,
                  Space space, size_t bytes, Use use) {
    const uint64_t *from = warp.in(base), keep = space == Space::Shared ? UINT32_MAX : UINT64_MAX,
                   start = space == Space::Shared ? start_of(SHARED_REGION) : 0;
    const int first = __builtin_ctz(mask);
    uint64_t others = 0, address = ((from[first] + offset) & keep) + start;
#pragma GCC unroll 1
    for (uint64_t lane = 0; lane < WARP; lane++) {
        access.address.of[lane] = ((from[lane] + offset) & keep) + start;
        others |= uint64_t(access.address.of[lane] != address) << lane;
    }
    access.uniform = use == READ && !(others & mask) && address >> PLACE_BITS != LOCAL_REGION;
    EACH_ACTIVE (lane, access.uniform ? 1u << first : mask)
        resolve(access, warp, at, space, (int)lane, bytes, use);
    if (access.shared)
        at.wavefronts += access.uniform ? 1 : wavefronts(access.address, access.shared, bytes, use);
    const bool cached = use == READ && at.flow != Flow::Poll;
    if (access.global) count_sectors(access.address, access.global, cached ? warp.block->cache : nullptr, at);
    at.runs_in[(access.global   ? GLOBAL
                : access.shared ? SHARED
                : access.local  ? LOCAL
                                : CONSTANT) -
               SHARED]++;
}

template <class T> T read(const char *at, int item = 0) {
    T value;
    memcpy(&value, at + item * sizeof value, sizeof value);
    return value;
}

template <class T> void load(Warp &warp, Instruction &at, Mask mask) {
    Access access;
    reach(access, warp, at, mask, at.in[0], at.offset, at.space, at.mode * sizeof(T), READ);
    for (int i = 0; i < at.mode; i++)
        if (access.uniform) {
            Lanes same;
            std::fill_n(same.of, WARP, to_bits(read<T>(access.at[__builtin_ctz(mask)], i)));
            warp.write(at.out[i], same, mask);
        } else {
            uint64_t *to = warp.registers[at.out[i]].of;
            EACH_ACTIVE (lane, mask) to[lane] = to_bits(read<T>(access.at[lane], i));
        }
}

template <class T> void store(Warp &warp, Instruction &at, Mask mask) {
    Access access;
    reach(access, warp, at, mask, at.in[0], at.offset, at.space, at.mode * sizeof(T), WRITE);
    for (int i = 0; i < at.mode; i++) {
        const uint64_t *from = warp.in(at.in[1 + i]);
        EACH_ACTIVE (lane, mask) memcpy(access.at[lane] + i * sizeof(T), &from[lane], sizeof(T));
    }
}

template <class T> T combine(int operation, T old, T b, T c, bool global) {
    if constexpr (std::is_floating_point_v<T>) { // single precision is flushed to zero in global memory
        const auto flushed = [=](T x) {
            return global && sizeof x == 4 && std::fabs(x) < 0x1p-126 ? x * 0 : x;
        };
        return flushed(flushed(old) + flushed(b));
    } else
        return std::array<T, 10>{T((uint64_t)old + (uint64_t)b),
                                 std::min(old, b),
                                 std::max(old, b),
                                 T(old & b),
                                 T(old | b),
                                 T(old ^ b),
                                 b,
                                 old == b ? c : old,
                                 T(old >= b ? 0 : old + 1ull),
                                 T(!old || old > b ? b : old - 1ull)}[operation];
}

template <class T> void atomic(Warp &warp, Instruction &at, Mask mask) {
    Access access;
    reach(access, warp, at, mask, at.in[0], at.offset, at.space, sizeof(T), ATOMIC);
    at.atomics += (uint64_t)__builtin_popcount(mask);
    const unsigned turn = chance() % WARP; // a card takes the lanes in no fixed order
    EACH_ACTIVE (turned, Mask((uint64_t{mask} << WARP | mask) >> turn)) {
        const unsigned lane = (turned + turn) % WARP;
        const T old = read<T>(access.at[lane]);
        const T next = combine(at.mode, old, from_bits<T>(warp.in(at.in[1])[lane]),
                               from_bits<T>(warp.in(at.in[2])[lane]), access.global);
        memcpy(access.at[lane], &next, sizeof next);
        if (at.out[0] != NONE) warp.registers[at.out[0]].of[lane] = to_bits(old);
    }
}

// cp.async, done at once. Bytes beyond the source's size are zero.
void copy(Warp &warp, Instruction &at, Mask mask) {
    const size_t bytes = warp.in(at.in[2])[0];
    const auto given = [&](unsigned lane) { return at.mode ? (uint32_t)warp.in(at.in[3])[lane] : bytes; };
    Mask reading = 0;
    EACH_ACTIVE (lane, mask) reading |= Mask(given(lane) > 0) << lane;
    Access to, from;
    reach(to, warp, at, mask, at.in[0], at.offset, Space::Shared, bytes, WRITE);
    const int64_t offset = (int64_t)at.statement->operands[1].value;
    if (reading)
        reach(from, warp, at, reading, at.in[1], offset, Space::Global, bytes, READ), at.runs_in[0]--;
    EACH_ACTIVE (lane, mask) memset(to.at[lane], 0, bytes);
    EACH_ACTIVE (lane, reading)
        memcpy(to.at[lane], from.at[from.uniform ? __builtin_ctz(reading) : lane],
               std::min(bytes, given(lane)));
}

template <class T> Handler handler(const std::string &name) {
    return name == "ld" || name == "ldu" ? load<T> : name == "st" ? store<T> : atomic<T>;
}

} // namespace

bool Cache::holds(uint64_t sector) {
    const uint64_t tag = sector / 4;
    auto &set = sets[(tag * 0x9e3779b97f4a7c15 >> 32) * sets.size() >> 32];
    size_t way = 0;
    while (way < set.size() - 1 && set[way].tag != tag) way++;
    Line line = set[way].tag == tag && set[way].epoch == epoch ? set[way] : Line{tag, 0, epoch};
    const bool held = line.sectors >> sector % 4 & 1;
    line.sectors |= 1u << sector % 4;
    for (; way; way--) set[way] = set[way - 1];
    set[0] = line;
    return held;
}

// No region is used twice, so that a use after release is out of bounds.
uint64_t allocate(size_t bytes, bool on_host) {
    char *data = bytes >> PLACE_BITS ? nullptr : (char *)aligned_alloc(256, bytes / 256 * 256 + 256);
    if (!data) fail("the host has no room for %zu bytes", bytes);
    memset(data, POISON, bytes);
    if (on_host) return pinned.emplace((uint64_t)data, bytes).first->first;
    regions.push_back({data, bytes});
    return start_of(regions.size() - 1);
}

bool release(uint64_t address) {
    const uint64_t number = address >> PLACE_BITS;
    if (pinned.erase(address)) return free(pointer_to(address)), true;
    if (number >= regions.size() || address != start_of(number) || !regions[number].data) return false;
    free(regions[number].data);
    regions[number] = {};
    return true;
}

char *host_view(uint64_t address, size_t bytes) {
    const uint64_t number = address >> PLACE_BITS, place = address - start_of(number);
    if (number < SHARED_REGION) return pointer_to(address);
    return number < regions.size() && place + bytes <= regions[number].bytes ? regions[number].data + place
                                                                             : nullptr;
}

void place_variables(Module &module) {
    for (const Variable &variable : module.variables)
        if (variable.space != "shared") module.addresses[variable.name] = allocate(variable.bytes, false);
    for (const Variable &variable : module.variables) {
        if (variable.space == "shared") continue;
        char *to =
            (char *)memset(host_view(module.addresses[variable.name], variable.bytes), 0, variable.bytes);
        for (const Operand &item : variable.initial) {
            const auto other = module.addresses.find(item.name);
            const uint64_t value = item.value + (other == module.addresses.end() ? 0 : other->second);
            to = (char *)mempcpy(to, &value, variable.item_bytes);
        }
    }
}

bool decode_memory(const Opcode &op, Instruction &made) {
    const std::string &name = op.name, &type = op.type;
    if (name == "membar" || name == "fence") {
        if (!op.has("cta")) made.run = [](Warp &warp, Instruction &, Mask) { warp.block->cache->clear(); };
        return true;
    }
    if (name == "prefetch") return true;
    if (name == "cp") {
        made.mode = made.statement->operands.size() > 3;
        if (op.has("global")) made.run = copy;
        return op.only("async ca cg shared global commit_group wait_group wait_all L2");
    }
    const bool is_atomic = name == "atom" || name == "red";
    const int vector = op.which({"", "", "v2", "", "v4"});
    if ((!is_atomic && name != "ld" && name != "ldu" && name != "st") || (is_atomic && vector > 0) ||
        op.has("v8") || op.has("async"))
        return false;
    made.space = Space(std::max(0, op.which({"", "global", "shared", "local", "const"})));
    made.mode = is_atomic ? op.which({"add", "min", "max", "and", "or", "xor", "exch", "cas", "inc", "dec"})
                          : std::max(vector, 1);
    if (op.has("cas") || op.has("exch") ||
        (name == "ld" && op.which({"volatile", "acquire", "relaxed", "cv"}) >= 0))
        made.flow = Flow::Poll;
    made.run = type == "s8"                     ? handler<int8_t>(name)
               : type == "s16"                  ? handler<int16_t>(name)
               : type == "s32"                  ? handler<int32_t>(name)
               : type == "s64"                  ? handler<int64_t>(name)
               : type == "f32"                  ? handler<float>(name)
               : type == "f64"                  ? handler<double>(name)
               : type == "u8" || type == "b8"   ? handler<uint8_t>(name)
               : type == "u16" || type == "b16" ? handler<uint16_t>(name)
               : type == "u32" || type == "b32" ? handler<uint32_t>(name)
               : type == "u64" || type == "b64" ? handler<uint64_t>(name)
                                                : nullptr;
    return made.run;
}

} // namespace warpsim
