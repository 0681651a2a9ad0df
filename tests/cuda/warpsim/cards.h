// The machine's cards: which a process sees, how much of their memory is taken, and how they go wrong.
#pragma once

#include <cstddef>
#include <vector>

namespace warpsim {

// The numbers of the cards that CUDA_VISIBLE_DEVICES leaves, in its order.
std::vector<int> visible_cards();
bool has_fault(const char *name);

size_t card_bytes();
// By this process, and by those that have the same WARPSIM_LEDGER.
size_t taken_bytes(int card);
// False if the card has no room.
bool take_bytes(int card, size_t bytes);
void return_bytes(int card, size_t bytes);

} // namespace warpsim
