/* The steps of a tick in SIMD lanes. The build gives SK_WIDTH, and SK_KERNELS as the name of the table. */
#include "cpu/brains.h"
#include "cpu/engine.h"
#include "cpu/layers.h"
#include "cpu/maps.h"
#include "cpu/nearest.h"
#include "cpu/neighbours.h"
#include "cpu/pairs.h"
#include "cpu/ranking.h"
#include "cpu/shortlist.h"

typedef struct {
    const sk_index *indexes;
    sk_worker *worker;
    const sk_neighbour *first, *end;
    uint64_t unranked; /* the lanes that a ranked query has left to its pairs */
} finder;

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define SK_EACH_NEIGHBOUR(other, b)                                       \
    for (const sk_neighbour *other = ((finder *)(b)->backend)->first,     \
                            *other##_end = ((finder *)(b)->backend)->end; \
         other < other##_end; other++)
/* NOLINTEND(bugprone-macro-parentheses) */

SK_RULE sk_lookers lookers_of(const sk_block *b) {
    const sk_space *space = &b->tick.plan->space;
    return (sk_lookers){sk_self(b).x,
                        sk_self(b).y,
                        b->slot,
                        sk_body_row(b, SK_SIGHT2),
                        b->n,
                        space->pixel_x,
                        space->pixel_y,
                        b->query->target == b->k,
                        b->query->enough,
                        b->slot + SK_PLACE_ROW * SK_LANES,
                        b->tick.slot_bits};
}

/* A lane whose first rank is out of range need not search. */
SK_RULE void sk_find_nearest(sk_block *b) {
    const finder *f = b->backend;
    const sk_index *index = &f->indexes[b->query->target];
    const sk_lookers lookers = lookers_of(b);
    float *range2 = b->locals->range2;
    if (b->query->ranked && !lookers.enough) {
        float *first2 = f->worker->ranks + (ptrdiff_t)2 * SK_LANES;
        SK_EACH_BIT (i, f->unranked) first2[i] = 0;
        SK_EACH (i, b->n)
            range2[i] = sk_pick(sk_least(first2[i], lookers.sight2[i]) > range2[i], -1, range2[i]);
    }
    sk_search_nearest(index, &lookers, range2, f->worker->vacant, &b->locals->seen);
    b->seen_slots = (const int *)index->slot;
    if (!sk_index_is_far(index)) return;
    const sk_sighting *seen = &b->locals->seen;
    const float reach = b->query->nearest_range.within;
    SK_EACH_WHERE (i, b, seen->d2[i] < reach * reach) __builtin_prefetch(index->slot + seen->place[i]);
}

#include "world/control.h"
#include "world/tick.h"

/* Lanes from `first` to `end`, as a block. */
SK_RULE sk_block part_of(const sk_block *b, int first, int end) {
    sk_block part = *b;
    part.n = end - first;
    part.locals = NULL;
    part.rows += first;
    part.scratch += first;
    part.slot += first;
    part.range2 += first;
    part.body += first;
    part.values += first;
    part.ranks += first;
    return part;
}

SK_RULE void note_looks(const sk_block *b, sk_looker *looks) {
    const float *rows[4] = {sk_temporary(b, b->query->facing.x), sk_temporary(b, b->query->facing.y),
                            sk_body_row(b, SK_SIGHT2), sk_body_row(b, SK_PER_SIGHT)};
    for (int lane = 0; lane < b->n; lane += SK_WIDTH) {
        sk_floats words[4];
        for (int n = 0; n < 4; n++) words[n] = (sk_floats)sk_load(rows[n] + lane);
        sk_store_records(looks + lane, words);
    }
}

/* Ranks the neighbours of the lanes that it can, and takes their ranges away. */
SK_RULE void rank_neighbours(const sk_block *b, const sk_index *index, const sk_lookers *lookers) {
    finder *f = b->backend;
    float *range2 = b->locals->range2;
    f->unranked = sk_search_ranks(index, lookers, range2, b->query->ranked, f->worker->ranks);
    SK_EACH (i, b->n) range2[i] = -1;
    SK_EACH_BIT (i, f->unranked) range2[i] = lookers->sight2[i];
}

SK_RULE void sk_visit_neighbours(sk_block *b, sk_phase phase) {
    finder *f = b->backend;
    const sk_query *query = b->query;
    const sk_index *index = &f->indexes[query->target];
    const sk_lookers lookers = lookers_of(b);
    const bool faces = phase == SK_ON_NEIGHBOURS && query->facing.x != query->facing.y;
    sk_buffer *listed = &f->worker->pairs;
    _Alignas(64) sk_looker looks[SK_LANES];
    sk_shortlist shortlist;
    if (faces) note_looks(b, looks);
    const bool ranks = phase == SK_ON_NEIGHBOURS && query->ranked;
    if (ranks) rank_neighbours(b, index, &lookers);
    const bool has_pairs = !ranks || f->unranked;
    if (index->listed && has_pairs) {
        sk_field_of_view view = {.behind = query->behind};
        if (view.behind < SK_FAR)
            view.x = sk_temporary(b, query->facing.x), view.y = sk_temporary(b, query->facing.y);
        sk_shortlist_make(&shortlist, index, &lookers, b->range2, view);
    }
    for (sk_listing found = {0}; found.end < b->n;) {
        found = !has_pairs      ? (sk_listing){0, b->n, 0}
                : index->listed ? sk_shortlist_pairs(&shortlist, &lookers, found.end, listed)
                                : sk_grid_pairs(&index->grid, &lookers, b->range2, found.end, listed);
        f->end =
            sk_pairs_lay_out(listed, found.count, faces ? looks + found.first : NULL, &f->worker->neighbours);
        f->first = (const sk_neighbour *)f->worker->neighbours.data;
        const sk_block part = part_of(b, found.first, found.end);
        sk_run(&part, query->neighbours, phase);
    }
}

/* The block that starts at lane `first`, as far as lane `end`. */
SK_RULE sk_block block_at(const sk_engine *engine, int k, int thread, int first, int end, sk_locals *locals,
                          finder *f) {
    const sk_lanes *lanes = &engine->kinds[k];
    const sk_plan *plan = engine->tick.plan;
    uint32_t *rows = sk_lanes_at(lanes, first, SK_LANE_ROWS);
    return (sk_block){.tick = engine->tick,
                      .kind = lanes->kind,
                      .k = k,
                      .n = sk_block_length(first, end, SK_WIDTH),
                      .rows = rows,
                      .scratch = rows + (ptrdiff_t)plan->rows * SK_LANES,
                      .slot = (const int *)sk_lanes_at(lanes, first, SK_SLOT_ROW),
                      .body = lanes->kind->varies ? (const float *)rows + (ptrdiff_t)plan->body_row * SK_LANES
                                                  : lanes->body[0],
                      .values =
                          engine->workers[thread].values + (ptrdiff_t)lanes->kind->temporaries * SK_LANES,
                      .locals = locals,
                      .ranks = engine->workers[thread].ranks,
                      .backend = f};
}

/* For the block that starts at lane `first`, in whichever way its brains lie (brains.h). Sets b->outputs. */
SK_RULE void think(sk_block *b, const sk_lanes *lanes, const sk_share *share, int first) {
    const sk_kind_plan *kind = b->kind;
    if (!kind->layers.count) {
        b->outputs = sk_bundle_run(&share->store, lanes->bundles[first / SK_LANES], kind, b->values);
    } else if (lanes->weights) {
        sk_think_in_layers(b, sk_brains_rows(lanes, first), (size_t)b->n);
        if (kind->learns) sk_learn(b, sk_brains_rows(lanes, first), (size_t)b->n);
    } else {
        for (int lane = 0; lane < b->n; lane += SK_WIDTH) {
            const uint32_t alive = sk_lanes_nonzero(sk_load(sk_self(b).status + lane) == SK_ALIVE);
            if (alive) sk_layers_run(kind, lanes->genomes + first + lane, alive, b->values + lane);
        }
        b->outputs = b->values + (ptrdiff_t)(kind->inputs + 1 + kind->layers.hidden) * SK_LANES;
    }
}

/* A kind with more lanes than this is not in the nearer caches. */
enum { CACHED_LANES = 4096 };

/* Starts to fetch some rows of the block that starts at lane `first`. */
SK_RULE void fetch_rows(const sk_lanes *lanes, int first, int row, int count) {
    for (size_t n = 0; n < (size_t)count; n++)
        sk_prefetch(lanes->blocks,
                    ((size_t)first / SK_LANES * lanes->block_words + ((size_t)row + n) * SK_LANES) *
                        sizeof(int),
                    SK_LANES * sizeof(int));
}

/* The first lane of a block of a share that no thread has begun to decide. */
SK_RULE int take_block(const sk_engine *engine, sk_share *share) {
    return share->first + (engine->team > 1 ? sk_atomic_add(&share->taken, SK_LANES)
                                            : (share->taken += SK_LANES) - SK_LANES);
}

static void decide(const sk_engine *engine, int k, int number, int thread) {
    const sk_lanes *lanes = &engine->kinds[k];
    sk_share *share = &lanes->shares[number];
    finder f = {.indexes = engine->indexes, .worker = &engine->workers[thread]};
    const int end = SK_MIN(share->end, lanes->living);
    sk_locals locals;
    for (int first; (first = take_block(engine, share)) < end;) {
        if (lanes->living > CACHED_LANES) {
            fetch_rows(lanes, first + SK_LANES, SK_SLOT_ROW, 1);
            fetch_rows(lanes, first + SK_LANES, SK_LANE_ROWS + SK_X_ROW, 2);
            fetch_rows(lanes, first + SK_LANES, SK_LANE_ROWS + SK_STATUS_ROW, 1);
            if (!lanes->kind->layers.count) sk_bundle_fetch(&share->store, lanes->bundles[first / SK_LANES]);
        }
        sk_block b = block_at(engine, k, thread, first, end, &locals, &f);
        sk_perceive(&b);
        think(&b, lanes, share, first);
        sk_obey(&b, &engine->group.worlds[0]->setup);
        sk_intend(&b);
    }
}

/* Perceiving leaves claims in the scratch, which the next tick must make afresh. */
static void sense(const sk_engine *engine, int k, int thread) {
    const sk_lanes *lanes = &engine->kinds[k];
    const sk_share *share = &lanes->shares[thread];
    finder f = {.indexes = engine->indexes, .worker = &engine->workers[thread]};
    sk_locals locals;
    for (int first = share->first, end = SK_MIN(share->end, lanes->living); first < end; first += SK_LANES) {
        sk_block b = block_at(engine, k, thread, first, end, &locals, &f);
        sk_perceive(&b);
        sk_report_inputs(&b, &engine->group.worlds[0]->setup);
        memset(b.scratch, 0, (size_t)b.tick.plan->scratch_rows * SK_LANES * sizeof *b.scratch);
    }
}

static void touch(const sk_engine *engine, int k, int thread) {
    const sk_lanes *lanes = &engine->kinds[k];
    const sk_share *share = &lanes->shares[thread];
    finder f = {.indexes = engine->indexes, .worker = &engine->workers[thread]};
    sk_locals locals;
    for (int first = share->first, end = SK_MIN(share->end, lanes->living); first < end; first += SK_LANES) {
        sk_block b = block_at(engine, k, thread, first, end, &locals, &f);
        sk_touch(&b);
    }
}

SK_RULE void note_mover(sk_share *share, int lane) {
    *(int *)sk_buffer_grow(&share->movers, sizeof lane) = lane;
}

/* Those that stay in their cells note where they now are. The rest are left to sk_index_update. */
SK_RULE void note_moves(const sk_engine *engine, const sk_block *b, sk_share *share, int first) {
    const sk_index *living = &engine->indexes[b->k], *corpses = living + SK_CORPSES;
    const sk_state self = sk_self(b);
    const int *cell = b->slot + SK_CELL_ROW * SK_LANES, *place = b->slot + SK_PLACE_ROW * SK_LANES;
    const sk_cells ours = sk_index_cells(living, &engine->group),
                   theirs = sk_index_cells(corpses, &engine->group);
    _Alignas(64) int now[SK_LANES];
    SK_EACH (i, b->n) now[i] = sk_index_cell(ours, sk_is_alive(self, i), b->slot[i], self.x[i], self.y[i]);
    if (corpses->sought && b->tick.plan->remains_row != SK_NONE) {
        const int *remains = sk_field_ints(b, b->tick.plan->remains_row);
        SK_EACH (i, b->n)
            now[i] += sk_index_cell(theirs, !sk_is_alive(self, i) & (remains[i] != 0), b->slot[i], self.x[i],
                                    self.y[i]);
    }
    uint32_t *x = living->x, *y = living->y;
    SK_EACH_WHERE (i, b, cell[i] > 0) {
        const int at = place[i];
        x[at] = self.x[i];
        y[at] = self.y[i];
    }
    SK_EACH_WHERE (i, b, now[i] != cell[i]) note_mover(share, first + (int)i);
}

/* A bit for each lane that is neither alive nor a corpse. */
SK_RULE uint64_t free_lanes(const sk_block *b) {
    const int *remains = sk_field_ints(b, b->tick.plan->remains_row);
    return SK_LANES_WHERE(i, b->n, !sk_is_alive(sk_self(b), i) & !remains[i]);
}

SK_RULE uint64_t living_lanes(const sk_block *b) {
    return SK_LANES_WHERE(i, b->n, sk_is_alive(sk_self(b), i));
}

/* Marks the slots of the lanes that are ready to spawn, and gives them their places, for the round that
 * follows. */
SK_RULE void offer_parents(const sk_engine *engine, const sk_block *b, int thread, float least_energy) {
    const float *drain = sk_body_row(b, SK_DRAIN);
    uint64_t *ready = (uint64_t *)engine->workers[thread].ready.data;
    const sk_state self = sk_self(b), home = engine->group.worlds[0]->state;
    SK_EACH_WHERE (i, b, sk_is_ready_to_spawn(self, i, drain[i], least_energy)) {
        home.x[b->slot[i]] = self.x[i];
        home.y[b->slot[i]] = self.y[i];
        ready[(unsigned)b->slot[i] / 64] |= 1ull << b->slot[i] % 64;
    }
}

/* Where there are rounds of births, a lane is flushed as it dies, and again as its
 * corpse goes. Such a world persists, and so has a row for corpses. */
static void act(const sk_engine *engine, int k, int thread) {
    const sk_lanes *lanes = &engine->kinds[k];
    const sk_births *births = engine->group.worlds[0]->setup.births;
    const bool flushes = lanes->kind->thinks && births;
    const sk_index *index = &engine->indexes[k];
    const bool is_far = sk_index_is_far(index);
    sk_share *share = &lanes->shares[thread];
    sk_locals locals;
    share->taken = 0;
    for (int first = share->first; first < share->end; first += SK_LANES) {
        const sk_block b = block_at(engine, k, thread, first, share->end, &locals, NULL);
        const uint64_t lived = flushes ? living_lanes(&b) : 0, were_free = flushes ? free_lanes(&b) : 0;
        for (int i = 0; is_far && i < b.n; i++)
            sk_prefetch(index->x, sizeof(int) * (unsigned)b.slot[SK_PLACE_ROW * SK_LANES + i], 1);
        if (lanes->packed > CACHED_LANES) {
            fetch_rows(lanes, first + SK_LANES, 0, SK_LANE_ROWS + SK_FIXED_ROWS);
            fetch_rows(lanes, first + SK_LANES, SK_LANE_ROWS + b.tick.plan->rows, b.tick.plan->scratch_rows);
        }
        sk_act(&b);
        note_moves(engine, &b, share, first);
        if (!flushes) continue;
        SK_EACH_BIT (i, (lived ^ living_lanes(&b)) | (were_free ^ free_lanes(&b)))
            sk_lanes_flush_one(lanes, first + (int)i);
        if (sk_engine_next_round(engine)) offer_parents(engine, &b, thread, births->least_energy[k]);
    }
}

/* Changes the plants of one vector, and returns when one of them next returns. */
SK_RULE int regrow_vector(const sk_engine *engine, int k, int thread, int first, int tick) {
    const sk_block b = block_at(engine, k, thread, first, first + SK_WIDTH, NULL, NULL);
    const sk_state self = sk_self(&b);
    const sk_ints due = sk_load(self.due), never = sk_splat(INT32_MAX);
    int soonest = sk_least_lane(sk_if_equal(sk_load(self.status), sk_splat(SK_ALIVE), never,
                                            sk_if_less(sk_splat(tick), due, due, never)));
    SK_EACH_OF_WHERE (i, SK_WIDTH, sk_plant_changes(&b, i, tick)) {
        sk_plant_change(&b, i, tick);
        note_mover(&engine->kinds[k].shares[thread], first + (int)i);
        soonest = SK_MIN(soonest, sk_is_alive(self, i) ? INT32_MAX : self.due[i]);
    }
    return soonest;
}

/* Only the vectors that wake are read. They are listed first, so that their rows can be fetched meanwhile. */
static void regrow(const sk_engine *engine, int k, int thread) {
    const sk_lanes *lanes = &engine->kinds[k];
    const sk_share *share = &lanes->shares[thread];
    const int tick = engine->tick.status->tick, end = (share->end + SK_WIDTH - 1) / SK_WIDTH;
    const int rows[] = {SK_SLOT_ROW, SK_LANE_ROWS + SK_STATUS_ROW, SK_LANE_ROWS + SK_DUE_ROW,
                        SK_LANE_ROWS + engine->tick.plan->rows + SK_CLAIMED};
    uint32_t *wakes = engine->tick.wakes + lanes->first_lane / SK_WIDTH;
    for (int next = share->first / SK_WIDTH; next < end;) {
        int woken[SK_LANES] = {0}, count = 0;
        for (; next < end && count < SK_LANES; next++) {
            woken[count] = next;
            count += (int)wakes[next] <= tick;
        }
        for (int n = 0; end > SK_CACHED_BUCKETS && n < count; n++)
            for (int row = 0; row < SK_COUNT(rows); row++)
                __builtin_prefetch(sk_lanes_at(lanes, woken[n] * SK_WIDTH, rows[row]));
        for (int n = 0; n < count; n++)
            wakes[woken[n]] = (uint32_t)regrow_vector(engine, k, thread, woken[n] * SK_WIDTH, tick);
    }
}

static void sift(sk_index *index, int worlds, bool moved) {
    for (int w = 0; w < worlds; w++) {
        if (!moved && !index->changed[w]) continue;
        if (index->sifted) sk_sieve_make(index, w);
        if (index->striped) sk_stripes_make(index, w, index->grid.shift);
        index->changed[w] = false;
    }
}

const sk_kernels SK_KERNELS = {SK_WIDTH, decide, sense, touch, act, regrow, sk_maps_advance_rows, sift};
