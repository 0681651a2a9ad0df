#include "library/bounds.h"

#include "config/part.h"

static const sk_column columns[] = {SK_COLUMN(sk_bounds, least, "", "The input is never below this"),
                                    SK_COLUMN(sk_bounds, most, "", "The input is never above this")};
const sk_table sk_bounds_table = SK_TABLE("inputs", "", sk_bounds, columns);

void sk_bounds_collect(const sk_kind *kind, sk_buffer *rows) {
    for (const sk_sense *sense = kind->senses; sense < kind->senses + kind->sense_count; sense++) {
        const sk_part *part = sk_sense_part(sense);
        const sk_bounds bounds = part->bounds ? part->bounds(sense->own) : (sk_bounds){-INFINITY, INFINITY};
        for (int i = sk_sense_ports(kind, sense).width; i--;) SK_PUT(rows, bounds);
    }
}
