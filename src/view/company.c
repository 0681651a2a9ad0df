#include "view/company.h"

#include "cpu/cpu.h"

#include <stdlib.h>

static void note_travellers(void *computed, const sk_batch *batch) {
    for (int i = 0; i < batch->count; i++) sk_computed_note_travellers(computed, &batch->islands[i]);
}

static void admitted(void *computed, const sk_island *island, const sk_migrant *migrant) {
    sk_computed_admit(computed, island->generation - 1, migrant);
}

bool sk_company_play(sk_company *company, sk_computed *computed, int threads, sk_cancel cancel) {
    sk_driver *driver = &company->driver;
    if (!company->batch.backend) {
        company->batch = (sk_batch){.backend = sk_cpu_create(sk_cpu_best_isa(), threads),
                                    .islands = company->islands,
                                    .count = company->count,
                                    .threads = threads};
        *driver =
            (sk_driver){.batches = &company->batch,
                        .batch_count = 1,
                        .recorder = {.context = computed, .breeding = note_travellers, .admitted = admitted},
                        .cancel = cancel};
    }
    for (int i = 0; i < company->count; i++) company->islands[i].borders = SK_OPEN;
    if (!sk_driver_play(driver)) {
        sk_company_free(company);
        return false;
    }
    sk_driver_score(driver);
    for (int i = 0; i < company->count; i++)
        sk_computed_note(computed, &company->islands[i], (const sk_migrant *)driver->migrants.data,
                         i ? 0 : (int)(driver->migrants.size / sizeof(sk_migrant)));
    sk_driver_breed(driver);
    return true;
}

void sk_company_free(sk_company *company) {
    if (company->batch.backend) {
        company->batch.backend->destroy(company->batch.backend);
        sk_driver_free(&company->driver);
    }
    sk_batch_free(&company->batch);
    for (int i = 0; i < company->count; i++) sk_island_free(&company->islands[i]);
    free(company->islands);
    *company = (sk_company){0};
}
