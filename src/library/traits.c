#include "library/traits.h"

#include "core/memory.h"
#include "core/text.h"

#include <skerry.h>

void sk_trait_columns_add(sk_trait_columns *traits, const sk_form *form, size_t rows, sk_buffer *columns) {
    *traits = (sk_trait_columns){0};
    for (int t = 0; t < form->trait_count; t++) {
        traits->names[t] = sk_format("traits.%s", form->traits[t].name);
        traits->values[t] = SK_NEW(double, rows);
        SK_PUT(columns, ((skerry_column){traits->names[t], "the trait's", "What the member inherited",
                                         SKERRY_FLOAT64, traits->values[t]}));
    }
}

void sk_trait_columns_set(const sk_trait_columns *traits, size_t row, const sk_form *form,
                          const sk_genome *genome) {
    for (int t = 0; t < form->trait_count; t++)
        traits->values[t][row] = sk_trait_value(&form->traits[t], genome->heritage.traits[t]);
}

void sk_trait_columns_free(sk_trait_columns *traits) {
    for (int t = 0; t < SK_MOST_TRAITS; t++) {
        free(traits->names[t]);
        free(traits->values[t]);
    }
}
