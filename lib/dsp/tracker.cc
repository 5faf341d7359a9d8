#include "dsp/tracker.h"

#include "dsp/tracker_naming.h"
#include "dsp/tracker_slip.h"
#include "dsp/tracker_split.h"

namespace gr::jamrec::dsp {

using namespace tracking;

namespace {

//! The tests cost more than the tracking, and their evidence grows slowly.
constexpr int updates_per_test = 4;
//! A label outlasts this many CPIs in which the false return is not detected.
constexpr int held_misses = 4;

} // namespace

Tracker::Tracker(const Radar& radar) : d_stride(radar.stride()), d_tracks(Geometry(radar)) {}

void Tracker::reset() {
    d_tracks.clear();
    d_pairs.clear();
    d_updates = 0;
}

PullOff Tracker::update(std::int64_t sample_start, const float* returns, int rows) {
    if (sample_start - d_last_sample < d_stride / 2) {
        reset();
    }
    if (d_updates == 0) {
        d_first_sample = sample_start;
    }
    d_last_sample = sample_start;

    // A CPI starts on a whole sample, and so up to half of one off the grid of pulses.
    const Geometry& geometry = d_tracks.geometry();
    const double elapsed = static_cast<double>(sample_start - d_first_sample);
    const double off_grid = wrap(elapsed, d_stride);
    d_returns.clear();
    for (int row = 0; row < rows; ++row) {
        const float* found = returns + row * columns;
        if (found[2] > 0 && std::isfinite(found[0] + found[1] + found[2] + found[3])) {
            d_returns.push_back(
                {wrap((found[0] + off_grid) / geometry.samples_per_cell, geometry.range_period),
                 geometry.has_doppler ? found[1] * geometry.doppler_period : 0, found[2], found[3],
                 row});
        }
    }
    d_tracks.update(elapsed / d_stride / geometry.doppler_period, d_returns);
    d_pairs.update(d_tracks);

    const auto turn = ++d_updates % updates_per_test;
    if (turn == 0) {
        for (const Pair& pair : d_pairs) {
            test_split(d_tracks, pair);
        }
    }
    if (geometry.closing != 0 && turn == 1) {
        test_slip_against_past(d_tracks);
    }
    if (geometry.closing != 0 && turn == 2) {
        test_slip_against_scene(d_tracks);
    }
    return report();
}

PullOff Tracker::report() {
    const Track* strongest = nullptr;
    for (Track& track : d_tracks) {
        if (track.pull && track.row >= 0) {
            name_axes(d_tracks, track);
        }
        const bool named = track.pull && (track.pull->in_range || track.pull->in_doppler);
        if (named && track.misses <= held_misses && track.hit_rate > 0.3 &&
            (!strongest || track.level_db > strongest->level_db)) {
            strongest = &track;
        }
    }
    if (!strongest) {
        return {};
    }
    const Pull& pull = *strongest->pull;
    const Track* target = d_tracks.find(pull.target_id);
    return {static_cast<PullOff::Type>(pull.in_range + 2 * pull.in_doppler), pull.evidence,
            strongest->row, target ? target->row : -1};
}

} // namespace gr::jamrec::dsp
