#include "cuda/handover.h"

#include "core/parallel.h"
#include "cuda/rounds.h"
#include "evolve/vary.h"

/* These only steer speed: the launches stop, and the host makes more room, when one is used up. */
enum { SPARE_HIDDEN = 4, CHILDREN_PER_MEMBER = 4, MOST_ROUNDS = 4096 };

bool sk_device_can_hold_rounds(const sk_setup *setups, int count) {
    bool any = false;
    for (const sk_setup *setup = setups; setup < setups + count; setup++) {
        if (setup->births && !setup->births->handover) return false;
        any |= setup->births != NULL;
    }
    return any;
}

/* One pass over a setup, which packs it unless `up` is NULL. */
typedef struct {
    const sk_setup *setup;
    sk_brain_plan brains;
    sk_round_places places;
    char *up;
    const char *device_up;
    sk_round_needs needs;
} packing;

static size_t take(size_t *used, size_t bytes) {
    *used += SK_ROUND_UP(bytes, 16);
    return *used - SK_ROUND_UP(bytes, 16);
}

static size_t add_genome(packing *p, sk_device_brood *brood, const sk_genome *genome) {
    const size_t place = p->places.rounds + take(&p->needs.bytes, sk_genome_bytes(genome));
    brood->most_links = SK_MAX(brood->most_links, genome->link_count);
    brood->most_hidden = SK_MAX(brood->most_hidden, genome->hidden);
    if (!p->up) return place;
    sk_genome *copy = memcpy(p->up + place, genome, sk_genome_bytes(genome));
    if (copy->shape)
        copy->shape = &((const sk_device_kind *)(p->device_up + p->places.kinds))[brood->breeding.kind].shape;
    return place;
}

static void add_holders(packing *p, sk_device_brood *brood, const sk_brood_view *view, int slots) {
    const size_t bytes = (size_t)slots * sizeof(sk_holder);
    brood->holders = p->places.rounds + take(&p->needs.bytes, bytes);
    sk_holder *holders = p->up ? memset(p->up + brood->holders, 0, bytes) : NULL;
    for (int slot = 0; slot < view->held; slot++) {
        if (view->holders[slot] == SK_NONE) continue;
        const sk_individual *member = &view->population->members[view->holders[slot]];
        const size_t genome = add_genome(p, brood, member->genome);
        if (holders)
            holders[slot] =
                (sk_holder){genome, member->id, member->species,
                            sk_kind_spawns(view->kind) ? 0 : sk_genome_enabled_links(member->genome)};
    }
}

static void add_suitors(packing *p, sk_device_brood *brood, double range, int slots) {
    const sk_suitors grid = brood->grid = sk_suitors_plan(&p->setup->plan->space, range, slots);
    brood->firsts = take(&p->needs.work_bytes, (size_t)grid.cols * (size_t)grid.rows * sizeof(int));
    brood->suitors = take(&p->needs.work_bytes, (size_t)slots * sizeof(sk_suitor));
    brood->mates = take(&p->needs.work_bytes, (size_t)slots * sizeof(int));
    p->needs.has_mates = true;
}

static sk_device_brood add_brood(packing *p, const sk_brood_view *view, int rounds) {
    const int k = view->breeding.kind;
    const sk_plan *plan = p->setup->plan;
    const sk_kind_plan *kind = &plan->kinds[k];
    const sk_neat *neat = &view->kind->neat;
    const int words = (kind->count + 31) / 32;
    sk_device_brood brood = {.breeding = view->breeding,
                             .kept_free = view->kept_free,
                             .least_energy = p->setup->births->least_energy[k],
                             .hidden_limit = INT32_MAX};
    brood.marks = take(&p->needs.work_bytes, (size_t)words * sizeof(sk_slot_marks));
    if (!sk_kind_spawns(view->kind))
        brood.fitness = take(&p->needs.work_bytes, (size_t)kind->count * sizeof(double));
    else if (view->kind->spawning.mate_range > 0)
        add_suitors(p, &brood, view->kind->spawning.mate_range, kind->count);
    add_holders(p, &brood, view, kind->count);
    if (view->kind->persistence.regrow_lost_species) {
        sk_genome *blank = sk_vary_blank(view->population->inputs, view->population->outputs, neat);
        brood.blank = add_genome(p, &brood, blank);
        free(blank);
    }
    if (!kind->layers.count) {
        const int most = neat->add_node_rate > 0 ? SK_MAX(neat->max_hidden_nodes, brood.most_hidden)
                                                 : brood.most_hidden,
                  hidden = SK_MIN(brood.most_hidden + SPARE_HIDDEN, most);
        if (hidden < most) brood.hidden_limit = hidden;
        p->needs.value_rows = SK_MAX(p->needs.value_rows, sk_plan_values(kind, hidden));
    }
    const int64_t children =
        SK_MIN(CHILDREN_PER_MEMBER * (view->held + INT64_C(32)), (int64_t)rounds * kind->count);
    p->needs.log_bytes += (size_t)children * (size_t)sk_child_bytes(plan, &p->brains, k, view->kind,
                                                                    brood.most_links, brood.most_hidden);
    p->needs.slots += kind->count;
    p->needs.warps = SK_MAX(p->needs.warps, view->held / 32 + 1);
    return brood;
}

static void add_setup(packing *p) {
    const sk_plan *plan = p->setup->plan;
    sk_births *births = p->setup->births;
    const int count = (plan->ticks - 1) / births->interval;
    sk_device_rounds rounds = {.last_tick = births->last_tick};
    sk_brain_plan_make(&p->brains, plan);
    p->needs = (sk_round_needs){.settings = births->handover->view(births, 0).kind,
                                .kind_bytes = (size_t)plan->kind_count * sizeof(sk_device_kind),
                                .log_bytes = (size_t)SK_MIN(count, MOST_ROUNDS) * sizeof(sk_logged_round)};
    take(&p->needs.bytes, sizeof rounds);
    for (int k = 0; k < plan->kind_count; k++) {
        const sk_brood_view view = births->handover->view(births, k);
        if (!sk_kind_persists(view.kind)) continue;
        rounds.broods[k] = add_brood(p, &view, count);
        rounds.next_id = *view.breeding.next_id;
    }
    if (p->up) memcpy(p->up + p->places.rounds, &rounds, sizeof rounds);
}

sk_round_needs sk_handover_measure(const sk_setup *setup) {
    packing p = {.setup = setup};
    add_setup(&p);
    return p.needs;
}

void sk_handover_pack(const sk_setup *setup, sk_round_places places, bool with_kinds, char *up,
                      const char *device_up) {
    add_setup(&(packing){.setup = setup, .places = places, .up = up, .device_up = device_up});
    for (int k = 0; with_kinds && k < setup->plan->kind_count; k++) {
        const sk_brood_view view = setup->births->handover->view(setup->births, k);
        const sk_shape *shape = sk_layers_shape(&view.kind->neat.form);
        ((sk_device_kind *)(up + places.kinds))[k] =
            (sk_device_kind){*view.kind, {NULL, shape ? shape->output_links : 0}, view.foods};
    }
}

static void swap(uint32_t *a, uint32_t *b) {
    const uint32_t word = *a;
    *a = *b;
    *b = word;
}

/* Swaps a slot's present words with those that the log kept of the creature before this child. */
static void swap_slot(const sk_world *world, sk_logged_child *child, int inherited) {
    const sk_plan *plan = world->setup.plan;
    const sk_kind_plan *kind = &plan->kinds[child->note.k];
    const int slot = kind->first + child->note.slot;
    uint32_t *logged = (uint32_t *)(child + 1);
    for (int row = 0; row < plan->rows; row++)
        swap(logged++, (uint32_t *)sk_state_ints(world->state, row) + slot);
    for (int w = 0; w < inherited; w++)
        swap(logged++, (uint32_t *)sk_weights_of(kind, world->state, slot) + w);
}

static void take_round(const sk_world *world, sk_logged_round *round) {
    const sk_plan *plan = world->setup.plan;
    sk_births *births = world->setup.births;
    char *at = (char *)(round + 1);
    births->handover->take_round(births, round->tick, round->alive);
    for (int k = 0; k < plan->kind_count; k++) {
        if (!round->children[k]) continue;
        const sk_kind *kind = births->handover->view(births, k).kind;
        const sk_shape *shape = sk_layers_shape(&kind->neat.form);
        const int inherited = sk_inherited_weights(&plan->kinds[k], kind);
        for (int i = 0; i < round->children[k]; i++, at += round->child_bytes[k]) {
            sk_logged_child *child = (sk_logged_child *)at;
            sk_genome *genome = sk_logged_genome(child, plan, inherited);
            genome->shape = shape;
            swap_slot(world, child, inherited);
            births->handover->take_child(births, world, child->note, genome);
            swap_slot(world, child, inherited);
        }
    }
}

typedef struct {
    const sk_world *worlds;
    sk_buffer *rounds; /* (worlds): pointers into the log */
} sorted_log;

static void take_world(void *context, int w) {
    const sorted_log *log = context;
    sk_buffer *rounds = &log->rounds[w];
    for (size_t i = 0; i < rounds->size / sizeof(sk_logged_round *); i++)
        take_round(&log->worlds[w], ((sk_logged_round **)rounds->data)[i]);
    sk_buffer_free(rounds);
}

void sk_handover_take_log(sk_world *worlds, int count, char *log, size_t bytes, int threads) {
    sorted_log sorted = {worlds, SK_NEW(sk_buffer, count)};
    for (size_t at = 0; at < bytes; at += sizeof(sk_logged_round)) {
        sk_logged_round *round = (sk_logged_round *)(log + at);
        *(sk_logged_round **)sk_buffer_grow(&sorted.rounds[round->world], sizeof(sk_logged_round *)) = round;
        for (int k = 0; k < SK_MOST_KINDS; k++)
            at += (size_t)round->children[k] * (size_t)round->child_bytes[k];
    }
    sk_parallel_for(count, threads, take_world, &sorted);
    free(sorted.rounds);
}
