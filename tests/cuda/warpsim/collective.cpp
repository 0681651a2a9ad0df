// Instructions in which lanes see each other, and the special registers.
#include "machine.h"

#include <algorithm>

namespace warpsim {
namespace {

// The decoder moves the mask of members to the last input.
Mask members(const Warp &warp, const Instruction &at, Mask mask, unsigned lane) {
    return (Mask)warp.in(at.in.back())[lane] & mask;
}

void finish(Warp &warp, const Instruction &at, Mask mask, const Lanes &value, const Lanes &truth) {
    warp.write(at.out[0], value, mask);
    if (at.out[1] != NONE) warp.write(at.out[1], truth, mask);
}

void shuffle(Warp &warp, Instruction &at, Mask mask) {
    enum { UP, DOWN, BUTTERFLY, INDEX };
    Lanes value = {}, within = {};
    EACH_ACTIVE (lane, mask) {
        const int own = (int)lane, b = (int)warp.in(at.in[1])[lane] & 31, c = (int)warp.in(at.in[2])[lane];
        const int segment = c >> 8 & 31, last = (own & segment) | (c & 31 & ~segment);
        const int wanted = std::array{own - b, own + b, own ^ b, (own & segment) | (b & ~segment)}[at.mode];
        within.of[lane] = at.mode == UP ? wanted >= last : wanted <= last;
        const int from = within.of[lane] ? wanted : own;
        value.of[lane] =
            members(warp, at, mask, lane) >> from & 1 ? warp.in(at.in[0])[from] : POISON * 0x01010101u;
    }
    finish(warp, at, mask, value, within);
}

void vote(Warp &warp, Instruction &at, Mask mask) {
    const Mask ballot = warp.ballot(at.in[0]);
    Lanes value = {};
    EACH_ACTIVE (lane, mask) {
        const Mask all = members(warp, at, mask, lane), yes = ballot & all;
        value.of[lane] = std::array<Mask, 4>{yes == all, yes != 0, yes == all || !yes, yes}[at.mode];
    }
    warp.write(at.out[0], value, mask);
}

template <class T> void match(Warp &warp, Instruction &at, Mask mask) {
    const uint64_t *key = warp.in(at.in[0]);
    Lanes value = {}, agreed = {};
    EACH_ACTIVE (lane, mask) {
        const Mask all = members(warp, at, mask, lane);
        EACH_ACTIVE (other, all) value.of[lane] |= Mask((T)key[other] == (T)key[lane]) << other;
        agreed.of[lane] = value.of[lane] == all;
        if (at.mode && !agreed.of[lane]) value.of[lane] = 0;
    }
    finish(warp, at, mask, value, agreed);
}

template <class T> void reduce(Warp &warp, Instruction &at, Mask mask) {
    Lanes value = {};
    EACH_ACTIVE (lane, mask) {
        T a = (T)warp.in(at.in[0])[lane];
        EACH_ACTIVE (other, members(warp, at, mask, lane) & ~(1u << lane)) {
            const T b = (T)warp.in(at.in[0])[other];
            a = std::array<T, 6>{
                T((int64_t)a + b), std::min(a, b), std::max(a, b), a & b, a | b, a ^ b}[at.mode];
        }
        value.of[lane] = to_bits(a);
    }
    warp.write(at.out[0], value, mask);
}

uint64_t along(uint64_t index, const std::array<unsigned, 3> &size, int axis) {
    for (int i = 0; i < axis; i++) index /= size[i];
    return index % size[axis];
}

#define READS(value)                                                                                       \
    []([[maybe_unused]] const Warp &w, [[maybe_unused]] int lane, [[maybe_unused]] int axis) -> uint64_t { \
        return value;                                                                                      \
    }
const struct {
    const char *name;
    uint64_t (*read)(const Warp &, int lane, int axis);
} special_registers[] = {{"%tid", READS(along(w.index *WARP + lane, w.block->launch->block, axis))},
                         {"%ntid", READS(w.block->launch->block[axis])},
                         {"%ctaid", READS(along(w.block->index, w.block->launch->grid, axis))},
                         {"%nctaid", READS(w.block->launch->grid[axis])},
                         {"%laneid", READS(lane)},
                         {"%warpid", READS(w.index)},
                         {"%smid", READS(w.block->sm)},
                         {"%nsmid", READS(multiprocessors())},
                         {"WARP_SZ", READS(WARP)},
                         {"%lanemask_eq", READS(1u << lane)},
                         {"%lanemask_lt", READS((1u << lane) - 1)},
                         {"%lanemask_le", READS((2u << lane) - 1)},
                         {"%lanemask_gt", READS(-(2u << lane))},
                         {"%lanemask_ge", READS(-(1u << lane))},
                         {"%clock", READS(cycles())},
                         {"%clock64", READS(cycles())},
                         {"%globaltimer", READS(uint64_t((double)cycles() * 1e6 / CLOCK_KHZ))},
                         {"%dynamic_smem_size", READS(w.block->launch->dynamic_shared)},
                         {"%envreg1", READS(w.block->launch->grid_workspace >> 32)},
                         {"%envreg2", READS(w.block->launch->grid_workspace)}};

} // namespace

bool decode_special_register(const std::string &name, Instruction &made) {
    const size_t dot = name.find('.');
    for (const auto &special : special_registers) {
        if (name.compare(0, dot, special.name)) continue;
        made.mode = int(&special - special_registers);
        made.offset = dot == name.npos ? 0 : name[dot + 1] - 'x';
        made.run = [](Warp &warp, Instruction &at, Mask mask) {
            uint64_t *to = warp.registers[at.out[0]].of;
            EACH_ACTIVE (lane, mask)
                to[lane] = special_registers[at.mode].read(warp, (int)lane, (int)at.offset);
        };
        return true;
    }
    return false;
}

bool decode_collective(const Opcode &op, Instruction &made) {
    if (op.name == "activemask") {
        made.run = [](Warp &warp, Instruction &at, Mask mask) {
            EACH_ACTIVE (lane, mask) warp.registers[at.out[0]].of[lane] = mask;
        };
        return true;
    }
    if (!op.has("sync")) return false;
    if (op.name == "shfl")
        made.run = shuffle, made.mode = op.which({"up", "down", "bfly", "idx"});
    else if (op.name == "vote")
        made.run = vote, made.mode = op.which({"all", "any", "uni", "ballot"});
    else if (op.name == "match")
        made.run = op.type == "b64" ? match<uint64_t> : match<uint32_t>, made.mode = op.has("all");
    else if (op.name == "redux" && op.type != "f32") {
        made.run = op.type == "s32" ? reduce<int32_t> : reduce<uint32_t>;
        made.mode = op.which({"add", "min", "max", "and", "or", "xor"});
    } else if (op.name != "bar" || !op.has("warp"))
        return false;
    made.flow = Flow::Collective;
    return true;
}

} // namespace warpsim
