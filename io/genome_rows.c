#include "io/genome_rows.h"

#include "core/memory.h"

void sk_rows_add_links(sk_rows *rows, sk_table_id table, sk_row_key key, int64_t id,
                       const sk_genome *genome) {
    sk_link_row *row = sk_rows_add(rows, table, (size_t)genome->link_count);
    for (int i = 0; i < genome->link_count; i++) {
        const sk_link link = sk_genome_link(genome, i);
        row[i] = (sk_link_row){key,         (int32_t)link.born,  id, (int64_t)link.from, (int64_t)link.to,
                               link.weight, (int8_t)link.enabled};
    }
}

void sk_rows_add_traits(sk_rows *rows, sk_table_id table, sk_row_key key, int64_t id, const sk_genome *genome,
                        const sk_scenario *scenario) {
    const sk_trait *traits = scenario->kinds[key.kind].neat.form.traits;
    for (int t = 0; t < genome->heritage.trait_count; t++) {
        const int level = genome->heritage.traits[t];
        *(sk_trait_row *)sk_rows_add(rows, table, 1) =
            (sk_trait_row){key, traits[t].number, id, sk_trait_value(&traits[t], level), level};
    }
}

sk_genome *sk_genome_from_rows(int inputs, int outputs, int depth, sk_cursor link_rows,
                               sk_cursor trait_rows) {
    const size_t count = link_rows.left / sizeof(sk_link_row),
                 traits = trait_rows.left / sizeof(sk_trait_row);
    if (link_rows.failed || trait_rows.failed || traits > SK_MOST_TRAITS || count > INT32_MAX || inputs < 0 ||
        inputs > SK_MOST_INPUTS || outputs < 1 || outputs > INT16_MAX)
        return NULL;
    const sk_link_row *rows = (const sk_link_row *)link_rows.data;
    sk_link *links = SK_NEW(sk_link, count);
    for (size_t i = 0; i < count; i++)
        links[i] = (sk_link){(sk_node)rows[i].to_node, (sk_node)rows[i].from_node, rows[i].weight,
                             (uint32_t)rows[i].born & INT32_MAX, rows[i].enabled != 0};
    const char *fault;
    sk_genome *genome = sk_genome_from_links(inputs, outputs, links, (int)count, true, &fault);
    free(links);
    if (!genome) return NULL;
    genome->heritage = (sk_heritage){depth, (int)traits, {0}};
    for (size_t t = 0; t < traits; t++)
        genome->heritage.traits[t] = (uint8_t)((const sk_trait_row *)trait_rows.data)[t].level;
    return genome;
}
