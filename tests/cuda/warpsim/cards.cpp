#include "cards.h"

#include "machine.h"

#include <atomic>
#include <fcntl.h>
#include <sstream>
#include <sys/mman.h>
#include <unistd.h>

namespace warpsim {
namespace {

constexpr int MOST_CARDS = 64;
using Ledger = std::array<std::atomic<size_t>, MOST_CARDS>;

Ledger *map_ledger(const char *path) {
    const int file = open(path, O_RDWR | O_CREAT, 0600);
    void *mapped = file < 0 || ftruncate(file, sizeof(Ledger))
                       ? MAP_FAILED
                       : mmap(nullptr, sizeof(Ledger), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (mapped == MAP_FAILED) fail("cannot share %s", path);
    close(file);
    return static_cast<Ledger *>(mapped);
}

std::atomic<size_t> &taken(int card) {
    static Ledger own;
    static const char *const path = getenv("WARPSIM_LEDGER");
    static Ledger &ledger = path ? *map_ledger(path) : own;
    return ledger.at(card);
}

} // namespace

// As in CUDA, the list ends at its first entry that names no card.
std::vector<int> visible_cards() {
    const char *listed = getenv("CUDA_VISIBLE_DEVICES");
    const auto count = setting("WARPSIM_CARDS", 1);
    std::vector<int> cards;
    for (int card = 0; !listed && card < count; card++) cards.push_back(card);
    std::istringstream list(listed ? listed : "");
    for (int card; list >> card && card >= 0 && card < count; list.ignore()) cards.push_back(card);
    return cards;
}

bool has_fault(const char *name) {
    const char *given = getenv("WARPSIM_FAULT");
    return given && !strcmp(given, name);
}

size_t card_bytes() {
    return setting("WARPSIM_MEMORY", int64_t{80} << 30);
}

size_t taken_bytes(int card) {
    return taken(card);
}

bool take_bytes(int card, size_t bytes) {
    if (taken(card).fetch_add(bytes) + bytes <= card_bytes()) return true;
    return_bytes(card, bytes);
    return false;
}

void return_bytes(int card, size_t bytes) {
    taken(card) -= bytes;
}

} // namespace warpsim
