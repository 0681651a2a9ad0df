#include "run/loop.h"

#include "core/clock.h"

#define SECONDS_BETWEEN_SAVES 60.0

/* Ranks must wait for each other to learn that a world has come to nothing, so they ask only this often. */
enum { GENERATIONS_PER_CENSUS = 10 };

static const sk_config *config_of(const sk_loop *loop) {
    return loop->driver.batches->islands->config;
}

static int generations_done(const sk_loop *loop) {
    return sk_driver_generation(&loop->driver);
}

static int last_generation(const sk_loop *loop) {
    return config_of(loop)->max_generations ? config_of(loop)->max_generations : SK_MOST_GENERATIONS;
}

bool sk_loop_is_finished(const sk_loop *loop) {
    return loop->is_on_target || loop->vitality != SK_LIVELY ||
           generations_done(loop) >= last_generation(loop);
}

/* Whether files are due once this many generations are done. All ranks know this without a sync. */
static bool must_save_at(const sk_loop *loop, int done) {
    const int interval = config_of(loop)->checkpoint_interval,
              most = loop->driver.recorder.most_unsaved_generations;
    return (interval && done % interval == 0) || (most && done - loop->last_save >= most);
}

/* Where migrants are delayed, nothing else makes ranks wait for each other, so a sync should not either. */
static bool uses_ballots(const sk_loop *loop) {
    return loop->driver.peers.post && sk_config_delay(config_of(loop));
}

/* Whether ranks wait for each other once this many generations are played. The first sync always does: it
 * tells how fast generations go, and how soon the rows fill their room. */
static bool waits_at(const sk_loop *loop, int done) {
    return done == loop->until || must_save_at(loop, done) || loop->observer.every_generation ||
           loop->driver.assessor.assess ||
           (done >= loop->next_sync && !(uses_ballots(loop) && loop->has_synced));
}

static sk_sync_flags vote(const sk_loop *loop, int done) {
    const sk_recorder *recorder = &loop->driver.recorder;
    const double now = sk_clock(), stride = done - loop->last_sync;
    const double growth = 1 + uses_ballots(loop) * SK_BALLOT_LAG * stride / (done - loop->last_save);
    sk_sync_flags mine = {.write = must_save_at(loop, done) || now - loop->saved >= SECONDS_BETWEEN_SAVES ||
                                   (recorder->is_full && recorder->is_full(recorder->context, growth)),
                          .seconds_per_generation = (now - loop->synced) / stride};
    if (loop->observer.vote) loop->observer.vote(loop->observer.context, &mine);
    mine.report |= done == loop->until;
    return mine;
}

int sk_loop_most_ahead(const sk_loop *loop, const sk_sync_flags *mine) {
    const int done = generations_done(loop) + 1, interval = config_of(loop)->checkpoint_interval;
    const int stride = sk_sync_next(mine, done, loop->last_sync, 0) - done;
    const int ahead = stride * (1 + uses_ballots(loop) * SK_BALLOT_LAG);
    return 1 + (interval ? SK_MIN(ahead, interval) : ahead);
}

static void note_sync(sk_loop *loop, const sk_sync_flags *agreed, int done) {
    const int rhythm = uses_ballots(loop) ? 0 : config_of(loop)->scenarios[0]->kinds[0].migration.interval;
    if (agreed->seconds_per_generation > 0) loop->pace = *agreed;
    loop->next_sync = sk_sync_next(&loop->pace, done, loop->last_sync, rhythm);
    loop->is_quick = sk_sync_is_quick(&loop->pace);
    loop->last_sync = done;
    loop->synced = loop->driver.mark;
    loop->has_synced = true;
}

static void charge_waiting(sk_loop *loop) {
    loop->driver.spent.wait += sk_clock_lap(&loop->driver.mark);
}

static sk_sync_flags sync_ranks(sk_loop *loop, int done, bool cancelled) {
    sk_sync_flags mine = vote(loop, done);
    mine.cancelled = cancelled;
    sk_ballot_drop(&loop->ballot, &loop->driver.peers);
    const sk_sync_flags agreed = sk_sync(&loop->driver.peers, mine);
    charge_waiting(loop);
    if (!agreed.cancelled) note_sync(loop, &agreed, done);
    return agreed;
}

static void note_share(sk_loop *loop) {
    loop->share.size = 0;
    loop->is_unreported = true;
    sk_metrics_pack(&loop->driver, loop->agent_steps, loop->seconds_busy + loop->driver.spent.simulate,
                    &loop->share);
}

/* Tells the observer on the first rank, and frees the shares. */
static void report(sk_loop *loop, sk_buffer *shares) {
    if (shares->size && loop->observer.report && !loop->driver.peers.rank) {
        const sk_metrics metrics = sk_metrics_unpack(shares, config_of(loop)->islands);
        loop->observer.report(loop->observer.context, &metrics);
    }
    sk_buffer_free(shares);
    charge_waiting(loop);
}

static void gather_report(sk_loop *loop) {
    sk_buffer shares = {0};
    sk_buffer_put(&shares, loop->share.data, loop->share.size);
    loop->is_unreported = false;
    sk_peers_gather(&loop->driver.peers, &shares);
    report(loop, &shares);
}

static sk_sync_flags hold_ballot(sk_loop *loop, int done) {
    sk_buffer shares = {0};
    const sk_sync_flags agreed =
        sk_ballot_round(&loop->ballot, &loop->driver.peers, vote(loop, done), &loop->share, &shares);
    report(loop, &shares);
    note_sync(loop, &agreed, done);
    return agreed;
}

static sk_sync_flags play_generation(sk_loop *loop) {
    sk_driver *driver = &loop->driver;
    const int done = generations_done(loop) + 1;
    const bool waits = waits_at(loop, done);
    /* Only a generation at whose end ranks wait can be cancelled, since only then can all of them drop it. */
    driver->cancel = waits && !loop->is_quick ? loop->observer.cancel : NULL;
    driver->goes_on = done < loop->until;
    for (int i = 0; i < sk_driver_island_count(driver); i++) driver->batches->islands[i].borders = SK_OPEN;
    const bool whole = sk_driver_play(driver);
    sk_sync_flags agreed = waits ? sync_ranks(loop, done, !whole) : (sk_sync_flags){0};
    if (agreed.cancelled) {
        sk_driver_drop(driver);
        return agreed;
    }
    sk_driver_score(driver);
    for (int i = 0; i < sk_driver_island_count(driver); i++)
        loop->agent_steps += driver->batches->islands[i].steps;
    note_share(loop);
    if (agreed.report) gather_report(loop);
    if (done >= loop->next_sync) agreed = hold_ballot(loop, done);
    driver->goes_on &= !agreed.stop;
    sk_driver_breed(driver);
    for (int i = 0; loop->observer.bred && i < sk_driver_island_count(driver); i++)
        loop->observer.bred(loop->observer.context, &driver->batches->islands[i]);
    loop->seconds_busy += driver->spent.simulate + driver->spent.breed;
    loop->seconds_writing += driver->spent.write;
    driver->spent = (sk_timing){0};
    return agreed;
}

static void take_census(sk_loop *loop) {
    const sk_island *islands = loop->driver.batches->islands;
    double most = SK_LIFELESS;
    if (!sk_scenario_persists(islands->scenario) || generations_done(loop) % GENERATIONS_PER_CENSUS) return;
    for (int i = 0; i < sk_driver_island_count(&loop->driver); i++)
        most = SK_MAX(most, sk_island_vitality(&islands[i]));
    sk_peers_most(&loop->driver.peers, &most, 1);
    loop->vitality = (sk_vitality)most;
}

static void check_target(sk_loop *loop) {
    if (!sk_config_has_target(config_of(loop))) return;
    double reached = false;
    for (int i = 0; i < sk_driver_island_count(&loop->driver); i++)
        reached += sk_island_is_on_target(&loop->driver.batches->islands[i]);
    sk_peers_most(&loop->driver.peers, &reached, 1);
    loop->is_on_target = reached > 0;
}

void sk_loop_begin(sk_loop *loop) {
    loop->last_save = generations_done(loop);
    loop->saved = sk_clock();
    loop->vitality = SK_LIVELY;
    take_census(loop);
    check_target(loop);
}

bool sk_loop_save(sk_loop *loop, sk_save how, sk_error *error) {
    const sk_recorder *recorder = &loop->driver.recorder;
    const double began = sk_clock();
    const bool ok = !recorder->save || recorder->save(recorder->context, how, error);
    loop->saved = loop->synced = sk_clock();
    loop->last_save = generations_done(loop);
    loop->has_synced = false;
    loop->driver.spent.write += loop->saved - began;
    return ok;
}

static sk_status play_generations(sk_loop *loop, sk_error *error) {
    while (generations_done(loop) < loop->until && !sk_loop_is_finished(loop)) {
        if (loop->stop) return SK_STOPPED;
        const sk_sync_flags agreed = play_generation(loop);
        loop->stop = agreed.stop;
        take_census(loop);
        check_target(loop);
        if (agreed.write && !agreed.stop && !sk_loop_is_finished(loop) &&
            !sk_loop_save(loop, SK_SAVE_ON_THE_WAY, error))
            return error->status;
    }
    return SK_OK;
}

sk_status sk_loop_run(sk_loop *loop, int until, sk_error *error) {
    const sk_peers *peers = &loop->driver.peers;
    loop->until = SK_MIN(until, last_generation(loop));
    loop->next_sync = loop->last_sync = generations_done(loop);
    loop->synced = sk_clock();
    loop->stop = SK_KEEP_GOING;
    loop->has_synced = loop->is_unreported = false;
    const sk_status status = play_generations(loop, error);
    sk_ballot_drop(&loop->ballot, peers);
    if (loop->is_unreported && (status == SK_OK || status == SK_STOPPED)) gather_report(loop);
    sk_buffer_free(&loop->share);
    if (peers->settle) peers->settle(peers->context);
    return status;
}
