/* How a team takes a bundle of worlds from the queue, brings it into its own memory, and puts it back. */
#ifndef SK_CUDA_QUEUE_CUH
#define SK_CUDA_QUEUE_CUH

#include "cuda/team.cuh"

/* A launch ends after about this many cycles, which is under a second, and the host then launches again. */
#define LAUNCH_CYCLES (1ll << 30)

SK_DEVICE bool is_late(const sk_team_state *team) {
    return clock64() - team->start > LAUNCH_CYCLES;
}

/* Lists the words of the masks: first those of the kinds that act, and then the others. In lane k, `bits` is
 * how many bits kind k takes, and `first_group` is its first group or SK_NONE. */
template <sk_kernel_form form>
SK_DEVICE void list_words(member<form> &me, const sk_plan *plan, int bits, int first_group) {
    const int lane = sk_afresh(lane_of(me));
    int words = 0;
#pragma unroll 1
    for (int at = 0; at < 2 * plan->kind_count; at++) {
        const int k = at < plan->kind_count ? at : at - plan->kind_count;
        const int end = sk_from_lane(bits, k), group = sk_from_lane(first_group, k);
        if (plan->kinds[k].acts != (at < plan->kind_count)) continue;
        const sk_mask_range range = me.team->ranges[k];
        const int log = sk_is_bundled(form) ? sk_bits_log(range.count) : 31;
#pragma unroll 1
        for (int bit = lane; bit - lane < end; bit += SK_WARP) {
            const int w = bit >> log, i = bit - (w << log);
            const uint32_t lanes = sk_lanes_where(bit < end && i < range.count);
            if (lanes && !lane)
                me.mask_words[words] = {thing<form>::in(w, k, w * plan->slots + range.first_slot + i).word,
                                        lanes, group == SK_NONE ? SK_NONE : 2 * group + bit / 32,
                                        SK_MIN(log, 5)};
            words += lanes != 0;
        }
        if (plan->kinds[k].acts && !lane) me.team->creature_words = words;
    }
    if (!lane) me.team->words = words;
}

/* Fits the index to the slots that are held. */
template <sk_kernel_form form>
SK_DEVICE void fit_index(const sk_job &job, member<form> &me, const sk_device_plan *plan, int worlds) {
    const int k = sk_afresh(lane_of(me));
    const bool is_kind = k < plan->plan.kind_count, is_searched = plan->searched_kinds >> k & 1;
    int count = 0;
#pragma unroll 1
    for (int w = 0; is_kind && w < worlds; w++)
        count = max(count, ((const sk_device_setup *)job.up)[me.team->worlds[w].place.number].held[k]);
    const int bits = count ? sk_bits_of_kind(worlds, count) : 0, groups = is_searched ? (bits + 63) / 64 : 0,
              first_group = sk_sum_up_to_lane(groups) - groups,
              own_groups = is_searched ? (count + 63) / 64 : 0;
    if (is_kind) {
        const int first = plan->plan.kinds[k].first;
        me.team->ranges[k] = {first, first + 64 * own_groups, first_group + own_groups, count};
    }
    if (k < SK_MOST_TARGETS) me.team->totals[k] = 0;
    __syncwarp();
    if (form != SK_IN_CELLS) list_words(me, &plan->plan, bits, is_searched ? first_group : SK_NONE);
}

SK_DEVICE void take_world(const sk_job &job, sk_world_in_hand *world, int number) {
    sk_device_status *saved = sk_device_statuses(job.down) + number;
    const char *words = (char *)words_of(job, (const sk_device_setup *)job.up + number);
    world->place = {number, (unsigned)((size_t)(words - job.down) / SK_LINE_BYTES)};
    world->status = saved->status;
    world->begun = saved->advance != 0;
    world->played = SK_NONE;
    world->stop = false;
    if (saved->advance != job.advance)
        saved->last_tick = saved->status.tick + SK_MIN(job.ticks, INT32_MAX - saved->status.tick);
    saved->advance = job.advance;
    world->last_tick = saved->last_tick;
}

/* The clerks' warp takes the next bundle that has work left in this advance. */
template <sk_kernel_form form> SK_DEVICE void take_bundle(const sk_job &job, member<form> &me) {
    sk_launch_status *launch = (sk_launch_status *)job.down;
    sk_team_state *team = me.team;
    const int lane = sk_afresh(lane_of(me)), size = sk_is_bundled(form) ? job.shape.bundle : 1;
    const bool late = team->bundle.worlds && is_late(team); /* every launch makes some progress */
    int number = SK_NONE, bundle = 0;
    for (bool has_work = false; !sk_lanes_where(has_work);) {
        bundle = sk_from_lane(lane ? 0 : atomicAdd(&launch->next_bundle, 1), 0);
        if (bundle >= job.bundles) break;
        number = lane < size ? ((const int *)(job.up + job.numbers))[bundle * size + lane] : SK_NONE;
        if (number == SK_NONE) continue;
        const sk_device_status *saved = sk_device_statuses(job.down) + number;
        has_work =
            saved->advance != job.advance || !(saved->status.over || saved->status.tick >= saved->last_tick);
    }
    if (bundle >= job.bundles || sk_lanes_where(late)) {
        if (!lane) team->bundle.worlds = 0;
        if (!lane && bundle < job.bundles) launch->unfinished = 1;
        return;
    }
    if (number != SK_NONE) take_world(job, team->worlds + lane, number);
    const int worlds = __popc(sk_lanes_where(number != SK_NONE));
    const size_t place = ((const sk_device_setup *)job.up)[sk_from_lane(number, 0)].plan;
    const sk_device_plan *plan = (const sk_device_plan *)(job.up + place);
    if (!lane) {
        team->bundle = {worlds, (unsigned)(place / 16), (unsigned)plan->plan.slots,
                        (unsigned)(size * plan->plan.slots)};
        team->played = false;
    }
    __syncwarp();
    fit_index(job, me, plan, worlds);
}

/* The words that the thread's world starts this launch from, or NULL for all 0. */
template <sk_kernel_form form>
SK_DEVICE const uint32_t *source_of(const sk_job &job, const member<form> &me) {
    return me.world->begun     ? me.home.x
           : me.setup->carried ? (const uint32_t *)(job.up + me.setup->carried)
                               : NULL;
}

/* Copies what is not copied slot by slot: a world's rows where it is played in place, its maps, and
 * networks. */
template <sk_kernel_form form> SK_DEVICE void enter_world(const sk_job &job, member<form> &me) {
    const sk_plan *plan = me.tick.plan;
    const uint32_t *from = source_of(job, me);
    const size_t row_words = (size_t)plan->rows * (size_t)plan->slots,
                 end =
                     me.world->begun && !sk_all_is_near(&me.index) ? 0 : row_words + (size_t)plan->map_words;
    uint32_t *to = me.tick.maps - row_words;
#pragma unroll 1
    for (size_t word = (sk_is_bundled(form) ? row_words : 0) + (size_t)me.rank; word < end;
         word += (size_t)me.size)
        to[word] = from               ? from[word]
                   : word < row_words ? 0
                                      : sk_maps_first_word(plan, (int)(word - row_words));
#pragma unroll 1
    EACH_OF (word, me, sk_all_is_near(&me.index) ? (int)(me.setup->network_bytes / 8) : 0)
        ((uint64_t *)me.networks)[word] = ((const uint64_t *)(job.up + me.setup->networks))[word];
}

/* Copies one slot's word of each of `count` rows. */
template <class T>
SK_DEVICE void copy_column(T *to, size_t to_stride, const T *from, size_t from_stride, int count) {
#pragma unroll 4
    for (; count; count--, to += to_stride, from += from_stride) *to = *from;
}

SK_DEVICE void clear_column(uint32_t *to, size_t stride, int count) {
#pragma unroll 2
    for (; count; count--, to += stride) *to = 0;
}

/* NULL for a slot with no member. */
template <sk_kernel_form form>
SK_DEVICE const sk_network *network_of(const sk_job &job, const member<form> &me, const sk_block *b) {
    const char *table = job.up + me.setup->networks;
    if (!b->kind->thinks || !place_of(table, b)) return NULL;
    if (!(me.index.plan->brains.wide_kinds >> b->k & 1)) return network_in(table, b);
    return (const sk_network *)(job.up + (size_t)place_of(table, b) * 16);
}

template <sk_kernel_form form> SK_DEVICE void enter_rows(const sk_job &job, member<form> &me, int slot) {
    const sk_plan *plan = me.tick.plan;
    const uint32_t *from = source_of(job, me);
    const size_t stride = me.tick.stride, own = (size_t)(slot - me.tick.first_slot);
    if (sk_is_bundled(form) && from)
        copy_column(me.tick.rows + slot, stride, from + own, (size_t)plan->slots, plan->rows);
    else if (sk_is_bundled(form))
        clear_column(me.tick.rows + slot, stride, plan->rows);
    clear_column(me.tick.scratch + slot, stride, plan->scratch_rows);
    me.tick.winners[slot] = SK_NO_CLAIM;
}

template <sk_kernel_form form>
SK_DEVICE void enter_weights(const sk_job &job, member<form> &me, const sk_block *b,
                             const sk_network *network) {
    if (!network || (me.index.plan->brains.wide_kinds | me.setup->cloned_kinds) >> b->k & 1) return;
    const sk_weights inherited = {sk_network_weights(network), 1},
                     present = sk_present_weights(b->kind, me.home, *b->slot - me.tick.first_slot, network),
                     from = me.world->begun ? present : inherited;
    const weight_rows to = rows_of(job, me, b);
    copy_column(to.first, to.stride, from.first, from.stride, b->kind->layers.weights);
}

/* Brings the bundle into the team's memory. */
template <bool full, sk_kernel_form form> SK_DEVICE void enter(const sk_job &job, member<form> &me) {
    const bool by_world = !sk_is_bundled(form) || me.tick.plan->map_words || sk_all_is_near(&me.index);
#pragma unroll 1
    for (int w = 0; by_world && w < worlds_of(me); w++) {
        turn_to(job, me, w);
        enter_world(job, me);
    }
    if (!sk_is_bundled(form)) barrier(job, me);
        /* A kind's last group may have a word that is never noted. */
#pragma unroll 1
    EACH_OF (group, me, (int)((unsigned)(job.shape.mask_words - job.shape.groups) / sizeof(sk_mask_group)))
        me.index.groups[group].present[0] = me.index.groups[group].present[1] = {};
    EACH_THING (own, me, me.world->begun || me.setup->carried) {
        look(job, me, own.world());
        const int slot = own.slot();
        enter_rows(job, me, slot);
        const sk_block b = block_at(me, own.k(), &slot, NULL);
        const sk_network *network = network_of(job, me, &b);
        if (full) enter_weights(job, me, &b, network);
        if (!me.world->begun && sk_begin(&b, network, me.setup->carried))
            sk_atomic_add(&me.tick.status->count[own.k()][SK_ALIVE], 1);
        if (form == SK_IN_CELLS) sk_cells_count(&me.index, me.tick.plan, own.k(), state_of(me), slot);
    }
}

/* Writes back what was played in the team's memory. */
template <bool full, sk_kernel_form form> SK_DEVICE void leave(const sk_job &job, member<form> &me) {
    const sk_plan *plan = me.tick.plan;
#pragma unroll 1
    EACH_OF (word, me, sk_all_is_near(&me.index) ? plan->map_words : 0)
        sk_maps_of(plan, me.home.x)[word] = me.tick.maps[word];
    if (sk_is_bundled(form) || (full && me.index.plan->brains.floats))
        EACH_THING (own, me, true) {
            turn_to(job, me, own.world());
            const int slot = own.slot(), at_home = slot - me.tick.first_slot;
            if (sk_is_bundled(form))
                copy_column(me.home.x + at_home, (size_t)plan->slots, me.tick.rows + slot, me.tick.stride,
                            plan->rows);
            const sk_block b = block_at(me, own.k(), &slot, NULL);
            if (!full || !b.kind->learns || !network_of(job, me, &b)) continue;
            const weight_rows learnt = rows_of(job, me, &b);
            copy_column(sk_weights_of(b.kind, me.home, at_home), 1, learnt.first, learnt.stride,
                        b.kind->layers.weights);
        }
    wait_for_team(job, me);
    look(job, me);
    if (!is_clerk(me)) return;
    const sk_world_in_hand *world = me.team->worlds + clerks_world(me);
    sk_device_statuses(job.down)[world->place.number].status = world->status;
}

#endif
