/* The rules that every world has: being born, moving, ageing, being eaten and regrowing. */
#ifndef SK_WORLD_LIFE_H
#define SK_WORLD_LIFE_H

#include "world/maps.h"

/* How many draws a thing gets to find a place that its zones allow. It keeps the last, allowed or not. */
enum { SK_PLACING_TRIES = 1000 };

/* One of a kind's homes, with a chance in proportion to the box around it. */
SK_RULE const sk_area *sk_home_pick(const sk_plan *plan, unsigned homes, uint32_t word) {
    const sk_area *picked = plan->zones;
    float total = 0;
    for (int z = 0; z < plan->zone_count; z++) total += homes >> z & 1 ? sk_area_box(&plan->zones[z]) : 0;
    total *= sk_random_unit(word);
    for (int z = 0; z < plan->zone_count && total >= 0; z++)
        if (homes >> z & 1) total -= sk_area_box(picked = &plan->zones[z]);
    return picked;
}

/* Puts lane i at a random place, by the draws `number`, `number` + 2, and so on. */
SK_RULE void sk_appear(const sk_block *b, ptrdiff_t i, uint64_t key, int tick, uint32_t number) {
    const sk_plan *plan = b->tick.plan;
    const sk_kind_plan *kind = b->kind;
    uint32_t x = 0, y = 0;
    for (int tries = 0; tries < SK_PLACING_TRIES; tries++, number += 2) {
        const sk_draw draw = sk_random_draw(sk_afresh(key), sk_keys_of(b, i)->generation, tick,
                                            sk_place_in_kind(b, i), number);
        x = draw.word[0] >> plan->space.walls;
        y = draw.word[1] >> plan->space.walls;
        if (kind->homes) {
            const sk_area *home = sk_home_pick(plan, kind->homes, draw.word[2]);
            x = sk_extent_pick(home->across, draw.word[0]);
            y = sk_extent_pick(home->down, draw.word[1]);
            if (!sk_area_holds(home, &plan->space, x, y)) continue;
        }
        if (kind->home_map != SK_NONE) {
            const sk_map_plan *map = &plan->maps[kind->home_map];
            const int cell = sk_map_pick(plan, map, draw.word[2]);
            x = sk_map_pick_along(cell % map->cols, map->cols, plan->space.walls, draw.word[0]);
            y = sk_map_pick_along(cell / map->cols, map->rows, plan->space.walls, draw.word[1]);
        }
        if (!sk_zones_hold(plan, kind->barred, x, y)) break;
    }
    sk_self(b).x[i] = x;
    sk_self(b).y[i] = y;
}

/* When a thing eaten at `tick` returns. It has respawn_rate's chance in that tick and each later
 * one, so the wait is geometric, and one draw settles it. INT32_MAX is never. */
SK_RULE int sk_due(const sk_block *b, ptrdiff_t i, int tick) {
    const sk_kind_plan *kind = b->kind;
    const sk_keys *keys = sk_keys_of(b, i);
    if (kind->respawn_rate < 1e-30f) return INT32_MAX;
    if (kind->respawn_rate >= 1) return tick;
    sk_draw draw = sk_random_draw(keys->regrowing[b->k], keys->generation, tick, sk_place_in_kind(b, i), 0);
    float wait = sk_log(sk_random_positive(draw.word[0])) / sk_log_complement(kind->respawn_rate);
    return wait < 1e9f ? tick + (int)wait : INT32_MAX;
}

/* Whether a thing with no brain is eaten or returns in this tick. */
SK_RULE bool sk_plant_changes(const sk_block *b, ptrdiff_t i, int tick) {
    const sk_state self = sk_self(b);
    return (sk_scratch_ints(b, SK_CLAIMED)[i] != 0) | (!sk_is_alive(self, i) & (self.due[i] == tick));
}

SK_RULE void sk_plant_change(const sk_block *b, ptrdiff_t i, int tick) {
    const sk_state self = sk_self(b);
    const bool was_alive = sk_is_alive(self, i);
    if (was_alive) self.due[i] = sk_due(b, i, tick);
    const bool returns = self.due[i] == tick;
    if (returns) sk_appear(b, i, sk_keys_of(b, i)->regrowing[b->k], tick, 1);
    self.status[i] = returns ? SK_ALIVE : SK_EATEN;
    sk_scratch_ints(b, SK_CLAIMED)[i] = 0;
    if (returns != was_alive) sk_atomic_add(&sk_status_of(b, i)->count[b->k][SK_ALIVE], returns ? 1 : -1);
}

/* A wish has each part in [-1, 1]. One longer than 1 is scaled to 1. */
SK_RULE float sk_wish_scale(float x, float y) {
    return 1 / sk_most(sqrtf(sk_length2(x, y)), 1);
}

/* The living move as they wish. */
SK_RULE void sk_move(const sk_block *b) {
    const sk_state self = sk_self(b);
    const sk_space space = b->tick.plan->space;
    const float *wish_x = sk_scratch_floats(b, SK_WISH_X), *wish_y = sk_scratch_floats(b, SK_WISH_Y);
    const float *step_x = sk_body_row(b, SK_STEP_X), *step_y = sk_body_row(b, SK_STEP_Y),
                *speed = sk_body_row(b, SK_SPEED);
    SK_EACH (i, b->n) {
        const float scale = sk_wish_scale(wish_x[i], wish_y[i]);
        self.vx[i] = sk_pick(sk_is_alive(self, i), wish_x[i] * scale, self.vx[i]);
        self.vy[i] = sk_pick(sk_is_alive(self, i), wish_y[i] * scale, self.vy[i]);
    }
    if (space.walls) {
        SK_EACH (i, b->n) { /* only ground covered counts as distance */
            const uint32_t x =
                sk_step_walled(self.x[i], sk_pick(sk_is_alive(self, i), self.vx[i], 0) * step_x[i]);
            const uint32_t y =
                sk_step_walled(self.y[i], sk_pick(sk_is_alive(self, i), self.vy[i], 0) * step_y[i]);
            self.distance[i] += sqrtf(
                sk_length2(sk_offset(self.x[i], x, space.pixel_x), sk_offset(self.y[i], y, space.pixel_y)));
            self.x[i] = x;
            self.y[i] = y;
        }
    } else {
        SK_EACH (i, b->n) {
            const float vx = sk_pick(sk_is_alive(self, i), self.vx[i], 0),
                        vy = sk_pick(sk_is_alive(self, i), self.vy[i], 0);
            self.x[i] = sk_step_wrapped(self.x[i], vx * step_x[i]);
            self.y[i] = sk_step_wrapped(self.y[i], vy * step_y[i]);
            self.distance[i] += speed[i] * sqrtf(sk_length2(vx, vy));
        }
    }
}

/* The living age by a tick, and die if that leaves them no energy. */
SK_RULE void sk_age(const sk_block *b) {
    const sk_state self = sk_self(b);
    const float *drain = sk_body_row(b, SK_DRAIN);
    SK_EACH (i, b->n) {
        const int alive = sk_is_alive(self, i), age = self.age[i] + alive;
        const int starves = alive & (sk_energy(self.earned[i], drain[i], age) <= 0);
        self.age[i] = age;
        self.status[i] += starves * (SK_STARVED - SK_ALIVE);
    }
}

/* Closes a tick in which all have acted. */
SK_RULE void sk_status_close(const sk_plan *plan, sk_world_status *status) {
    bool extinct = false;
    for (int k = 0; k < plan->kind_count; k++) {
        if (!plan->kinds[k].thinks) continue;
        extinct |= !status->count[k][SK_ALIVE];
        status->survivals += status->count[k][SK_ALIVE];
    }
    status->over = ++status->tick == plan->ticks || (extinct && plan->stop_on_extinction);
}

#endif
