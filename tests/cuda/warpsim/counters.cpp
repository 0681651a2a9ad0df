// What each instruction counts for, and the JSON of all counts.
#include "machine.h"

#include <algorithm>
#include <regex>
#include <set>

namespace warpsim {
namespace {

enum { PROFILE_ROWS = 25 };

// The first match gives the class, and the SASS instructions on the usual path. The commoner weights are what
// `nvdisasm -gp` attributes to such a line of Skerry's PTX for sm_90. Those that ptxas folds into another
// weigh 0.
const struct {
    const char *pattern;
    Class kind;
    float weight;
} costs[] = {
    {"mov\\.[us](16|32|64)", INT, 0.3f},
    {"(mov|cvta|ld\\.param|st\\.param).*|.*\\.pred|cvt\\.[us](32|16)\\.[us](64|32)|cvt\\.u64\\.u32", INT, 0},
    {"(ld|ldu|st|cp|prefetch)\\..*", GLOBAL, 1}, // memory's class is found as it runs
    {"(atom|red)\\..*", GLOBAL, 3},
    {"@bra.*", CONTROL, 1.8f}, // with its share of BSSY and BSYNC
    {"(bra|ret|exit|call|trap|nanosleep).*", CONTROL, 1},
    {"(membar|fence).*", BARRIER, 4},
    {"bar\\.warp.*", BARRIER, 1},
    {"bar.*", BARRIER, 2},
    {"(div|sqrt|rcp)\\..*f64", SPECIAL, 20},
    {"(div|sqrt|rcp)\\..*f32", SPECIAL, 10},
    {"(div|rem)\\..64", SPECIAL, 70},
    {"(div|rem)\\.s.*", SPECIAL, 24},
    {"(div|rem)\\..*", SPECIAL, 18},
    {"fns.*", SPECIAL, 30},
    {"(shfl|vote|match|redux|activemask|popc|clz|brev|bfind).*|cvt.*\\.f(32|64)|.*\\.f64.*", SPECIAL, 1},
    {"(neg|abs)\\.f32", FP32, 0.2f},
    {".*\\.f32.*", FP32, 1},
    {"mul\\.wide.*|(shl|shr|and)\\..64", INT, 0.2f},
    {"shl\\.b32", INT, 0.3f},
    {"(xor|or|not)\\.b64|(and|xor|shr)\\.[bu]32", INT, 0.7f},
    {"(min|max|mul\\.hi|mad\\.hi)\\..64", INT, 4},
    {"bfi.*", INT, 2.5f},
    {"(?!cvt).*64", INT, 2},
    {".*", INT, 1}};

const char *const class_names[CLASSES] = {"fp32",     "int",     "shared",  "global", "local",
                                          "constant", "control", "barrier", "special"};

struct Sum {
    double instructions = 0, lanes = 0;
    uint64_t wavefronts = 0, sectors = 0, l2_sectors = 0, atomics = 0;

    void add(const Instruction &at) {
        instructions += (double)at.weight * (double)at.runs, lanes += (double)at.weight * (double)at.lanes;
        wavefronts += at.wavefronts, sectors += at.sectors, l2_sectors += at.l2_sectors,
            atomics += at.atomics;
    }
    void print(FILE *file) const {
        fprintf(file,
                "\"warp_instructions\": %.1f, \"active_lanes\": %.3f, \"shared_wavefronts\": %lu, "
                "\"global_sectors\": %lu, \"l2_sectors\": %lu, \"atomics\": %lu",
                instructions, instructions > 0 ? lanes / instructions : 0, wavefronts, sectors, l2_sectors,
                atomics);
    }
};

void print_profile(FILE *file, const char *key, const std::map<std::string, Sum> &sums) {
    std::vector<std::pair<std::string, Sum>> rows(sums.begin(), sums.end());
    std::stable_sort(rows.begin(), rows.end(),
                     [](auto &a, auto &b) { return a.second.instructions > b.second.instructions; });
    rows.resize(std::min(rows.size(), (size_t)setting("WARPSIM_PROFILE_ROWS", PROFILE_ROWS)));
    fprintf(file, ",\n   \"%s\": [", key);
    for (const auto &row : rows) {
        const std::string quoted = std::regex_replace(row.first, std::regex("[\"\\\\]"), "\\$&");
        fprintf(file, "%s\n    {\"at\": \"%s\", ", &row == &rows[0] ? "" : ",", quoted.c_str());
        row.second.print(file);
        fputc('}', file);
    }
    fputc(']', file);
}

void print_kernel(FILE *file, const Kernel &kernel) {
    Sum all;
    double classes[CLASSES] = {}, static_weight = 0;
    uint64_t emulated = 0;
    std::map<std::string, Sum> lines, functions, opcodes;
    for (const Instruction &at : kernel.code) {
        static_weight += at.weight;
        if (!at.runs) continue;
        all.add(at);
        emulated += at.runs;
        uint64_t rest = at.runs;
        for (int kind = SHARED; kind <= CONSTANT; kind++)
            classes[kind] += (double)at.weight * (double)at.runs_in[kind - SHARED],
                rest -= at.runs_in[kind - SHARED];
        classes[at.space == Space::Shared ? SHARED : at.kind] += (double)at.weight * (double)rest;
        const Place *place = at.statement->place;
        lines[place->file + ":" + std::to_string(place->line) + " " + place->function].add(at);
        opcodes[at.statement->opcode].add(at);
        for (std::set<std::string> seen; place; place = place->caller)
            if (seen.insert(place->function).second) functions[place->function].add(at);
    }
    const auto &counts = kernel.counts;
    fprintf(
        file,
        "  {\"name\": \"%s\", \"launches\": %lu, \"blocks\": %lu, \"threads\": %lu, \"shared_bytes\": %lu,\n",
        kernel.name.c_str(), counts.launches, counts.blocks, counts.threads, counts.shared_bytes);
    fprintf(file, "   \"registers\": %d, \"stack_bytes\": %d, \"resident_warps_per_sm\": %.2f,\n",
            kernel.function->registers, kernel.function->stack_bytes,
            (double)counts.resident_warps / multiprocessors());
    fprintf(file, "   \"static_weight\": %.0f, \"static_sass\": %d, \"ptx_instructions\": %lu,\n   ",
            static_weight, kernel.function->sass_instructions, emulated);
    all.print(file);
    fprintf(file, ",\n   \"barriers\": %lu, \"barrier_imbalance\": %.4f,\n   \"classes\": {", counts.barriers,
            counts.all_warps > 0 ? counts.slowest_warps / counts.all_warps : 1);
    for (int kind = 0; kind < CLASSES; kind++)
        fprintf(file, "%s\"%s\": %.1f", kind ? ", " : "", class_names[kind], classes[kind]);
    fputc('}', file);
    print_profile(file, "lines", lines);
    print_profile(file, "functions", functions);
    print_profile(file, "opcodes", opcodes);
    fputc('}', file);
}

} // namespace

void weigh(const Opcode &op, Instruction &made) {
    static std::map<std::string, size_t> known;
    const std::string key = (op.name == "bra" && made.guard != NONE ? "@" : "") + made.statement->opcode;
    if (!known.count(key))
        while (!std::regex_match(key, std::regex(costs[known[key]].pattern))) known[key]++;
    made.kind = costs[known[key]].kind;
    const auto &operands = made.statement->operands;
    const bool pairs_registers = key == "bfi.b64" && operands[3].value == 32 && operands[4].value == 32;
    made.weight = pairs_registers ? 0 : costs[known[key]].weight;
}

void write_counters(const char *path, const std::vector<const Kernel *> &kernels) {
    FILE *file = fopen(path, "w");
    if (!file) fail("cannot write %s", path);
    fprintf(file, "{\"multiprocessors\": %d, \"kernels\": [", multiprocessors());
    for (const Kernel *const &kernel : kernels) {
        fputs(&kernel == &kernels[0] ? "\n" : ",\n", file);
        print_kernel(file, *kernel);
    }
    fputs("]}\n", file);
    fclose(file);
}

} // namespace warpsim
