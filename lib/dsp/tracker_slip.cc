#include "dsp/tracker_slip.h"

namespace gr::jamrec::dsp::tracking {
namespace {

//! Of a strong return's mean Doppler, in bins.
constexpr double doppler_error = 0.03;

//! How far a track must slip to be believed. Glint moves a real one by a cell or two and stops,
//! so a fast slip is watched for longer, which costs it few CPIs.
double convincing_cells(double rate) { return std::min(1.6 + 25 * std::abs(rate), 5.0); }

bool on_trial(const Track& track) { return !track.pull && track.solid() && track.misses < 2; }

bool same_doppler(const Tracks& tracks, const Track& a, const Track& b)
{
    return std::abs(tracks.separation(a, b).doppler) < 1;
}

//! A strong target's rotor lines and I/Q image move with it, at a Doppler that is not its own.
bool is_artefact(Tracks& tracks, const Track& track)
{
    const Geometry& geometry = tracks.geometry();
    return std::any_of(tracks.begin(), tracks.end(), [&](const Track& source) {
        const double range = std::abs(tracks.separation(track, source).range);
        const double sum = track.doppler.position + source.doppler.position;
        const bool mirrored = std::abs(wrap(sum, geometry.doppler_period)) < 1.5;
        const double margin_db = source.level_db - track.level_db;
        return (margin_db > 3 && range < 1.5) ||
               (margin_db > 15 && mirrored && range < geometry.pulse_cells);
    });
}

bool agree(const Geometry& geometry, const Line& slip, double rate, double error = 0)
{
    return std::abs(geometry.unexplained(slip.slope - rate)) <
           geometry.rate_tolerance() + 3 * (slip.slope_error + error);
}

//! Whether a slip is the one that real tracks have: none, or what the clocks give them all.
bool is_usual(Tracks& tracks, const Track& track, const Line& slip, int count)
{
    const Geometry& geometry = tracks.geometry();
    const auto shares_it = [&](const Track& other) {
        if (!other.solid() || other.pull || same_doppler(tracks, track, other))
            return false;
        const Line theirs = other.slip.recent(std::max(count, 4 * min_window));
        return 6 * theirs.slope_error < geometry.min_pull_rate() &&
               agree(geometry, slip, theirs.slope, theirs.slope_error);
    };
    return agree(geometry, slip, 0) || std::any_of(tracks.begin(), tracks.end(), shares_it);
}

void test_past(Tracks& tracks, Track& track)
{
    const Geometry& geometry = tracks.geometry();
    const double now = tracks.now();
    const int size = track.slip.size();
    double furthest = 0;
    for (int count = min_window; count <= size - min_window; count += (count + 3) / 4) {
        const int knee = size - count, first = std::max(knee - 3 * count, 0);
        Line before = track.slip.fit(first, knee);
        const Line after = track.slip.recent(count);
        if (std::abs(after.slope - before.slope) < geometry.min_pull_rate() ||
            !before.excludes(after.slope - before.slope))
            continue;
        // A short past says little about its slope, except whether a good clock would explain it.
        const double odd_rate = geometry.unexplained(before.slope);
        const bool good_clock = std::abs(odd_rate) < 2.5 * before.slope_error;
        before.slope -= good_clock ? odd_rate : 0;
        const double change = after.slope - before.slope;
        const double slipped = std::abs(after.at(now) - before.at(now));
        const double doubt = good_clock ? 0 : 2 * before.slope_error * (now - before.time);
        if (slipped <= furthest || before.rms > 0.2 + 0.1 * std::abs(change) ||
            std::min(slipped, 1.4 * std::abs(change) * after.span) <
                convincing_cells(change) + doubt ||
            !track.slip.ramps(count, before.slope))
            continue;
        // Simple simulators give a target a Doppler and leave its range alone, or get its sign
        // wrong.
        const Series& ranges = track.range.history;
        const double turn = ranges.recent(count).slope - ranges.fit(first, knee).slope;
        const bool moves =
            ranges.fit(first, size).travel() > 0.5 || ranges.recent(count).travel() > 1;
        const bool mirrored = std::abs(turn / change - 0.5) < 0.1;
        const Line latest = track.slip.recent(std::max(count / 2, min_window));
        if (!moves || mirrored || agree(geometry, latest, before.slope) ||
            is_usual(tracks, track, latest, count) || is_artefact(tracks, track))
            continue;
        furthest = slipped;
        // The knee is known only roughly, so the stretch just before it is left out.
        const int end = std::max(knee - count / 4, first + min_baseline);
        Line range = ranges.fit(first, end);
        if (good_clock) {
            range.slope -= geometry.unexplained(track.slip.fit(first, end).slope);
            range.slope_error =
                std::min(range.slope_error, doppler_error * std::abs(geometry.closing));
        }
        const Line doppler = track.doppler.history.fit(std::max(end - count, first), end);
        track.pull = Pull{Evidence::contradiction, range, doppler.value};
    }
}

struct Steady {
    Track* track;
    Line slip, range;
};

//! The track whose slip the scene bears out best, if any other track or a perfect clock does.
const Steady* find_witness(const Tracks& tracks, const std::vector<Steady>& steady)
{
    const Geometry& geometry = tracks.geometry();
    const Steady* best = nullptr;
    double best_support = 0;
    for (const Steady& each : steady) {
        const double error = each.slip.slope_error;
        if (4 * error > geometry.min_pull_rate())
            continue;
        double support = agree(geometry, each.slip, 0) ? 1.5 : 0;
        for (const Steady& other : steady)
            support += agree(geometry, other.slip, each.slip.slope, error) &&
                       !same_doppler(tracks, *each.track, *other.track);
        if (support > best_support ||
            (best && support == best_support && error < best->slip.slope_error)) {
            best = &each;
            best_support = support;
        }
    }
    return best;
}

bool contradicts(Tracks& tracks, const Steady& suspect, const Steady& witness)
{
    const Geometry& geometry = tracks.geometry();
    const Track& track = *suspect.track;
    const double rate = std::abs(geometry.unexplained(suspect.slip.slope - witness.slip.slope));
    if (!on_trial(track) || track.hit_rate < 0.7 || rate < geometry.min_pull_rate() ||
        rate < 6 * (suspect.slip.slope_error + witness.slip.slope_error) ||
        rate * suspect.slip.span < convincing_cells(rate))
        return false;
    // Simple simulators leave ranges alone, or to the drift of a clock.
    const bool keeps_station =
        std::abs(suspect.range.slope - witness.range.slope) < geometry.min_pull_rate() &&
        std::abs(tracks.separation(track, *witness.track).range) > 1;
    return suspect.range.travel() > 1 && !keeps_station && suspect.slip.excludes(rate / 2) &&
           track.range.history.ramps(track.slip.size()) && !is_artefact(tracks, track);
}

//! With a wrong carrier, or Doppler of the wrong sign, every moving target would be a suspect.
bool borne_out(const Tracks& tracks, const std::vector<Steady>& steady, const Steady& suspect,
               const Steady& witness)
{
    const Geometry& geometry = tracks.geometry();
    const double drift = witness.slip.slope, error = witness.slip.slope_error;
    const auto fits_mirrored = [&](const Steady& each) {
        return agree(geometry, each.slip, 2 * each.range.slope - drift, error);
    };
    int balance = -fits_mirrored(suspect);
    for (const Steady& each : steady) {
        if (agree(geometry, each.slip, drift, error))
            balance += !fits_mirrored(each);
        else
            balance -= 2 * !same_doppler(tracks, *each.track, *suspect.track);
    }
    return balance >= 0;
}

} // namespace

void test_slip_against_past(Tracks& tracks)
{
    for (Track& track : tracks)
        if (on_trial(track))
            test_past(tracks, track);
}

void test_slip_against_scene(Tracks& tracks)
{
    const Geometry& geometry = tracks.geometry();
    std::vector<Steady> steady;
    for (Track& track : tracks) {
        const int size = track.slip.size();
        if (track.pull || !track.solid() || size < 2 * min_baseline)
            continue;
        const Line slip = track.slip.recent(size);
        if (slip.rms < 0.3 + 0.02 * std::abs(geometry.unexplained(slip.slope)) * slip.span)
            steady.push_back({&track, slip, track.range.history.recent(size)});
    }
    const Steady* witness = find_witness(tracks, steady);
    if (!witness)
        return;
    for (const Steady& suspect : steady) {
        if (!contradicts(tracks, suspect, *witness) ||
            !borne_out(tracks, steady, suspect, *witness))
            continue;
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
