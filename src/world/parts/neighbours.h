/* The rule of the sense `nearest` where one search for the nearest will not do: it keeps a sorted list of
 * several things for each creature. nearest.h plans it. */
#ifdef SK_PART
SK_PART(RULE, neighbours)
#else

/* Until the list is complete, a neighbour's first two inputs hold the bits of its offset. */
typedef struct {
    int count, width; /* neighbours, and the inputs of each */
    int last_row;     /* of the temporaries: for each neighbour its distance squared, and then its slot */
    bool offsets, continues;
    sk_nearest nearest;
} sk_neighbours;

/* Where the words of one place in the list are, for the block's first lane. */
typedef struct {
    float *dx, *dy, *d2, *slot;
} sk_listed;

SK_RULE sk_listed sk_listed_at(const sk_block *b, const sk_op *op, const sk_neighbours *c, int place) {
    const sk_listed rows = {sk_input(b, op, place * c->width), sk_input(b, op, place * c->width + 1),
                            sk_temporary(b, c->last_row - 2 * place),
                            sk_temporary(b, c->last_row - 2 * place - 1)};
    return rows;
}

/* An empty place ranks after all that is in sight, and before all else. */
SK_RULE void sk_neighbours_clear(const sk_block *b, const sk_op *op, const sk_neighbours *c) {
    const float *sight2 = sk_body_row(b, SK_SIGHT2);
    SK_UNROLL_ON_GPU(1)
    for (int place = 0; place < c->count; place++) {
        const sk_listed at = sk_listed_at(b, op, c, place);
        SK_EACH (i, b->n) {
            at.dx[i] = at.dy[i] = 0;
            at.d2[i] = sight2[i];
            at.slot[i] = sk_from_bits((uint32_t)SK_NONE);
        }
    }
}

/* Starts from the ranks that the backend has found. Any slot will do, since no pair follows a rank. */
SK_RULE void sk_neighbours_adopt(const sk_block *b, const sk_op *op, const sk_neighbours *c) {
    const float *sight2 = sk_body_row(b, SK_SIGHT2);
    for (int place = 0; place < c->count; place++) {
        const sk_listed at = sk_listed_at(b, op, c, place);
        const float *dx = b->ranks + (ptrdiff_t)place * SK_RANK_ROWS * SK_LANES, *dy = dx + SK_LANES,
                    *d2 = dy + SK_LANES;
        SK_EACH (i, b->n) {
            const bool seen = d2[i] <= sight2[i];
            at.dx[i] = sk_pick(seen, dx[i], 0);
            at.dy[i] = sk_pick(seen, dy[i], 0);
            at.d2[i] = sk_pick(seen, d2[i], sight2[i]);
            at.slot[i] = sk_pick(seen, 0, sk_from_bits((uint32_t)SK_NONE));
        }
    }
}

SK_RULE void sk_neighbours_insert(const sk_block *b, const sk_op *op, const sk_neighbours *c, sk_pair pair,
                                  float d2) {
    const uint64_t rank = sk_rank(d2, pair.slot);
    const int i = pair.lane;
    int place = c->count;
    SK_UNROLL_ON_GPU(1)
    for (; place; place--) {
        const sk_listed from = sk_listed_at(b, op, c, place - 1), to = sk_listed_at(b, op, c, place);
        if (sk_rank(from.d2[i], (int)sk_bits(from.slot[i])) < rank) break;
        if (place == c->count) continue;
        to.dx[i] = from.dx[i];
        to.dy[i] = from.dy[i];
        to.d2[i] = from.d2[i];
        to.slot[i] = from.slot[i];
    }
    if (place == c->count) return;
    const sk_listed at = sk_listed_at(b, op, c, place);
    at.dx[i] = sk_from_bits(pair.dx);
    at.dy[i] = sk_from_bits(pair.dy);
    at.d2[i] = d2;
    at.slot[i] = sk_from_bits((uint32_t)pair.slot);
}

/* x and y over the range of sight; both 0 with nothing in sight. */
SK_RULE void sk_nearest_offset(const sk_block *b, const sk_nearest *c, sk_listed at) {
    const sk_space space = b->tick.plan->space;
    const float *per_sight = sk_body_row(b, SK_PER_SIGHT);
    SK_EACH (i, b->n) {
        const sk_vector to = sk_between(&space, 0, 0, sk_bits(at.dx[i]), sk_bits(at.dy[i]));
        at.dx[i] = to.x * per_sight[i];
        at.dy[i] = to.y * per_sight[i];
    }
    sk_nearest_turn(b, c, at.dx, at.dy);
}

/* Turns one place in the list into inputs. */
SK_RULE void sk_neighbours_read(const sk_block *b, const sk_neighbours *c, sk_listed at) {
    if (c->offsets) {
        sk_nearest_offset(b, &c->nearest, at);
        return;
    }
    const sk_state self = sk_self(b);
    sk_sighting seen;
    SK_EACH (i, b->n) {
        seen.x[i] = self.x[i] + sk_bits(at.dx[i]);
        seen.y[i] = self.y[i] + sk_bits(at.dy[i]);
        seen.d2[i] = sk_pick((int)sk_bits(at.slot[i]) == SK_NONE, SK_FAR, at.d2[i]);
    }
    sk_nearest_fill(b, &c->nearest, &seen, at.dx);
}

SK_RULE void sk_neighbours_look(const sk_block *b, const sk_op *op, const sk_neighbours *c) {
    const sk_space space = b->tick.plan->space;
    const float *furthest = sk_listed_at(b, op, c, c->count - 1).d2;
    if (SK_LANES > 1 && b->query->ranked)
        sk_neighbours_adopt(b, op, c);
    else if (!c->nearest.merges)
        sk_neighbours_clear(b, op, c);
    SK_EACH_NEIGHBOUR (other, b) {
        SK_LANES_ALIGNED float d2[SK_WIDTH];
        SK_EACH (i, SK_WIDTH) {
            const sk_vector to = sk_pair_offset(&space, sk_pair_of(b, other, i));
            d2[i] = sk_length2(to.x, to.y);
        }
        SK_EACH_PAIR_WHERE (i,
                            (other->slot[i] != SK_NONE) & (d2[i] <= furthest[sk_pair_of(b, other, i).lane]))
            sk_neighbours_insert(b, op, c, sk_pair_of(b, other, i), d2[i]);
    }
    SK_UNROLL_ON_GPU(1)
    for (int place = 0; !c->continues && place < c->count; place++)
        sk_neighbours_read(b, c, sk_listed_at(b, op, c, place));
}

/* Each neighbour pulls as the nearest alone would. */
SK_RULE void sk_neighbours_reward(const sk_block *b, const sk_op *op, const sk_neighbours *c) {
    SK_UNROLL_ON_GPU(1)
    for (int place = 0; place < c->count; place++) {
        const float *first = sk_input(b, op, place * c->width), *second = first + SK_VALUE_STRIDE;
        if (!c->offsets) {
            sk_nearest_reward(b, &c->nearest, first, second,
                              c->nearest.polar ? first : second + SK_VALUE_STRIDE);
            continue;
        }
        SK_LANES_ALIGNED float x[SK_LANES], y[SK_LANES], closeness[SK_LANES];
        SK_EACH (i, b->n) {
            const sk_pull pull = sk_pull_of(first[i], second[i]);
            x[i] = pull.x;
            y[i] = pull.y;
            closeness[i] = 1 - pull.strength;
        }
        sk_nearest_reward(b, &c->nearest, x, y, closeness);
    }
}

SK_RULE void sk_neighbours_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    const sk_neighbours c = SK_CONSTANTS(sk_neighbours, op);
    if (phase == SK_ON_NEIGHBOURS) sk_neighbours_look(b, op, &c);
    if (phase == SK_ON_REWARD) sk_neighbours_reward(b, op, &c);
}

#ifdef SK_PLANNING
/* A list that is merged from several targets must last while other senses make theirs. */
static void sk_plan_neighbours(sk_planner *p, sk_nearest nearest) {
    const sk_ports ports = sk_sense_ports(p->kind, p->sense);
    const int count = ports.width / ports.group;
    const sk_neighbours c = {.count = count,
                             .width = ports.group,
                             .last_row = sk_planner_temporaries(
                                 p, "neighbours", p->merges || p->continues ? p->input : -count, 2 * count),
                             .offsets = p->kind->life.sensors == SK_OFFSET,
                             .continues = p->continues,
                             .nearest = nearest};
    p->part = SK_PART_neighbours;
    const sk_search search = {
        .target = p->sense->kind, .in_sight = true, .ranked = p->merges || p->continues ? 0 : count};
    SK_ADD(p, SK_ON_NEIGHBOURS, &search, c);
    if (sk_is_reward(nearest.reward)) SK_ADD(p, SK_ON_REWARD, NULL, c);
}

static const sk_part neighbours_part = {0};
#endif
#endif
