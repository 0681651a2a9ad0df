// Turns the text of PTX into functions of statements.
#include "ptx.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <cxxabi.h>
#include <filesystem>
#include <set>

namespace warpsim {
namespace {

bool in_word(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '$' || c == '%' || c == '.';
}

class Parser {
  public:
    Parser(std::string_view source, Module &into) : text(source), module(into) { take(); }

    void parse() {
        while (!token.empty())
            if (accept(".file")) {
                const std::string index = take(), quoted = take();
                files[index] = quoted.substr(1, quoted.size() - 2);
            } else if (accept(".section"))
                strings();
            else if (token == ".entry" || token == ".func")
                function();
            else if (is_space())
                module.variables.push_back(variable());
            else
                take();
        for (Place &place : module.places) {
            place.file = std::filesystem::path(files[place.file]).lexically_normal();
            if (const auto name = names.find(place.function); name != names.end())
                place.function = name->second;
        }
    }

  private:
    std::string_view text, token;
    size_t at = 0;
    Module &module;
    std::map<std::string, std::string> files, names;
    std::map<std::array<std::string, 3>, const Place *> latest; // by file, line and column
    const Place *place = nullptr;
    std::string function_name;
    int scopes = 0, takes_past_end = 0;

    bool ahead(const char *start) const { return text.compare(at, strlen(start), start) == 0; }
    void skip_past(const char *end) { at = std::min(text.find(end, at + 1), text.size() - 1) + strlen(end); }

    std::string take() {
        std::string taken(token);
        while (at < text.size() && (isspace((unsigned char)text[at]) || ahead("//") || ahead("/*")))
            if (text[at] == '/')
                skip_past(ahead("//") ? "\n" : "*/");
            else
                at++;
        const size_t start = at = std::min(at, text.size());
        if (at == text.size())
            token = {};
        else if (text[at] == '"')
            skip_past("\"");
        else if (!in_word(text[at]))
            at++;
        else
            while (at < text.size() && (in_word(text[at]) || ahead("::"))) at += text[at] == ':' ? 2 : 1;
        if (start == text.size() && taken.empty() && takes_past_end++) fail("the PTX ends too soon");
        token = text.substr(start, at - start);
        return taken;
    }

    bool accept(std::string_view wanted) { return token == wanted && (take(), true); }

    void expect(const char *wanted) {
        if (!accept(wanted))
            fail("expected '%s' but found '%s' in the PTX of %s", wanted, take().c_str(),
                 function_name.c_str());
    }

    bool is_space() const {
        return token == ".global" || token == ".const" || token == ".shared" || token == ".local" ||
               token == ".param";
    }

    static Operand number(const std::string &word, bool minus) {
        Operand made;
        const int base = word.size() > 2 && word[0] == '0' ? tolower(word[1]) : 0;
        made.is_double = base == 'd' || word.find('.') != word.npos;
        if (base == 'f' || base == 'd')
            made.value = strtoull(word.c_str() + 2, nullptr, 16);
        else if (made.is_double) {
            const double real = atof(word.c_str());
            memcpy(&made.value, &real, sizeof real);
        } else
            made.value =
                base == 'b' ? strtoull(word.c_str() + 2, nullptr, 2) : strtoull(word.c_str(), nullptr, 0);
        if (minus) made.value = made.is_double ? made.value ^ 1ull << 63 : -made.value;
        return made;
    }

    Operand operand() {
        Operand made;
        if (accept("[") || (accept("generic") && accept("("))) {
            made = operand();
            take();
        } else if (token == "{" || token == "(") {
            take();
            for (; !accept("}") && !accept(")"); accept(",")) made.items.push_back(operand());
        } else {
            const bool negated = accept("!"), minus = accept("-");
            const std::string word = take();
            if (isdigit((unsigned char)word[0]))
                made = number(word, minus);
            else
                made.name = word;
            made.negated = negated;
        }
        while (accept("+") || token == "-") made.value += operand().value;
        return accept("|") ? Operand{"", 0, false, false, {made, operand()}} : made;
    }

    Variable variable() {
        Variable made;
        made.space = take().substr(1);
        size_t count = 1;
        while (token[0] == '.') {
            const std::string word = take();
            if (word == ".align")
                made.align = operand().value;
            else if (word == ".attribute")
                operand();
            else if (word[1] == 'v')
                count = (size_t)atoi(&word[2]);
            else if (isdigit((unsigned char)word[2]))
                made.item_bytes = (size_t)atoi(&word[2]) / 8;
        }
        made.name = take();
        for (; accept("["); expect("]")) count *= token == "]" ? 0 : operand().value;
        if (accept("=")) made.initial = token == "{" ? operand().items : std::vector{operand()};
        made.bytes = std::max(count, made.initial.size()) * made.item_bytes;
        made.align = std::max(made.align, made.item_bytes);
        return made;
    }

    std::vector<Variable> parameters() {
        std::vector<Variable> list;
        if (accept("("))
            for (; !accept(")"); accept(",")) list.push_back(variable());
        return list;
    }

    void function() {
        Function made;
        take();
        made.results = parameters();
        const std::string name = take();
        function_name = readable_name(name);
        made.parameters = parameters();
        while (token != "{" && token != ";")
            if (const std::string word = take(); word == ".maxntid" || word == ".reqntid") {
                made.most_threads = (int)operand().value;
                while (accept(",")) made.most_threads *= (int)operand().value;
            }
        if (take() == ";") return;
        place = &module.places.emplace_back(Place{"", function_name});
        scope(made);
        module.functions[name] = std::move(made);
    }

    // Line 0 is code that the compiler moved. It is charged to the line before.
    void location() {
        const std::array<std::string, 3> key = {take(), take(), take()};
        Place made = {key[0], function_name, atoi(key[1].c_str())};
        if (accept(",") && accept("function_name")) {
            made.function = operand().name;
            expect(",");
            expect("inlined_at");
            made.caller = latest[{take(), take(), take()}];
        }
        latest[key] = &module.places.emplace_back(made);
        if (made.line) place = latest[key];
    }

    static void rename(Operand &operand, const std::set<std::string> &own, const std::string &suffix) {
        if (own.count(operand.name)) operand.name += suffix;
        for (Operand &item : operand.items) rename(item, own, suffix);
    }

    // Whatever a scope declares gets a name that no other scope has.
    void scope(Function &into) {
        const std::string suffix = "#" + std::to_string(scopes++);
        const size_t first = into.body.size();
        std::set<std::string> own;
        while (!accept("}"))
            if (accept("{"))
                scope(into);
            else if (accept(".loc"))
                location();
            else if (is_space()) {
                into.variables.push_back(variable());
                own.insert(into.variables.back().name);
                into.variables.back().name += suffix;
                expect(";");
            } else if (token[0] == '.') { // .reg, .pragma or .callprototype
                while (!accept(";"))
                    if (const std::string word = take(); token != "<") own.insert(word);
            } else {
                into.body.push_back(statement());
                if (into.body.back().opcode.empty()) own.insert(into.body.back().operands[0].name);
            }
        own.erase("_");
        for (size_t i = first; i < into.body.size(); i++) {
            rename(into.body[i].guard, own, suffix);
            for (Operand &operand : into.body[i].operands) rename(operand, own, suffix);
        }
    }

    Statement statement() {
        Statement made;
        made.place = place;
        if (accept("@")) made.guard = operand();
        made.opcode = take();
        if (accept(":"))
            made.operands.emplace_back().name.swap(made.opcode);
        else
            for (; !accept(";"); accept(",")) made.operands.push_back(operand());
        return made;
    }

    // The names of inlined functions, as labelled bytes.
    void strings() {
        std::string label, bytes;
        while (!accept("}"))
            if (const std::string word = take(); accept(":"))
                label = word, bytes.clear();
            else if (word == "0")
                names[label] = readable_name(bytes);
            else if (isdigit((unsigned char)word[0]))
                bytes += (char)atoi(word.c_str());
    }
};

} // namespace

void parse_ptx(std::string_view text, Module &module) {
    Parser(text, module).parse();
}

// With no namespace, result or parameters, but with the arguments of a template.
std::string readable_name(const std::string &mangled) {
    char *full =
        mangled.rfind("_Z", 0) ? nullptr : abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr);
    std::string name;
    int depth = 0;
    for (const char *c = full; c && *c && (depth || *c != '('); c++) {
        depth += (*c == '<') - (*c == '>');
        name += *c;
        if (!depth && (*c == ' ' || *c == ':')) name.clear();
    }
    free(full);
    return name.empty() ? mangled : name;
}

} // namespace warpsim
