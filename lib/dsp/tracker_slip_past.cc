#include "dsp/tracker_slip.h"

namespace gr::jamrec::dsp::tracking {
namespace {

//! Whether aliasing and the clocks explain a slip, as they would that of a real track: two
//! targets a blind speed apart share a Doppler, and can swap tracks as they cross.
bool is_usual(Tracks& tracks, const Track& track, const Line& before, int count) {
    const Geometry& geometry = tracks.geometry();
    const Line slip = track.slip.recent(std::max(count / 2, min_window));
    const auto shares_it = [&](const Track& other) {
        if (!other.solid() || other.pull || same_doppler(tracks, track, other)) {
            return false;
        }
        const Line theirs = other.slip.recent(std::max(count, 4 * min_window));
        return 6 * theirs.slope_error < geometry.min_pull_rate() &&
               agree(geometry, slip, theirs.slope, theirs.slope_error);
    };
    return agree(geometry, slip, before.slope) || agree(geometry, slip, 0) ||
           std::any_of(tracks.begin(), tracks.end(), shares_it);
}

//! A track's history, cut where a pull may have begun: measurements `first` to `knee` - 1 are
//! from before it.
struct Bend {
    int first, knee;
    bool good_clock = false; //!< the slip before it may be none at all
    double slipped = 0;      //!< since the knee; 0 unless that is convincing
};

//! With `count` measurements after the knee, of the last `usable`.
Bend try_bend(Tracks& tracks, const Track& track, int count, int usable) {
    const Geometry& geometry = tracks.geometry();
    const double now = tracks.now();
    const int size = track.slip.size(), knee = size - count,
              first = std::max(knee - 3 * count, size - usable);
    const Bend none{first, knee};
    Line before = track.slip.fit(first, knee);
    const Line after = track.slip.recent(count);
    if (std::abs(after.slope - before.slope) < geometry.min_pull_rate() ||
        !before.excludes(after.slope - before.slope)) {
        return none;
    }

    // A short past says little about its slope, except whether a good clock would explain it.
    const double odd_rate = geometry.unexplained(before.slope);
    const bool good_clock = std::abs(odd_rate) < 2.5 * before.slope_error;
    before.slope -= good_clock ? odd_rate : 0;
    const double change = after.slope - before.slope;
    const double slipped = std::abs(after.at(now) - before.at(now));
    const double doubt = good_clock ? 0 : 2 * before.slope_error * (now - before.time);
    const Line doppler = track.doppler.history.recent(count);
    const bool curves = doppler.travel() > 0.1 + 3 * doppler.rms;
    const bool steps = climbs(track, after, count, before.slope);
    if ((!curves && !steps && after.rms > 0.12 + 0.1 * std::abs(change)) ||
        before.rms > (steps ? max_step_rms : 0.2) + 0.1 * std::abs(change) ||
        std::min(slipped, 1.4 * std::abs(change) * after.span) < convincing_cells(change) + doubt ||
        !(steps || track.slip.ramps(count, before.slope))) {
        return none;
    }

    // Simple simulators give a target a Doppler and leave its range alone, or get its sign wrong.
    const Series& ranges = track.range.history;
    const bool moves = ranges.fit(first, size).travel() > 0.5 || ranges.recent(count).travel() > 1;
    const double turn = ranges.recent(count).slope - ranges.fit(first, knee).slope;
    const bool mirrored = std::abs(turn / change - 0.5) < 0.1;
    // A real turn slips by the error in the carrier, and by the chirp's displacement with Doppler.
    const double swerve = doppler.slope - track.doppler.history.fit(first, knee).slope;
    const bool turns = std::abs(change) < geometry.min_pull_rate() / 2 +
                                              geometry.closing_doubt * std::abs(turn) +
                                              geometry.coupling * std::abs(swerve);
    // The past may be what glinted, so a good clock is a witness too. A false return beats with its
    // echo at first.
    const double unexplained = std::abs(geometry.unexplained(after.slope)) * after.span;
    const bool glints = std::min(slipped, unexplained) < track.glint_cells(count * 2 / 3);
    if (!moves || mirrored || turns || glints || is_usual(tracks, track, before, count) ||
        is_artefact(tracks, track)) {
        return none;
    }
    return {first, knee, good_clock, slipped};
}

//! The target is taken to fly on as the track did before the bend.
Pull pull_from(const Geometry& geometry, const Track& track, const Bend& bend) {
    // The knee is known only roughly, so the stretch just before it is left out.
    const int count = track.slip.size() - bend.knee;
    const int end = std::max(bend.knee - count / 4, bend.first + min_baseline);
    Line range = track.range.history.fit(bend.first, end);
    if (bend.good_clock) {
        range.slope -= geometry.unexplained(track.slip.fit(bend.first, end).slope);
        range.slope_error = std::min(range.slope_error, doppler_error * std::abs(geometry.closing));
    }
    const Line doppler = track.doppler.history.fit(std::max(end - count, bend.first), end);
    return {Evidence::contradiction, range, doppler.value};
}

//! Where a Doppler bin is worth little range, the slip stays under a cell for long. But a range
//! that keeps to its line while the Doppler ramps is too straight for glint to explain.
std::optional<Pull> pull_in_doppler(Tracks& tracks, const Track& track) {
    const std::optional<Ramp> ramp = find_ramp(tracks.geometry(), track);
    if (!ramp) {
        return std::nullopt;
    }
    const Line range = track.range.history.recent(ramp->count);
    if (track.slip.recent(ramp->count).rms < 0.01 + 2.5 * range.rms || range.travel() < 0.2 ||
        is_artefact(tracks, track)) {
        return std::nullopt;
    }
    // A drifting oscillator ramps every track alike.
    int alike = 0;
    for (const Track& other : tracks) {
        if (other.solid() && !same_doppler(tracks, track, other)) {
            const double rate = other.doppler.history.recent(ramp->count / 2).slope;
            alike += std::abs(rate / ramp->rate - 1) < 0.4 ? 1 : -1;
        }
    }
    return alike > 0 ? std::nullopt
                     : std::optional(Pull{Evidence::contradiction, range, ramp->from});
}

} // namespace

void test_slip_against_past(Tracks& tracks) {
    for (Track& track : tracks) {
        if (!on_trial(track) || in_a_crowd(tracks, track)) {
            continue;
        }
        Bend best{0, 0};
        const int usable = track.slip.count_since(track.whole_since);
        for (int count = min_window; count <= usable - min_window; count += (count + 3) / 4) {
            if (const Bend bend = try_bend(tracks, track, count, usable);
                bend.slipped > best.slipped) {
                best = bend;
            }
        }
        track.pull = best.slipped > 0 ? pull_from(tracks.geometry(), track, best)
                                      : pull_in_doppler(tracks, track);
    }
}

} // namespace gr::jamrec::dsp::tracking
