/* A file of genomes: one, a list of them, or MoonAI's checkpoint, which lists them under "population".
 * Each is in the form of genome_json.h or of neat_python.h. */
#ifndef SK_IO_GENOME_FILE_H
#define SK_IO_GENOME_FILE_H

#include "brain/genome.h"
#include "config/config.h"

/* Zeroed is empty. It owns the genomes. */
typedef struct {
    sk_genome **genomes;
    int count;
} sk_genome_list;

/* The genomes for a kind, which must have `form`: its own, or that of a part of its brain. Where a file has
 * genomes of several kinds, only those of this one count. With no form, all of any shape, and the kind may be
 * NULL. Finding none is an error. Free the list either way. */
sk_genome_list sk_genome_file_load(const char *file, const sk_kind *kind, const sk_form *form,
                                   sk_error *error);
void sk_genome_list_free(sk_genome_list *list);

#endif
