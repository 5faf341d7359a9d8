#include "dsp/tracker_slip.h"

namespace gr::jamrec::dsp::tracking {

double convincing_cells(double rate) { return std::min(1.6 + 25 * std::abs(rate), 5.0); }

bool agree(const Geometry& geometry, const Line& slip, double rate, double error) {
    return std::abs(geometry.unexplained(slip.slope - rate)) <
           geometry.rate_tolerance() + 3 * (slip.slope_error + error);
}

std::optional<Ramp> find_ramp(const Geometry& geometry, const Track& track) {
    const Series& history = track.doppler.history;
    for (int count = history.size(); count >= 2 * min_window; count = count * 3 / 4) {
        // An echo that is not yet resolved beats with it, so the line may be a ragged one.
        const Line line = history.recent(count), late = history.recent(count / 2);
        const double share = late.slope / line.slope;
        // A track that is lost, and takes up another target, has a step and not a ramp.
        const int first = history.size() - count;
        const double early_share = history.fit(first, first + count / 2).slope / line.slope;
        if (line.travel() > 1 && line.rms < 0.45 && share > 0.6 && share < 2 && early_share > 0.2 &&
            std::abs(late.slope) > geometry.min_pull_acceleration()) {
            return Ramp{count, history.fit(first, first + min_baseline).value, late.slope};
        }
    }
    return std::nullopt;
}

bool climbs(const Track& track, const Line& line, int count, double reference) {
    // Glint stops sooner, and one or two hops are further from a line.
    constexpr double least_cells = 2, least_straightness = 11;
    const double travel = std::abs(line.slope - reference) * line.span;
    return line.rms < max_step_rms &&
           travel > std::max(least_cells, least_straightness * line.rms) &&
           track.range.history.is_staircase(count);
}

bool on_trial(const Track& track) {
    return !track.pull && track.solid() && track.could_be_false() && track.hit_rate > 0.7 &&
           track.jitter < max_jitter * 2 / 3;
}

bool same_doppler(const Tracks& tracks, const Track& a, const Track& b) {
    return std::abs(tracks.separation(a, b).doppler) < 1;
}

bool is_artefact(Tracks& tracks, const Track& track) {
    const Geometry& geometry = tracks.geometry();
    // An image sweeps the other way, so compression spreads it.
    const double image_db = 12 + 10 * std::log10(geometry.pulse_cells);
    return geometry.eclipsed(track.range.position) ||
           std::any_of(tracks.begin(), tracks.end(), [&](const Track& source) {
               const double range = std::abs(tracks.separation(track, source).range);
               const double sum = track.doppler.position + source.doppler.position;
               const bool mirrored = std::abs(wrap(sum, geometry.doppler_period)) < 1.5;
               const double margin_db = source.level_db - track.strength_db();
               return (margin_db > 3 && range < 1.5) ||
                      (margin_db > image_db && mirrored && range < geometry.pulse_cells);
           });
}

bool in_a_crowd(Tracks& tracks, const Track& track) {
    constexpr double comparable_db = 6, patch_cells = 32;
    constexpr int most_comparable = 4; // a formation of three, and its false return
    const auto alike = [&](const Track& other) {
        return (other.row >= 0 || (other.hits >= 4 && other.misses <= 4)) &&
               other.level_db > track.level_db - comparable_db &&
               same_doppler(tracks, track, other) &&
               std::abs(tracks.separation(track, other).range) < patch_cells;
    };
    return std::count_if(tracks.begin(), tracks.end(), alike) > most_comparable;
}

} // namespace gr::jamrec::dsp::tracking
