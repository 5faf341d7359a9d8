#include "dsp/tracker_slip.h"

namespace gr::jamrec::dsp::tracking {
namespace {

struct Steady {
    Track* track;
    Line slip, range;
};

//! The track whose slip the scene bears out best, if any other track or a perfect clock does.
const Steady* find_witness(const Tracks& tracks, const std::vector<Steady>& steady) {
    const Geometry& geometry = tracks.geometry();
    const Steady* best = nullptr;
    double best_support = 0;
    for (const Steady& each : steady) {
        const double error = each.slip.slope_error;
        if (4 * error > geometry.min_pull_rate()) {
            continue;
        }
        double support = agree(geometry, each.slip, 0) ? 1.5 : 0;
        for (const Steady& other : steady) {
            support += agree(geometry, other.slip, each.slip.slope, error) &&
                       !same_doppler(tracks, *each.track, *other.track);
        }
        if (support > best_support ||
            (best && support == best_support && error < best->slip.slope_error)) {
            best = &each;
            best_support = support;
        }
    }
    return best;
}

bool contradicts(const Tracks& tracks, const Steady& suspect, const Steady& witness) {
    const Geometry& geometry = tracks.geometry();
    const Track& track = *suspect.track;
    // Peaks of rain have a Doppler and stay put, and as witnesses would accuse every real target.
    const double rate =
        std::min(std::abs(geometry.unexplained(suspect.slip.slope - witness.slip.slope)),
                 std::abs(geometry.unexplained(suspect.slip.slope)));
    const double doubt =
        geometry.slip_bias(std::abs(suspect.range.slope) + std::abs(witness.range.slope));
    if (!on_trial(track) || rate < geometry.min_pull_rate() + doubt ||
        rate > geometry.max_pull_rate() ||
        rate < 6 * (suspect.slip.slope_error + witness.slip.slope_error) ||
        rate * suspect.slip.span <
            std::max(convincing_cells(rate), track.glint_cells(track.slip.size() * 2 / 3))) {
        return false;
    }
    // Simple simulators leave ranges alone, or to the drift of a clock.
    const bool keeps_station =
        std::abs(suspect.range.slope - witness.slip.slope) < geometry.min_pull_rate();
    return suspect.range.travel() > 1 && !keeps_station && suspect.slip.excludes(rate / 2) &&
           track.range.history.ramps(track.slip.size());
}

//! With a wrong carrier, or Doppler of the wrong sign, every moving target would be a suspect.
bool borne_out(const Tracks& tracks, const std::vector<Steady>& steady, const Steady& suspect,
               const Steady& witness) {
    const Geometry& geometry = tracks.geometry();
    const double drift = witness.slip.slope, error = witness.slip.slope_error;
    const auto fits_mirrored = [&](const Steady& each) {
        return agree(geometry, each.slip, 2 * each.range.slope - drift, error);
    };
    int balance = -fits_mirrored(suspect);
    for (const Steady& each : steady) {
        if (agree(geometry, each.slip, drift, error)) {
            balance += !fits_mirrored(each);
        } else {
            balance -= 2 * !same_doppler(tracks, *each.track, *suspect.track);
        }
    }
    return balance >= 0;
}

} // namespace

void test_slip_against_scene(Tracks& tracks) {
    const Geometry& geometry = tracks.geometry();
    std::vector<Steady> steady;
    for (Track& track : tracks) {
        const int size = track.slip.size();
        if (track.pull || !track.solid() || size < 2 * min_baseline || is_artefact(tracks, track)) {
            continue;
        }
        const Line slip = track.slip.recent(size);
        if (slip.rms < 0.2 + 0.02 * std::abs(geometry.unexplained(slip.slope)) * slip.span) {
            steady.push_back({&track, slip, track.range.history.recent(size)});
        }
    }
    const Steady* witness = find_witness(tracks, steady);
    if (!witness) {
        return;
    }
    for (const Steady& suspect : steady) {
        if (!contradicts(tracks, suspect, *witness) ||
            !borne_out(tracks, steady, suspect, *witness) || in_a_crowd(tracks, *suspect.track)) {
            continue;
        }
        Track& track = *suspect.track;
        // Where it would be had it kept to the Doppler that it was first seen with.
        const Line first = track.doppler.history.fit(0, min_baseline);
        Line range = track.range.history.fit(0, min_baseline);
        const double honest_rate = witness->slip.slope + geometry.closing * first.value;
        range.slope = suspect.range.slope - geometry.unexplained(suspect.range.slope - honest_rate);
        range.slope_error = witness->slip.slope_error + doppler_error * std::abs(geometry.closing);
        track.pull = Pull{Evidence::contradiction, range, first.value, false};
    }
}

} // namespace gr::jamrec::dsp::tracking
