// Finds a module's PTX in its fatbinary, and each kernel's registers and size in the cubin beside it.
#include "ptx.h"

#include <cstring>
#include <elf.h>

namespace warpsim {
namespace {

enum { PTX = 1, CUBIN = 2, ARCHITECTURE = 90 };
enum { SIZED_RECORD = 4, STACK_RECORD = 0x12, REGISTERS_RECORD = 0x2f, SASS_BYTES = 16 };

template <class T> T read(const char *at) {
    T value;
    memcpy(&value, at, sizeof value);
    return value;
}

void read_cubin(const char *elf, Module &module) {
    const auto header = read<Elf64_Ehdr>(elf);
    const auto section = [&](size_t i) {
        return read<Elf64_Shdr>(elf + header.e_shoff + i * header.e_shentsize);
    };
    Function other;
    const auto function = [&](const char *name) -> Function & {
        return module.functions.count(name) ? module.functions[name] : other;
    };
    for (size_t i = 0; i < header.e_shnum; i++) {
        const Elf64_Shdr own = section(i);
        const char *name = elf + section(header.e_shstrndx).sh_offset + own.sh_name;
        if (!strncmp(name, ".text.", 6)) function(name + 6).sass_instructions = (int)own.sh_size / SASS_BYTES;
        if (strcmp(name, ".nv.info") != 0) continue;
        const Elf64_Shdr symbols = section(own.sh_link);
        for (const char *at = elf + own.sh_offset; at < elf + own.sh_offset + own.sh_size;
             at += 4 + (at[0] == SIZED_RECORD ? read<uint16_t>(at + 2) : 0)) {
            if (at[1] != STACK_RECORD && at[1] != REGISTERS_RECORD) continue;
            const auto symbol =
                read<Elf64_Sym>(elf + symbols.sh_offset + read<uint32_t>(at + 4) * sizeof(Elf64_Sym));
            Function &about = function(elf + section(symbols.sh_link).sh_offset + symbol.st_name);
            (at[1] == STACK_RECORD ? about.stack_bytes : about.registers) = read<int>(at + 8);
        }
    }
}

} // namespace

void read_fatbinary(const char *image, Module &module) {
    const char *first = image + read<uint16_t>(image + 6), *end = first + read<uint64_t>(image + 8);
    const char *cubin = nullptr;
    std::string_view ptx;
    uint32_t newest = 0;
    for (const char *at = first; at < end; at += read<uint32_t>(at + 4) + read<uint64_t>(at + 8)) {
        const char *payload = at + read<uint32_t>(at + 4);
        const std::string_view text(payload, strnlen(payload, read<uint64_t>(at + 8)));
        const auto architecture = read<uint32_t>(at + 28);
        if (read<uint16_t>(at) == CUBIN && architecture == ARCHITECTURE && !strncmp(payload, ELFMAG, SELFMAG))
            cubin = payload;
        if (read<uint16_t>(at) == PTX && architecture <= ARCHITECTURE && architecture > newest &&
            text.find(".address_size 64") != text.npos && !read<uint64_t>(at + 56))
            ptx = text, newest = architecture;
    }
    if (ptx.empty()) fail("the program has no readable PTX: compile it with -arch=sm_90 --no-compress");
    parse_ptx(ptx, module);
    if (cubin) read_cubin(cubin, module);
}

} // namespace warpsim
