#include "dsp/tracker.h"

#include "dsp/tracker_slip.h"

namespace gr::jamrec::dsp {

using namespace tracking;

namespace {

//! The tests cost more than the tracking, and their evidence grows slowly.
constexpr int updates_per_test = 4;
constexpr double parted_range_cells = 1.6;
constexpr double parted_doppler_bins = 1.2;
//! A label outlasts this many CPIs in which the false return is not detected.
constexpr int held_misses = 4;

//! The echo that a false track has left, once it can be seen apart from it.
const Track* find_target(Tracks& tracks, const Track& pulled)
{
    const Geometry& geometry = tracks.geometry();
    const Pull& pull = *pulled.pull;
    const double now = tracks.now();
    const double doubt = 3 * pull.target_range.slope_error * (now - pull.target_range.time);
    const Track* best = nullptr;
    double best_cost = INFINITY;
    for (const Track& track : tracks) {
        if (track.pull || !track.solid() || track.row < 0)
            continue;
        const double range =
            std::abs(wrap(track.range_at(now) - pull.target_range.at(now), geometry.range_period));
        const double doppler =
            std::abs(wrap(track.doppler_at(now) - pull.target_doppler, geometry.doppler_period));
        double cost = range < 1.5 + doubt && doppler < 1 ? range : INFINITY;
        if (!pull.target_seen_alone) {
            // Nobody saw where this pull began, but an axis that is not pulled gives it away.
            const Separation apart = tracks.separation(track, pulled);
            if (std::abs(apart.range) < 1)
                cost = 0;
            else if (std::abs(apart.doppler) < 0.5 && pull.in_range && !pull.in_doppler)
                cost = std::min(cost, std::abs(apart.range));
        }
        if (cost < best_cost) {
            best = &track;
            best_cost = cost;
        }
    }
    return best;
}

//! Decides which axes are pulled, and acquits a track that is back with its target.
void name_axes(Tracks& tracks, Track& track)
{
    Pull& pull = *track.pull;
    const Track* target = tracks.find(pull.target_id);
    if (!target)
        target = find_target(tracks, track);
    if (target && target->row >= 0)
        follow_target(tracks, track, *target);
    const double now = tracks.now();
    const double doppler = std::abs(track.doppler_at(now) - pull.target_doppler);
    const double range = std::abs(track.range_at(now) - pull.target_range.at(now)) -
                         doppler * tracks.geometry().coupling;
    const double doubt = 2 * pull.target_range.slope_error * (now - pull.target_range.time);
    const bool was_named = pull.in_range || pull.in_doppler;
    // With the target out of sight, an error in its predicted rate must not add up to a pull.
    const double rate = track.range.history.recent(128).slope - pull.target_range.slope;
    const bool walks = target || std::abs(rate) > tracks.geometry().min_pull_rate();
    pull.in_range = pull.in_range ? range > 1 : walks && range > parted_range_cells + doubt;
    pull.in_doppler = doppler > (pull.in_doppler ? 0.7 : parted_doppler_bins);
    if (was_named && !pull.in_range && !pull.in_doppler)
        track.pull.reset();
}

} // namespace

Tracker::Tracker(const Radar& radar) : d_stride(radar.stride()), d_tracks(Geometry(radar)) {}

void Tracker::reset()
{
    d_tracks.clear();
    d_split_test.clear();
    d_updates = 0;
}

PullOff Tracker::update(std::int64_t sample_start, const float* returns, int rows)
{
    if (sample_start - d_last_sample < d_stride / 2)
        reset();
    if (d_updates == 0)
        d_first_sample = sample_start;
    d_last_sample = sample_start;

    // A CPI starts on a whole sample, and so up to half of one off the grid of pulses.
    const Geometry& geometry = d_tracks.geometry();
    const double elapsed = static_cast<double>(sample_start - d_first_sample);
    const double off_grid = wrap(elapsed, d_stride);
    d_returns.clear();
    for (int row = 0; row < rows; ++row) {
        const float* found = returns + row * columns;
        if (found[2] > 0 && std::isfinite(found[0] + found[1] + found[3]))
            d_returns.push_back(
                {wrap((found[0] + off_grid) / geometry.samples_per_cell, geometry.range_period),
                 geometry.has_doppler ? found[1] * geometry.doppler_period : 0, found[3], row});
    }
    d_tracks.update(elapsed / d_stride / geometry.doppler_period, d_returns);

    const auto turn = ++d_updates % updates_per_test;
    d_split_test.update(d_tracks, turn == 0);
    if (geometry.closing != 0 && turn == 1)
        test_slip_against_past(d_tracks);
    if (geometry.closing != 0 && turn == 2)
        test_slip_against_scene(d_tracks);
    return report();
}

PullOff Tracker::report()
{
    const Track* strongest = nullptr;
    for (Track& track : d_tracks) {
        if (track.pull && track.row >= 0)
            name_axes(d_tracks, track);
        const bool named = track.pull && (track.pull->in_range || track.pull->in_doppler);
        if (named && track.misses <= held_misses &&
            (!strongest || track.level_db > strongest->level_db))
            strongest = &track;
    }
    if (!strongest)
        return {};
    const Pull& pull = *strongest->pull;
    const Track* target = d_tracks.find(pull.target_id);
    return {static_cast<PullOff::Type>(pull.in_range + 2 * pull.in_doppler), pull.evidence,
            strongest->row, target ? target->row : -1};
}

} // namespace gr::jamrec::dsp
