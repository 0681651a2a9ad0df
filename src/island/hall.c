#include "island/hall.h"

#include "core/memory.h"

#include <string.h>

#define MEMORY 0.8        /* the share of `wins` that a generation leaves as it was */
#define LEAST_CHANCE 0.05 /* so that a champion that has been losing can prove itself again */

static void dismiss(sk_hall *hall, int member) {
    free(hall->genomes[member]);
    const size_t later = (size_t)(--hall->count - member);
    memmove(hall->genomes + member, hall->genomes + member + 1, later * sizeof(sk_genome *));
    memmove(hall->wins + member, hall->wins + member + 1, later * sizeof *hall->wins);
}

void sk_hall_admit(sk_hall *hall, sk_genome *genome, int size) {
    int weakest = 0;
    for (int i = 1; i < hall->count; i++)
        if (hall->wins[i] < hall->wins[weakest]) weakest = i;
    hall->genomes = sk_resize(hall->genomes, (size_t)hall->count + 1, sizeof(sk_genome *));
    hall->wins = sk_resize(hall->wins, (size_t)hall->count + 1, sizeof *hall->wins);
    hall->genomes[hall->count] = genome;
    hall->wins[hall->count++] = SK_FIRST_WINS;
    if (hall->count > size) dismiss(hall, weakest);
}

double *sk_hall_wheel(const sk_hall *hall) {
    double *ends = SK_NEW(double, hall->count), sum = 0;
    for (int i = 0; i < hall->count; i++) ends[i] = sum += LEAST_CHANCE + hall->wins[i];
    return ends;
}

void sk_hall_note(sk_hall *hall, const int *played, const int *won) {
    for (int i = 0; i < hall->count; i++)
        if (played[i]) hall->wins[i] = MEMORY * hall->wins[i] + (1 - MEMORY) * won[i] / played[i];
}

void sk_hall_free(sk_hall *hall) {
    for (int i = 0; i < hall->count; i++) free(hall->genomes[i]);
    free(hall->genomes);
    free(hall->wins);
    *hall = (sk_hall){0};
}

void sk_hall_pack(const sk_hall *hall, sk_buffer *bytes) {
    SK_PUT(bytes, hall->count);
    for (int i = 0; i < hall->count; i++) sk_genome_pack(hall->genomes[i], bytes);
}

void sk_hall_unpack(sk_hall *hall, sk_cursor *bytes, const sk_form *form, int size) {
    int count;
    SK_GET(bytes, count);
    for (int i = 0; i < count && !bytes->failed; i++) {
        sk_genome *genome = sk_genome_unpack(bytes, form);
        if (genome) sk_hall_admit(hall, genome, size);
    }
}

void sk_hall_pack_wins(const sk_hall *hall, sk_buffer *bytes) {
    SK_PUT(bytes, hall->count);
    sk_buffer_put(bytes, hall->wins, (size_t)hall->count * sizeof *hall->wins);
}

void sk_hall_unpack_wins(sk_hall *hall, sk_cursor *bytes) {
    int count;
    SK_GET(bytes, count);
    bytes->failed |= count < hall->count;
    for (int i = bytes->failed ? 0 : hall->count - count; i < hall->count && !bytes->failed; i++) {
        double wins;
        SK_GET(bytes, wins);
        bytes->failed |= !(wins >= 0 && wins <= 1);
        if (i >= 0) hall->wins[i] = wins;
    }
}
