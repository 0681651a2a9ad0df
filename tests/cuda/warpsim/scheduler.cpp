// Runs a launch. All resident blocks and their warps take turns in random order, in which each warp runs
// until it waits or polls.
#include "machine.h"

#include <algorithm>
#include <cstdarg>
#include <numeric>

namespace warpsim {
namespace {

enum { JUMPS_PER_TURN = 1 << 16, POLLS_BEFORE_OTHERS = 256 };
enum { FEW_SMS = 2 }; // of an H100's 132, so that few worlds fill the card
double all_issued;

int round_up(size_t value, int unit) {
    return int((value + unit - 1) / unit) * unit;
}
int shared_taken(const Kernel &kernel, size_t dynamic) {
    return round_up(kernel.shared_bytes + dynamic + RESERVED_SHARED, 128);
}

// Sorts the splits by pc, and joins those that have met.
void regroup(Warp &warp) {
    auto &splits = warp.splits;
    for (size_t i = 1; i < splits.size(); i++)
        for (size_t j = i; j && splits[j].pc <= splits[j - 1].pc; j--)
            if (splits[j].pc < splits[j - 1].pc)
                std::swap(splits[j], splits[j - 1]);
            else if (splits[j].state == splits[j - 1].state)
                splits[j - 1].mask |= std::exchange(splits[j].mask, 0);
    splits.erase(std::remove_if(splits.begin(), splits.end(), [](const Split &s) { return !s.mask; }),
                 splits.end());
}

void wake(Warp &warp, Split::State state) {
    for (Split &split : warp.splits)
        if (split.state == state) split.state = Split::Ready;
    regroup(warp);
}

void close_phase(Block &block) {
    auto &counts = block.launch->kernel->counts;
    double slowest = 0;
    for (Warp &warp : block.warps) {
        slowest = std::max(slowest, warp.issued);
        counts.all_warps += std::exchange(warp.issued, 0);
    }
    counts.slowest_warps += slowest * (double)block.warps.size();
}

void arrive(Warp &warp, Instruction &at, Mask mask) {
    const int lane = __builtin_ctz(mask);
    const uint32_t number = (uint32_t)warp.in(at.in[0])[lane];
    if (number >= BARRIERS) fault(warp, at, lane, "no such barrier");
    auto &barrier = warp.block->barriers[number];
    barrier.arrived += __builtin_popcount(mask);
    barrier.ones += __builtin_popcount(warp.ballot(at.in.back()) & mask);
    barrier.expected = (int)warp.in(at.in[1])[lane];
    warp.polls = 0;
}

void open_barriers(Block &block) {
    Kernel &kernel = *block.launch->kernel;
    for (uint32_t number = 0; number < BARRIERS; number++) {
        auto &barrier = block.barriers[number];
        if (!barrier.arrived || barrier.arrived < (barrier.expected ? barrier.expected : block.alive))
            continue;
        if (barrier.arrived >= block.alive) close_phase(block);
        kernel.counts.barriers++;
        for (Warp &warp : block.warps) {
            for (Split &split : warp.splits) {
                const Instruction &at = kernel.code[split.pc];
                if (split.state != Split::AtBarrier ||
                    (uint32_t)warp.in(at.in[0])[__builtin_ctz(split.mask)] != number)
                    continue;
                const int result = at.mode == COUNT ? barrier.ones
                                   : at.mode == ALL ? barrier.ones == barrier.arrived
                                                    : barrier.ones > 0;
                if (at.out[0] != NONE)
                    EACH_ACTIVE (lane, split.mask) warp.registers[at.out[0]].of[lane] = (uint64_t)result;
                split.pc++, split.state = Split::Ready;
            }
            regroup(warp);
        }
        barrier = {};
    }
}

// Whether the members of a collective are all here. Those of a bar.warp.sync may wait at another, and then go
// on.
bool gather(Warp &warp, const Instruction &at, Mask here, Mask active) {
    const std::vector<Instruction> &code = warp.block->launch->kernel->code;
    Mask needed = 0, elsewhere = 0;
    EACH_ACTIVE (lane, active) {
        const Mask members = (Mask)warp.in(at.in.back())[lane];
        if (!(members >> lane & 1)) fault(warp, at, (int)lane, "a lane is not in its own mask");
        needed |= members & warp.alive & ~here;
    }
    const auto waits = [&](const Split &s) {
        return !at.run && s.state == Split::AtCollective && !code[s.pc].run && s.mask & needed;
    };
    for (const Split &split : warp.splits) elsewhere |= waits(split) ? split.mask : 0;
    if (needed & ~elsewhere) return false;
    for (Split &split : warp.splits)
        if (waits(split)) split.pc++, split.state = Split::Ready;
    return true;
}

// Runs a split until it divides, waits, or reaches `limit`, where others are. False if the warp's turn is
// over.
bool run_split(Warp &warp, Split &split, int limit, int &jumps) {
    Instruction *const code = warp.block->launch->kernel->code.data();
    const Mask here = split.mask;
    const int lanes = __builtin_popcount(here);
    double issued = 0;
    int pc = split.pc;
    bool goes_on = true;
    Split other = {0, 0};
    do {
        Instruction &at = code[pc++];
        const Mask active =
            at.guard == NONE ? here : here & (warp.ballot(at.guard) ^ -Mask(at.guard_negated));
        if (at.flow == Flow::Collective && !gather(warp, at, here, active)) {
            pc--, split.state = Split::AtCollective;
            break;
        }
        issued += at.weight;
        at.runs++;
        at.lanes += active == here || at.flow == Flow::Jump ? lanes : __builtin_popcount(active);
        if (!active) continue;
        if (at.run) at.run(warp, at, active);
        if (at.flow == Flow::Next) continue;
        if (at.flow == Flow::Jump && active == here) {
            pc = at.mode;
            if ((goes_on = --jumps > 0)) continue;
        } else if (at.flow == Flow::Jump)
            other = {at.mode, active};
        else if (at.flow == Flow::Poll)
            goes_on = false;
        else if (at.flow == Flow::Barrier) {
            arrive(warp, at, active);
            if (at.mode != ARRIVE) other = {pc - 1, active, Split::AtBarrier};
        } else if (at.flow == Flow::Exit) {
            warp.alive &= ~active, split.mask &= ~active;
            warp.block->alive -= __builtin_popcount(active);
        }
        break;
    } while (pc < limit);
    split.pc = pc, split.mask &= ~other.mask;
    if (!goes_on) { // a split that spins must let the others run, since one may hold what it waits for
        if (std::exchange(warp.polling, here) != here) warp.polls = 0;
        if (++warp.polls % POLLS_BEFORE_OTHERS == 0) split.state = Split::Polling;
    }
    if (other.mask) warp.splits.push_back(other);
    warp.issued += issued, all_issued += issued;
    return goes_on;
}

// False if the warp can do nothing.
bool take_turn(Warp &warp) {
    const auto is_ready = [](const Split &split) { return split.state == Split::Ready; };
    bool moved = false;
    for (int jumps = JUMPS_PER_TURN;; moved = true) {
        const auto first = std::find_if(warp.splits.begin(), warp.splits.end(), is_ready);
        if (first == warp.splits.end()) break;
        for (Split &split : warp.splits) // they join whoever comes to their instruction
            if (split.pc == first->pc && split.state == Split::AtCollective)
                first->mask |= std::exchange(split.mask, 0);
        const auto next =
            std::find_if(first, warp.splits.end(), [&](const Split &s) { return s.pc > first->pc; });
        const bool is_behind = first->pc > warp.splits[0].pc; // then a jump back may lead to others
        const Mask alive = warp.alive;
        const bool goes_on = run_split(warp, *first,
                                       is_behind                   ? 0
                                       : next == warp.splits.end() ? INT32_MAX
                                                                   : next->pc,
                                       jumps);
        if (warp.alive != alive) wake(warp, Split::AtCollective);
        regroup(warp);
        if (!goes_on) return true;
    }
    wake(warp, Split::Polling);
    return moved || std::any_of(warp.splits.begin(), warp.splits.end(), is_ready);
}

void start(Block &block, uint64_t index) {
    const Launch &launch = *block.launch;
    const Kernel &kernel = *launch.kernel;
    Lanes poison;
    memset(&poison, POISON, sizeof poison);
    block.index = index;
    block.alive = launch.threads();
    block.shared.assign(kernel.shared_bytes + launch.dynamic_shared, (char)POISON);
    block.warps.resize((size_t)round_up(block.alive, WARP) / WARP);
    memset(block.barriers, 0, sizeof block.barriers);
    for (Warp &warp : block.warps) {
        warp.block = &block;
        warp.index = int(&warp - block.warps.data());
        warp.constants = kernel.constants.data();
        warp.registers.assign(kernel.slots, poison);
        warp.local.assign(WARP * kernel.local_bytes, (char)POISON);
        warp.alive = Mask((1ull << std::min<int>(WARP, block.alive - warp.index * WARP)) - 1);
        warp.splits = {{0, warp.alive}};
    }
}

} // namespace

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fputs("warpsim: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    _Exit(2);
}

void fault(const Warp &warp, const Instruction &at, int lane, const std::string &what) {
    std::string places;
    for (const Place *place = at.statement->place; place; place = place->caller)
        places += "\n  in " + place->function + " at " + place->file + ":" + std::to_string(place->line);
    fail("%s by %s, in thread %d of block %lu of %s%s", what.c_str(), at.statement->opcode.c_str(),
         warp.index * WARP + lane, warp.block->index, warp.block->launch->kernel->name.c_str(),
         places.c_str());
}

int64_t setting(const char *name, int64_t otherwise) {
    const char *text = getenv(name);
    const int64_t value = text ? strtoll(text, nullptr, 10) : otherwise;
    if (value < 1) fail("%s is '%s', but must be a positive number", name, text);
    return value;
}

std::minstd_rand chance(setting("WARPSIM_SEED", 1));

int multiprocessors() {
    static const int count = (int)setting("WARPSIM_SMS", FEW_SMS);
    return count;
}

// As if every issue slot were used.
uint64_t cycles() {
    return uint64_t(all_issued * (double)setting("WARPSIM_CLOCK_SCALE", 1) /
                    (ISSUES_PER_CYCLE * multiprocessors()));
}

// Each quarter of a multiprocessor has its own registers, and gives them out in eights.
int blocks_per_multiprocessor(const Kernel &kernel, int threads, size_t dynamic_shared) {
    if (threads < 1 || threads > kernel.function->most_threads || dynamic_shared > kernel.most_dynamic_shared)
        return 0;
    const int warps = round_up(threads, WARP) / WARP,
              each = WARP * round_up(std::max(kernel.function->registers, 1), 8);
    return std::min({(int)SM_BLOCKS, SM_THREADS / WARP / warps, SM_REGISTERS / 4 / each * 4 / warps,
                     SM_SHARED / shared_taken(kernel, dynamic_shared)});
}

void run(const Launch &launch) {
    Kernel &kernel = *launch.kernel;
    const int sms = multiprocessors(),
              each = blocks_per_multiprocessor(kernel, launch.threads(), launch.dynamic_shared);
    int carved = 0;
    for (int kilobytes : {228, 196, 164, 132, 100, 64, 32, 16, 8})
        if (kilobytes << 10 >= each * shared_taken(kernel, launch.dynamic_shared)) carved = kilobytes << 10;
    std::vector<Block> blocks(std::min(launch.blocks(), (uint64_t)each * sms));
    std::vector<Cache> caches(sms, Cache(SM_CACHE - carved));
    uint64_t started = 0;
    for (Block &block : blocks) {
        block.launch = &launch;
        block.sm = int(started % sms);
        block.cache = &caches[block.sm];
        start(block, started++);
    }
    auto &counts = kernel.counts;
    counts.launches++;
    counts.blocks = launch.blocks(), counts.threads = launch.threads();
    counts.shared_bytes = kernel.shared_bytes + launch.dynamic_shared;
    counts.resident_warps = blocks.size() * blocks[0].warps.size();
    std::vector<size_t> block_order(blocks.size()), warp_order(blocks[0].warps.size());
    std::iota(block_order.begin(), block_order.end(), 0);
    std::iota(warp_order.begin(), warp_order.end(), 0);
    for (uint64_t finished = 0; finished < launch.blocks();) {
        bool moved = false;
        std::shuffle(block_order.begin(), block_order.end(), chance);
        for (size_t b : block_order) {
            Block &block = blocks[b];
            if (!block.alive) continue;
            std::shuffle(warp_order.begin(), warp_order.end(), chance);
            for (size_t w : warp_order) {
                moved |= take_turn(block.warps[w]);
                open_barriers(block);
            }
            if (block.alive) continue;
            close_phase(block);
            finished++;
            if (started < launch.blocks()) start(block, started++);
        }
        for (const Block &block : blocks)
            for (const Warp &warp : block.warps)
                if (!moved && warp.alive)
                    fault(warp, kernel.code[warp.splits[0].pc], __builtin_ctz(warp.splits[0].mask),
                          "endless wait");
    }
}

} // namespace warpsim
