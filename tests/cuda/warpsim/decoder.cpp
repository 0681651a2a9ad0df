// Turns a kernel's statements into instructions. Each call is replaced by a copy of the function.
#include "machine.h"

#include <algorithm>
#include <regex>
#include <sstream>

namespace warpsim {

Opcode::Opcode(const std::string &text) {
    std::istringstream parts(text);
    std::getline(parts, name, '.');
    for (std::string part; std::getline(parts, part, '.');) {
        const bool is_type =
            part == "pred" || part == "bf16" || (strchr("bsuf", part[0]) && isdigit(part[1]));
        if (is_type && type.empty()) type = part;
        if (is_type)
            last_type = part;
        else
            modifiers.push_back(part.substr(0, part.find("::")));
    }
}

bool Opcode::has(const char *modifier) const {
    return std::count(modifiers.begin(), modifiers.end(), modifier);
}

int Opcode::which(std::initializer_list<const char *> list) const {
    const auto found = std::find_if(list.begin(), list.end(), [&](const char *word) { return has(word); });
    return found == list.end() ? -1 : int(found - list.begin());
}

bool Opcode::only(const char *words) const {
    const std::string list = " " + std::string(words) + " ";
    return std::all_of(modifiers.begin(), modifiers.end(),
                       [&](const std::string &own) { return list.find(" " + own + " ") != list.npos; });
}

namespace {

size_t take(size_t &used, const Variable &variable) {
    const size_t place = (used + variable.align - 1) / variable.align * variable.align;
    used = place + variable.bytes;
    return place;
}

class Decoder {
  public:
    Decoder(const Module &from, Kernel &into) : module(from), kernel(into) {}

    void decode() {
        Frame frame;
        constant(0);
        for (const Variable &parameter : kernel.function->parameters) {
            kernel.parameter_offsets.push_back(take(kernel.parameter_bytes, parameter));
            frame.addresses[parameter.name] = start_of(PARAMETER_REGION) + kernel.parameter_offsets.back();
        }
        expand(*kernel.function, frame, 0);
        Instruction &last = kernel.code.emplace_back();
        last.flow = Flow::Exit;
        last.statement = &kernel.function->body.back();
        if (dynamic_shared == NONE) return;
        const size_t place = take(kernel.shared_bytes, {"", "", 0, dynamic_align, 1, {}});
        std::fill_n(kernel.constants[~dynamic_shared].of, WARP, RESERVED_SHARED + place);
    }

  private:
    // The names of one copy of a function.
    struct Frame {
        std::map<std::string, uint64_t> addresses;
        std::map<std::string, Slot> registers;
        std::map<std::string, int> labels;
    };

    const Module &module;
    Kernel &kernel;
    std::map<uint64_t, Slot> constants;
    std::map<const Variable *, uint64_t> shared;
    Slot dynamic_shared = NONE; // its address is known last
    size_t dynamic_align = 16;
    bool warned = false;

    Slot new_constant(uint64_t value) {
        std::fill_n(kernel.constants.emplace_back().of, WARP, value);
        return ~Slot(kernel.constants.size() - 1);
    }

    Slot constant(uint64_t value) {
        if (!constants.count(value)) constants[value] = new_constant(value);
        return constants[value];
    }

    uint64_t shared_address(const Variable &variable) {
        if (!shared.count(&variable))
            shared[&variable] = RESERVED_SHARED + take(kernel.shared_bytes, variable);
        return shared[&variable];
    }

    // Without the operand's offset.
    Slot named(const std::string &name, Frame &frame) {
        if (name.empty()) return NONE;
        if (frame.registers.count(name)) return frame.registers[name];
        if (frame.addresses.count(name)) return constant(frame.addresses[name]);
        if (module.addresses.count(name)) return constant(module.addresses.at(name));
        for (const Variable &variable : module.variables) {
            if (variable.name != name) continue;
            if (variable.bytes) return constant(shared_address(variable));
            dynamic_align = std::max(dynamic_align, variable.align);
            return dynamic_shared = dynamic_shared == NONE ? new_constant(0) : dynamic_shared;
        }
        static const std::regex numbered("%(?!envreg|pm|clock)[a-zA-Z]+[0-9]+|.*#.*|_");
        if (!std::regex_match(name, numbered))
            fail("%s uses %s, which is not supported", kernel.name.c_str(), name.c_str());
        return frame.registers[name] = kernel.slots++;
    }

    // An instruction that SASS does without, since its operands can say as much.
    Slot derived(const char *opcode, Slot a, uint64_t b, const Statement &statement) {
        Instruction made;
        std::vector<uint64_t> more;
        made.statement = &statement;
        made.in[0] = a, made.in[1] = constant(b), made.out[0] = kernel.slots++;
        decode_arithmetic(Opcode(opcode), made, more);
        return kernel.code.emplace_back(made).out[0];
    }

    Slot input(const Operand &operand, const Opcode &op, const Statement &statement, Frame &frame) {
        if (operand.is_double && op.last_type == "f32")
            return constant(to_bits((float)from_bits<double>(operand.value)));
        if (operand.name.empty()) return constant(operand.value);
        Instruction special;
        special.statement = &statement;
        if (decode_special_register(operand.name, special)) {
            special.out[0] = kernel.slots++, special.weight = 1, special.kind = SPECIAL;
            return kernel.code.emplace_back(special).out[0];
        }
        const Slot slot = named(operand.name, frame);
        return operand.negated ? derived("xor.b32", slot, 1, statement)
               : operand.value ? derived("add.s64", slot, operand.value, statement)
                               : slot;
    }

    static std::vector<Operand> flat(const Operand &operand) {
        return operand.items.empty() ? std::vector{operand} : operand.items;
    }

    static bool decode_control(const Opcode &op, Instruction &made) {
        if (op.name == "nanosleep")
            made.flow = Flow::Poll;
        else if (op.name == "exit")
            made.flow = Flow::Exit;
        else if (op.name == "trap" || op.name == "call")
            made.run = [](Warp &warp, Instruction &at, Mask mask) {
                const auto &words = at.statement->operands;
                const std::string name = words.empty() ? "" : words[words[0].name.empty()].name;
                fault(warp, at, __builtin_ctz(mask),
                      words.empty() ? "trap" : "call of " + name + ", which has no PTX,");
            };
        else if ((op.name == "bar" || op.name == "barrier") && !op.has("cluster")) {
            made.flow = Flow::Barrier;
            made.mode = op.which({"sync", "arrive", "popc", "and", "or"});
        } else
            return false;
        return true;
    }

    void add(const Statement &statement, Instruction made, Frame &frame) {
        const Opcode op(statement.opcode);
        const auto is = [&](std::initializer_list<const char *> names) {
            return std::count(names.begin(), names.end(), op.name) > 0;
        };
        const bool has_output =
            is({"bar", "barrier"})
                ? op.has("red")
                : !is({"st", "red", "cp", "prefetch", "nanosleep", "call"}) && !statement.operands.empty();
        const int addresses =
            op.name == "cp" && op.has("global") ? 2 : is({"ld", "ldu", "st", "atom", "red"});
        std::vector<Slot> in, out;
        for (const Operand &whole : statement.operands)
            for (const Operand &operand : flat(whole))
                if (op.name == "call")
                    break;
                else if (has_output && &whole == &statement.operands[0])
                    out.push_back(named(operand.name, frame));
                else if ((int)in.size() >= addresses)
                    in.push_back(input(operand, op, statement, frame));
                else {
                    if (in.empty()) made.offset = (int64_t)operand.value;
                    in.push_back(named(operand.name, frame));
                }
        std::copy_n(out.begin(), std::min(out.size(), made.out.size()), made.out.begin());
        std::vector<uint64_t> more;
        if (op.has("approx") || op.has("full"))
            fail("%s has %s, whose bits only a card can give", kernel.name.c_str(), statement.opcode.c_str());
        const bool known = decode_collective(op, made) || decode_control(op, made) ||
                           decode_memory(op, made) ||
                           (has_output && !op.type.empty() && decode_arithmetic(op, made, more));
        for (uint64_t value : more) in.push_back(constant(value));
        if (!known || in.size() > made.in.size() || out.size() > made.out.size())
            fail("%s has %s, which is not supported", kernel.name.c_str(), statement.opcode.c_str());
        if (op.name == "mul" && op.type[0] == 'f' && op.modifiers.empty() && !std::exchange(warned, true))
            fprintf(stderr, "warpsim: ptxas may fuse the %s of %s; use --fmad=false\n",
                    statement.opcode.c_str(), kernel.name.c_str());
        if (made.flow == Flow::Collective || (made.flow == Flow::Barrier && has_output))
            made.in.back() = in.back(), in.pop_back();
        std::copy(in.begin(), in.end(), made.in.begin());
        weigh(op, made);
        kernel.code.push_back(made);
    }

    // The callee's parameters are the caller's arguments. False if there is no such function.
    bool call(const Statement &statement, Frame &caller, int depth) {
        const auto &operands = statement.operands;
        const size_t named_at = operands[0].name.empty();
        const auto found = module.functions.find(operands[named_at].name);
        if (found == module.functions.end()) return false;
        if (depth > 32 || !statement.guard.name.empty())
            fail("a recursive or guarded call of %s is not supported", found->first.c_str());
        const Function &callee = found->second;
        Frame frame;
        for (size_t i = 0; i < callee.results.size(); i++)
            frame.addresses[callee.results[i].name] = caller.addresses[operands[0].items[i].name];
        for (size_t i = 0; i < callee.parameters.size(); i++)
            frame.addresses[callee.parameters[i].name] =
                caller.addresses[operands[named_at + 1].items[i].name];
        expand(callee, frame, depth + 1);
        return true;
    }

    void expand(const Function &function, Frame &frame, int depth) {
        for (const Variable &variable : function.variables)
            frame.addresses[variable.name] =
                variable.space == "shared" ? shared_address(variable)
                                           : start_of(LOCAL_REGION) + take(kernel.local_bytes, variable);
        std::vector<std::pair<size_t, std::string>> jumps;
        for (const Statement &statement : function.body) {
            const Opcode op(statement.opcode);
            Instruction made;
            made.statement = &statement;
            made.guard = named(statement.guard.name, frame);
            made.guard_negated = statement.guard.negated;
            if (op.name.empty())
                frame.labels[statement.operands[0].name] = (int)kernel.code.size();
            else if (op.name == "bra" || op.name == "ret") {
                jumps.emplace_back(kernel.code.size(), op.name == "bra" ? statement.operands[0].name : "");
                made.flow = Flow::Jump;
                weigh(op, made);
                kernel.code.push_back(made);
            } else if (op.name != "call" || !call(statement, frame, depth))
                add(statement, made, frame);
        }
        frame.labels[""] = (int)kernel.code.size();
        for (const auto &[at, label] : jumps) kernel.code[at].mode = frame.labels.at(label);
    }
};

} // namespace

void decode(const Module &module, Kernel &kernel) {
    Decoder(module, kernel).decode();
    arrange(kernel);
}

} // namespace warpsim
