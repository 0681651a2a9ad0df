/* Makes a bundle. The links of a block's genomes are first listed, each with its cell in a table of nodes by
 * sources. The cells that are in use then get their rows, and last the weights go into those. */
#include "cpu/bundle.h"

#include "brain/compile.h"

enum { MOST_NODES = SK_MOST_INPUTS + 1 + SK_MOST_OUTPUTS + SK_MOST_HIDDEN, LEAST_WIDTH = 4, MOST_WIDTH = 16 };

/* So many links are read before any is stored, since a load may have to wait for an earlier store's address.
 */
enum { AT_ONCE = 8 };

/* A sum with this is negative. */
#define LEFT_OUT (INT32_MIN / 2)

/* A link that is left out has cell 0, which belongs to no vector, and whose row is thrown away. */
typedef struct {
    float weight;
    uint32_t place; /* its cell times MOST_WIDTH, plus its lane within its vector */
} listed_link;

/* One vector's part of the table: a line of `sources` cells for each output, and then for each hidden node.
 */
typedef struct {
    int first_cell, sources;
    int hidden; /* the most that one of its genomes evaluates */
} sheet;

typedef struct {
    sk_bundle_store *store;
    const sk_kind_plan *kind;
    int width, vectors;
    sheet sheets[SK_BLOCK_LANES / LEAST_WIDTH];
    uint32_t *table; /* 1 for a cell in use, and then its row */
    listed_link *links, *end;
    /* For each node of a genome: the source that it is, and the first cell of its line. Either may be
     * LEFT_OUT. */
    int source_of[MOST_NODES], line_of[MOST_NODES];
    sk_walk walk;
} maker;

/* Starts to fetch a genome's links. */
static void fetch(const sk_genome *genome) {
    enum { LINE = 64, MOST = 2048 };
    for (size_t at = LINE; at < SK_MIN(sk_genome_bytes_with(genome->link_count, 0), MOST); at += LINE)
        __builtin_prefetch((const char *)genome + at);
}

static void lay_out_table(maker *m, const sk_genome *const *genomes, int count) {
    size_t links = AT_ONCE;
    int cells = 1;
    for (int v = 0; v < m->vectors; v++) {
        int hidden = 0;
        for (int lane = v * m->width; lane < SK_MIN((v + 1) * m->width, count); lane++) {
            if (!genomes[lane]) continue;
            fetch(genomes[lane]);
            hidden = SK_MAX(hidden, genomes[lane]->hidden);
            links += (size_t)genomes[lane]->link_count;
        }
        m->sheets[v] = (sheet){cells, m->kind->inputs + 1 + (m->kind->memory ? 0 : hidden), 0};
        cells += (m->kind->outputs + hidden) * m->sheets[v].sources;
    }
    m->store->scratch.size = 0;
    m->end = m->links =
        sk_buffer_grow(&m->store->scratch, links * sizeof *m->links + (size_t)cells * sizeof *m->table);
    m->table = memset(m->links + links, 0, (size_t)cells * sizeof *m->table);
}

static void number_fixed_nodes(maker *m) {
    const sk_kind_plan *kind = m->kind;
    const int inputs = kind->inputs - kind->memory;
    for (int node = 0; node <= inputs + kind->outputs; node++)
        m->source_of[node] =
            node < inputs && kind->silent[node] ? LEFT_OUT : sk_recurrent_source(inputs, kind->memory, node);
}

static void number_nodes(maker *m, const sk_genome *genome, sheet *own) {
    const int first_output = genome->inputs + 1, fixed = sk_genome_fixed_nodes(genome),
              memory = m->kind->memory;
    const int hidden = memory ? genome->hidden : sk_order_hidden(genome, &m->walk);
    own->hidden = SK_MAX(own->hidden, hidden);
    for (int node = first_output; node < fixed; node++)
        m->line_of[node] = own->first_cell + (node - first_output) * own->sources;
    for (int node = fixed; node < fixed + genome->hidden; node++) {
        const int place = memory ? node - fixed : m->walk.numbers[node] - first_output;
        m->source_of[node] =
            memory ? sk_recurrent_source(genome->inputs, memory, node) : first_output + place;
        m->line_of[node] = place < 0 ? LEFT_OUT : own->first_cell + (genome->outputs + place) * own->sources;
    }
}

static void list_links(maker *m, const sk_genome *genome, int column) {
    listed_link *end = m->end;
    for (const sk_gene *gene = genome->genes, *last = gene + genome->link_count; gene < last; gene++) {
        const int cell = m->line_of[gene->to] + m->source_of[gene->from];
        *end++ =
            (listed_link){gene->weight, (uint32_t)((SK_MAX(cell, 0) & -gene->enabled) * MOST_WIDTH + column)};
    }
    m->end = end;
}

static void mark_cells(const maker *m) {
    uint32_t *table = m->table;
    for (const listed_link *links = m->links, *end = m->end; links < end; links += AT_ONCE) {
        uint32_t cells[AT_ONCE];
#pragma GCC unroll 8
        for (int i = 0; i < AT_ONCE; i++) cells[i] = links[i].place / MOST_WIDTH;
#pragma GCC unroll 8
        for (int i = 0; i < AT_ONCE; i++) table[cells[i]] = 1;
    }
}

static void add_weights(const maker *m, sk_bundle bundle) {
    sk_buffer *all = &m->store->weights;
    const size_t width = (size_t)m->width, bytes = (bundle.rows + (size_t)1) * width * sizeof(float);
    memset(sk_buffer_grow_aligned(all, bytes), 0, bytes);
    all->size -= width * sizeof(float);
    m->table[0] = bundle.weights + bundle.rows;
    const uint32_t *table = m->table;
    float *weights = (float *)all->data;
    for (const listed_link *links = m->links, *end = m->end; links < end; links += AT_ONCE) {
        size_t places[AT_ONCE];
        float values[AT_ONCE];
#pragma GCC unroll 8
        for (int i = 0; i < AT_ONCE; i++) {
            places[i] = table[links[i].place / MOST_WIDTH] * width + links[i].place % MOST_WIDTH;
            values[i] = links[i].weight;
        }
#pragma GCC unroll 8
        for (int i = 0; i < AT_ONCE; i++) weights[places[i]] = values[i];
    }
}

/* Adds the step that sums a line of a vector's sheet into a row of values. Its cells get rows from *rows on.
 */
static void add_step(const maker *m, int vector, int line, int value, uint32_t *rows) {
    const sheet *own = &m->sheets[vector];
    const int lane = vector * m->width;
    uint32_t *cells = m->table + own->first_cell + (ptrdiff_t)line * own->sources, row = *rows;
    sk_buffer *code = &m->store->code;
    sk_step *step = sk_buffer_grow(code, sizeof *step + (size_t)own->sources * sizeof(uint16_t));
    uint16_t *next = (uint16_t *)sk_step_sources(step);
    for (int source = 0; source < own->sources; source++) {
        const uint32_t is_used = cells[source];
        cells[source] = row;
        *next = sk_code_place(source, lane);
        next += is_used;
        row += is_used;
    }
    *step = (sk_step){.terms = (uint16_t)(row - *rows), .to = sk_code_place(value, lane)};
    memcpy(step->row, rows, sizeof *rows);
    code->size = (size_t)((char *)next - code->data);
    *rows = row;
}

static void add_steps(const maker *m, sk_bundle *bundle) {
    sk_buffer *code = &m->store->code;
    const int outputs = m->kind->outputs;
    uint32_t rows = bundle->weights;
    for (int node = 0; node < bundle->hidden + outputs; node++) {
        const size_t head = code->size;
        const bool is_output = node >= bundle->hidden;
        uint16_t steps = 0;
        SK_PUT(code, steps);
        for (int v = 0; v < m->vectors; v++) {
            if (!is_output && node >= m->sheets[v].hidden) continue;
            add_step(m, v, is_output ? node - bundle->hidden : outputs + node, m->kind->inputs + 1 + node,
                     &rows);
            steps++;
        }
        memcpy(code->data + head, &steps, sizeof steps);
    }
    bundle->rows = rows - bundle->weights;
    bundle->code_room = (uint32_t)(code->size - bundle->code);
}

sk_bundle sk_bundle_make(sk_bundle_store *store, const sk_kind_plan *kind, const sk_genome *const *genomes,
                         int count, int width) {
    sk_bundle bundle = {.code = store->code.size, .weights = sk_bundle_rows_in(store, width)};
    maker m; /* too large to clear */
    m.store = store;
    m.kind = kind;
    m.width = width;
    m.vectors = (count + width - 1) / width;
    lay_out_table(&m, genomes, count);
    number_fixed_nodes(&m);
    for (int v = 0; v < m.vectors; v++) {
        const sk_genome *const *own = genomes + (ptrdiff_t)v * width;
        for (int column = 0; column < SK_MIN(width, count - v * width); column++) {
            if (!own[column]) continue;
            number_nodes(&m, own[column], &m.sheets[v]);
            list_links(&m, own[column], column);
        }
        bundle.hidden = SK_MAX(bundle.hidden, m.sheets[v].hidden);
    }
    memset(m.end, 0, AT_ONCE * sizeof *m.end);
    mark_cells(&m);
    add_steps(&m, &bundle);
    add_weights(&m, bundle);
    return bundle;
}

void sk_bundle_store_empty(sk_bundle_store *store) {
    store->code.size = store->weights.size = store->spare.size = 0;
}

void sk_bundle_store_free(sk_bundle_store *store) {
    sk_buffer_free(&store->code);
    sk_buffer_free(&store->weights);
    sk_buffer_free(&store->spare);
    sk_buffer_free(&store->scratch);
}
