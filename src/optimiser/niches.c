#include "optimiser/niches.h"

#include "config/descriptors.h"
#include "core/hash.h"
#include "core/memory.h"

void sk_niches_fit(sk_niches *niches, const sk_kind *kind) {
    const uint64_t layout = sk_descriptors_hash(kind);
    if (layout == niches->layout) return;
    sk_niches_free(niches);
    niches->layout = layout;
    if (layout) niches->places = SK_NEW(int, kind->niches);
}

static void place(sk_niches *niches, sk_occupant occupant) {
    sk_occupant *before = sk_niches_find(niches, occupant.niche);
    if (before) {
        free(before->elite.genome);
        *before = occupant;
    } else {
        SK_PUT(&niches->occupants, occupant);
        niches->places[occupant.niche] = sk_niches_count(niches);
    }
}

void sk_niches_enter(sk_niches *niches, int member, sk_occupant occupant) {
    const sk_entry entry = {member, occupant.niche};
    place(niches, occupant);
    SK_PUT(&niches->latest, entry);
    niches->entered++;
    niches->hash = sk_hash(sk_hash(niches->hash, (uint64_t)occupant.niche), (uint64_t)occupant.elite.id);
}

void sk_niches_free(sk_niches *niches) {
    for (int n = 0; n < sk_niches_count(niches); n++) free(sk_niches_nth(niches, n)->elite.genome);
    sk_buffer_free(&niches->occupants);
    sk_buffer_free(&niches->latest);
    free(niches->places);
    *niches = (sk_niches){0};
}

void sk_niches_pack(const sk_niches *niches, sk_buffer *bytes) {
    SK_PUT(bytes, niches->layout);
    SK_PUT(bytes, niches->hash);
    SK_PUT(bytes, niches->entered);
    for (int n = 0; n < sk_niches_count(niches); n++) {
        const sk_occupant *occupant = sk_niches_nth(niches, n);
        SK_PUT(bytes, occupant->niche);
        SK_PUT(bytes, occupant->point);
        if (occupant->elite.genome) sk_individual_pack(&occupant->elite, bytes);
    }
}

void sk_niches_unpack(sk_niches *niches, const sk_kind *kind, sk_cursor *bytes) {
    uint64_t layout;
    SK_GET(bytes, layout);
    sk_niches_fit(niches, kind);
    if (!layout || layout != niches->layout) {
        sk_cursor_take(bytes, bytes->left);
        return;
    }
    SK_GET(bytes, niches->hash);
    SK_GET(bytes, niches->entered);
    bytes->failed |= (uint64_t)niches->entered > SK_EXACT_MASK;
    while (bytes->left && !bytes->failed) {
        sk_occupant occupant = {0};
        SK_GET(bytes, occupant.niche);
        SK_GET(bytes, occupant.point);
        if (kind->breeding_flags & SK_KEEPS_A_MAP)
            occupant.elite = sk_individual_unpack(bytes, &kind->neat.form);
        bytes->failed |= occupant.niche < 0 || occupant.niche >= kind->niches;
        if (bytes->failed)
            free(occupant.elite.genome);
        else
            place(niches, occupant);
    }
}
