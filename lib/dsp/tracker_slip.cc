#include "dsp/tracker_slip.h"

namespace gr::jamrec::dsp::tracking {

double convincing_cells(double rate) { return std::min(1.6 + 25 * std::abs(rate), 5.0); }

bool agree(const Geometry& geometry, const Line& slip, double rate, double error) {
    return std::abs(geometry.unexplained(slip.slope - rate)) <
           geometry.rate_tolerance() + 3 * (slip.slope_error + error);
}

bool on_trial(const Track& track) { return !track.pull && track.solid() && track.hit_rate > 0.7; }

bool same_doppler(const Tracks& tracks, const Track& a, const Track& b) {
    return std::abs(tracks.separation(a, b).doppler) < 1;
}

bool is_artefact(Tracks& tracks, const Track& track) {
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

} // namespace gr::jamrec::dsp::tracking
