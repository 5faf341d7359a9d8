#pragma once

#include "dsp/tracker_tracks.h"

//! The second test for a pull-off: a track's range rate contradicts its Doppler. It needs the
//! carrier. Clock drift, an oscillator's offset and Doppler aliasing give real tracks a constant
//! slip as well, so a track is always judged against a witness. Both tests set `Track::pull`.
namespace gr::jamrec::dsp::tracking {

//! The witness is the track's own past.
void test_slip_against_past(Tracks& tracks);

//! The witnesses are the other tracks: for a pull that began before we listened.
void test_slip_against_scene(Tracks& tracks);

//! Of a strong return's mean Doppler, in bins.
constexpr double doppler_error = 0.03;

//! How far a track must slip to be believed. Glint moves a real one by a cell or two and stops,
//! so a fast slip is watched for longer, which costs it few CPIs.
double convincing_cells(double rate);

//! Whether a slip has that rate, give or take blind speeds and the rate's own `error`.
bool agree(const Geometry& geometry, const Line& slip, double rate, double error = 0);

//! A track's Doppler has moved steadily by over a bin in its last `count` measurements.
struct Ramp {
    int count;
    double from, rate;
};
std::optional<Ramp> find_ramp(const Geometry& geometry, const Track& track);

//! Of a staircase whose steps are a little over one cell.
constexpr double max_step_rms = 0.33;

//! Whether a line through `count` of the track's measurements has left one of slope `reference`
//! in steps, as a digital delay does. Such a pull is too ragged for `Series::ramps`.
bool climbs(const Track& track, const Line& line, int count, double reference = 0);

bool on_trial(const Track& track);
bool same_doppler(const Tracks& tracks, const Track& a, const Track& b);

//! A strong target's rotor lines and I/Q image move with it, at a Doppler that is not its own. An
//! eclipsed echo is as misleading.
bool is_artefact(Tracks& tracks, const Track& track);

//! Peaks of clutter come and go, and wander as they beat. Their number gives them away: real
//! targets are few in one Doppler bin.
bool in_a_crowd(Tracks& tracks, const Track& track);

} // namespace gr::jamrec::dsp::tracking
