// Orders a kernel's code so that running the lanes with the lowest pc first makes them reconverge, and packs
// its registers.
//
// Blocks go in topological order, each loop in one piece and with one jump back, at its end. Lanes then meet
// at the first block that both reach: the immediate post-dominator, or earlier if some leave by break or
// return.
#include "machine.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <queue>

namespace warpsim {
namespace {

struct BasicBlock {
    int first, end;
    int taken = -1, next = -1;
};

// The graph is in `blocks`, and `block_at` is by instruction.
struct Graph {
    std::vector<BasicBlock> blocks;
    std::vector<int> block_at;

    explicit Graph(const std::vector<Instruction> &code) : block_at(code.size()) {
        std::vector<bool> leads(code.size() + 1);
        for (size_t pc = 0; pc < code.size(); pc++) {
            if (code[pc].flow == Flow::Jump) leads[code[pc].mode] = true;
            if (code[pc].flow == Flow::Jump || code[pc].flow == Flow::Exit) leads[pc + 1] = true;
        }
        for (int pc = 0; pc < (int)code.size(); pc++) {
            if (!pc || leads[pc]) blocks.push_back({pc, pc});
            blocks.back().end++;
            block_at[pc] = (int)blocks.size() - 1;
        }
        for (BasicBlock &block : blocks) {
            const Instruction &last = code[block.end - 1];
            if (last.flow == Flow::Jump) block.taken = block_at[last.mode];
            if (last.guard != NONE || (last.flow != Flow::Jump && last.flow != Flow::Exit))
                block.next = block_at[block.end];
        }
    }
};

// Tarjan's strongly connected components of the blocks in `within`, the last in topological order first. Each
// ends with the block at which it was entered.
std::vector<std::vector<int>> components(const std::vector<BasicBlock> &blocks,
                                         const std::vector<int> &within, int entry) {
    enum { OUTSIDE = INT32_MAX };
    std::vector<std::vector<int>> found;
    std::vector<int> number(blocks.size(), OUTSIDE), stack;
    for (int b : within) number[b] = 0;
    int count = 0;
    const std::function<int(int)> visit = [&](int b) {
        if (b < 0 || number[b]) return b < 0 ? OUTSIDE : number[b];
        const size_t depth = stack.size();
        stack.push_back(b);
        int low = number[b] = ++count;
        for (int to : {blocks[b].taken, blocks[b].next}) low = std::min(low, visit(to));
        if (low < number[b]) return low;
        found.emplace_back(stack.rbegin(), stack.rend() - (long)depth);
        stack.resize(depth);
        for (int member : found.back()) number[member] = OUTSIDE;
        return (int)OUTSIDE;
    };
    visit(entry);
    return found;
}

void order_blocks(std::vector<BasicBlock> &blocks, const std::vector<int> &within, int entry,
                  std::vector<int> &order) {
    const auto found = components(blocks, within, entry);
    for (auto loop = found.rbegin(); loop != found.rend(); ++loop) {
        const int head = loop->back(), latch = (int)blocks.size();
        if (loop->size() == 1 && blocks[head].taken != head && blocks[head].next != head) {
            order.push_back(head);
            continue;
        }
        for (int b : *loop)
            for (int *to : {&blocks[b].taken, &blocks[b].next})
                if (*to == head) *to = latch;
        blocks.push_back({blocks[head].first, blocks[head].first, -1, head});
        order_blocks(blocks, *loop, head, order);
        order.push_back(latch);
    }
}

// The jumps that this adds have no weight.
void reorder(std::vector<Instruction> &code) {
    std::vector<BasicBlock> blocks = Graph(code).blocks;
    std::vector<int> all(blocks.size()), order;
    std::iota(all.begin(), all.end(), 0);
    order_blocks(blocks, all, 0, order);
    std::vector<Instruction> moved;
    std::vector<int> start(blocks.size());
    for (size_t i = 0; i < order.size(); i++) {
        const BasicBlock &block = blocks[order[i]];
        start[order[i]] = (int)moved.size();
        moved.insert(moved.end(), code.begin() + block.first, code.begin() + block.end);
        if (block.taken >= 0) moved.back().mode = block.taken;
        if (block.next < 0 || (i + 1 < order.size() && order[i + 1] == block.next)) continue;
        Instruction &jump = moved.emplace_back();
        jump.flow = Flow::Jump, jump.mode = block.next, jump.statement = code[block.first].statement;
    }
    for (Instruction &jump : moved)
        if (jump.flow == Flow::Jump) jump.mode = start[jump.mode];
    code = std::move(moved);
}

// The first and last instruction at which each register may be live.
std::vector<std::pair<int, int>> live_ranges(const Kernel &kernel) {
    const Graph graph(kernel.code);
    std::vector<std::vector<int>> before(graph.blocks.size()), killed_in(kernel.slots),
        needed_by(kernel.slots);
    std::vector<std::pair<int, int>> ranges(kernel.slots, {INT32_MAX, -1});
    const auto cover = [&](Slot r, int pc) {
        ranges[r] = {std::min(ranges[r].first, pc), std::max(ranges[r].second, pc)};
    };
    for (int b = 0; b < (int)graph.blocks.size(); b++) {
        for (int to : {graph.blocks[b].taken, graph.blocks[b].next})
            if (to >= 0) before[to].push_back(b);
        for (int pc = graph.blocks[b].first; pc < graph.blocks[b].end; pc++) {
            const Instruction &at = kernel.code[pc];
            for (Slot r : {at.guard, at.in[0], at.in[1], at.in[2], at.in[3], at.in[4]}) {
                if (r >= 0) cover(r, pc);
                if (r >= 0 && (killed_in[r].empty() || killed_in[r].back() != b)) needed_by[r].push_back(b);
            }
            for (Slot r : at.out) {
                if (r >= 0) cover(r, pc);
                if (r >= 0 && at.guard == NONE) killed_in[r].push_back(b);
            }
        }
    }
    std::vector<Slot> visited(graph.blocks.size(), NONE);
    for (Slot r = 0; r < kernel.slots; r++)
        for (std::vector<int> &work = needed_by[r]; !work.empty();) {
            const int b = work.back();
            work.pop_back();
            if (std::exchange(visited[b], r) == r) continue;
            cover(r, graph.blocks[b].first);
            for (int from : before[b]) {
                cover(r, graph.blocks[from].end - 1);
                if (!std::binary_search(killed_in[r].begin(), killed_in[r].end(), from)) work.push_back(from);
            }
        }
    return ranges;
}

// PTX has thousands of registers, and a card's worth of warps could not hold them all.
void pack_registers(Kernel &kernel) {
    const auto ranges = live_ranges(kernel);
    std::vector<Slot> order(ranges.size()), packed(ranges.size()), spare;
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](Slot a, Slot b) { return ranges[a] < ranges[b]; });
    std::priority_queue<std::pair<int, Slot>, std::vector<std::pair<int, Slot>>, std::greater<>> in_use;
    kernel.slots = 0;
    for (Slot r : order) {
        if (ranges[r].second < 0) break;
        for (; !in_use.empty() && in_use.top().first < ranges[r].first; in_use.pop())
            spare.push_back(in_use.top().second);
        if (spare.empty()) spare.push_back(kernel.slots++);
        in_use.emplace(ranges[r].second, packed[r] = spare.back());
        spare.pop_back();
    }
    const auto rename = [&](Slot &r) { r = r < 0 ? r : packed[r]; };
    for (Instruction &at : kernel.code) {
        rename(at.guard);
        std::for_each(at.in.begin(), at.in.end(), rename);
        std::for_each(at.out.begin(), at.out.end(), rename);
    }
}

} // namespace

void arrange(Kernel &kernel) {
    reorder(kernel.code);
    pack_registers(kernel);
}

} // namespace warpsim
