/* Evolves one island of each config given, and prints a hash of every generation's world and of the last
 * genomes. */
#include "config/json.h"
#include "core/hash.h"
#include "cpu/cpu.h"
#include "island/batch.h"

#include <inttypes.h>
#include <stdio.h>

enum { GENERATIONS = 8 };

int main(int count, char **files) {
    for (int f = 1; f < count; f++) {
        sk_error error = {0};
        const cJSON *tree = sk_json_load(files[f], &error);
        const sk_config *config = tree ? sk_config_read(tree, files[f], 1, 1, &error) : NULL;
        if (!config) sk_fatal("%s", error.lines.data);
        sk_island island;
        sk_island_found(&island, config, 0);
        sk_batch batch = {.backend = sk_cpu_create(SK_ISA_PORTABLE, 2),
                          .islands = &island,
                          .count = 1,
                          .threads = 2,
                          .whole = true};
        uint64_t hash = 0;
        for (int generation = 0; generation < GENERATIONS; generation++) {
            sk_batch_play(&batch);
            hash = sk_hash_bytes(hash, batch.worlds[0]->state.x, sk_carried_bytes(&island.plan));
            sk_batch_breed(&batch);
        }
        for (const sk_population *p = island.populations; p < island.populations + island.plan.kind_count;
             p++)
            for (int i = 0; i < p->count; i++) hash = sk_hash(hash, sk_genome_hash(p->members[i].genome));
        printf("%016" PRIx64 " %s\n", hash, files[f]);
    }
    return 0;
}
