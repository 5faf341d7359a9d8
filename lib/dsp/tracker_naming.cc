#include "dsp/tracker_naming.h"

namespace gr::jamrec::dsp::tracking {
namespace {

constexpr double parted_range_cells = 1.6;
constexpr double parted_doppler_bins = 1.2;
constexpr double taken_over_db = 2.5;

//! Whether a false track that was picked up late came from `target`: run backwards, the two meet
//! in range and in Doppler at once.
bool came_from(const Tracks& tracks, const Track& pulled, const Track& target) {
    const Geometry& geometry = tracks.geometry();
    const auto course = [](const Axis& axis) { return axis.history.recent(8 * min_window); };
    const double rate = course(pulled.range).slope - course(target.range).slope;
    const double elapsed = tracks.separation(pulled, target).range / rate;
    const double met = tracks.now() - elapsed;
    const Line a = course(pulled.doppler), b = course(target.doppler);
    const double doubt = 2 * (a.slope_error + b.slope_error) * elapsed;
    return std::abs(rate) > geometry.min_pull_rate() && elapsed > 0 && met < pulled.born + 2 &&
           doubt < 1 && target.level_db < pulled.level_db &&
           std::abs(wrap(a.at(met) - b.at(met), geometry.doppler_period)) < 0.7 + doubt;
}

//! The echo that a false track has left, once it can be seen apart from it.
const Track* find_target(Tracks& tracks, const Track& pulled) {
    const Geometry& geometry = tracks.geometry();
    const Pull& pull = *pulled.pull;
    const double now = tracks.now();
    const double doubt = 3 * pull.target_range.slope_error * (now - pull.target_range.time);
    const Track* best = nullptr;
    double best_cost = INFINITY;
    for (const Track& track : tracks) {
        if (track.pull || !track.solid() || track.row < 0) {
            continue;
        }
        const double range =
            std::abs(wrap(track.range_at(now) - pull.target_range.at(now), geometry.range_period));
        const double doppler =
            std::abs(wrap(track.doppler_at(now) - pull.target_doppler, geometry.doppler_period));
        double cost = range < 1.5 + doubt && doppler < 1 ? range : INFINITY;
        if (std::isinf(cost) && came_from(tracks, pulled, track)) {
            cost = geometry.range_period + std::abs(tracks.separation(track, pulled).range);
        }
        if (!pull.target_seen_alone) {
            // Nobody saw where this pull began, but an axis that is not pulled gives it away.
            const Separation apart = tracks.separation(track, pulled);
            if (std::abs(apart.range) < 1) {
                cost = 0;
            } else if (std::abs(apart.doppler) < 0.5 && pull.in_range && !pull.in_doppler) {
                cost = std::min(cost, std::abs(apart.range));
            }
        }
        if (cost < best_cost) {
            best = &track;
            best_cost = cost;
        }
    }
    return best;
}

//! Whether the jammer has stopped, and left its track to a real target that it was hiding. One
//! that only holds its offset keeps its level.
bool is_wingman(const Geometry& geometry, const Track& track, const Line& range) {
    const Pull& pull = *track.pull;
    const double doubt = 3 * (range.slope_error + pull.target_range.slope_error);
    return !pull.in_doppler && track.level_db < pull.highest_db - taken_over_db &&
           std::abs(range.slope - pull.target_range.slope) + doubt < geometry.min_pull_rate() / 2;
}

} // namespace

void follow_target(const Tracks& tracks, Track& pulled, const Track& target) {
    const Geometry& geometry = tracks.geometry();
    const double now = tracks.now();
    Pull& pull = *pulled.pull;
    // Keeps count of whole turns, so that a long pull does not seem to come back.
    const auto nearest = [](double expected, double found, double period) {
        return expected + wrap(found - expected, period);
    };
    const double range = target.range.history.recent(8).at(now);
    const double position = nearest(pull.target_range.at(now), range, geometry.range_period);
    pull.target_range = target.range.history.recent(256);
    pull.target_range.time = now;
    pull.target_range.value = position;
    pull.target_doppler = nearest(pull.target_doppler, target.doppler.history.recent(8).at(now),
                                  geometry.doppler_period);
    pull.target_id = target.id;
}

void name_axes(Tracks& tracks, Track& track) {
    Pull& pull = *track.pull;
    const Track* target = tracks.find(pull.target_id);
    if (!target) {
        target = find_target(tracks, track);
    }
    const bool target_seen = target && target->row >= 0;
    if (target_seen) {
        follow_target(tracks, track, *target);
    }
    const double now = tracks.now();
    const double doppler = std::abs(track.doppler_at(now) - pull.target_doppler);
    const double range = std::abs(track.range_at(now) - pull.target_range.at(now)) -
                         doppler * tracks.geometry().coupling;
    const double doubt = 2 * pull.target_range.slope_error * (now - pull.target_range.time);
    const bool was_named = pull.in_range || pull.in_doppler;
    // With the target out of sight, an error in its predicted rate must not add up to a pull.
    const Line course = track.range.history.recent(128);
    const double rate = course.slope - pull.target_range.slope;
    const bool walks = target || std::abs(rate) > tracks.geometry().min_pull_rate();
    pull.in_range = pull.in_range ? range > 1 : walks && range > parted_range_cells + doubt;
    pull.in_doppler = doppler > (pull.in_doppler ? 0.7 : parted_doppler_bins);
    pull.highest_db = std::max(pull.highest_db, track.level_db);
    const bool is_back = !pull.in_range && !pull.in_doppler;
    if (was_named && (is_back || (target_seen && is_wingman(tracks.geometry(), track, course)))) {
        track.pull.reset();
    }
}

} // namespace gr::jamrec::dsp::tracking
