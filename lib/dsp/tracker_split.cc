#include "dsp/tracker_split.h"

#include "dsp/tracker_naming.h"
#include "dsp/tracker_slip.h"

namespace gr::jamrec::dsp::tracking {
namespace {

//! Whether an offset has grown far enough over its last `count` values. A slow one is believed
//! early, a fast one only later: waiting costs it few CPIs, and glint does not go on.
bool parts(const Series& offset, int count, double cells, double min_rate, double now) {
    const Line line = offset.recent(count);
    const double rate = std::abs(line.slope);
    return rate >= min_rate && line.travel() >= std::min(cells + 3 * line.rms + 15 * rate, 3.0) &&
           line.at(now) * line.slope >= line.travel() * rate / 2;
}

double met_at(const Line& offset) { return offset.time - offset.value / offset.slope; }

//! A false return leaves its target on both axes at once, and a passer-by does not.
bool together(const Series& offset, int count, double when, double cells) {
    const Line line = offset.recent(count);
    return std::abs(line.at(when)) < cells ||
           (std::abs(offset.earliest()) < cells && line.travel() > 0.5);
}

enum class Turn { unseen, no, yes };

//! Whether the elder's own rate changed, when the two met, by what now parts them.
Turn elder_turn(const Axis& elder, const Line& offset) {
    const Series& history = elder.history;
    const int after = history.count_since(met_at(offset)), before = history.size() - after;
    if (before < min_baseline || after < 2) {
        return Turn::unseen;
    }
    const Line past = history.fit(std::max(before - 2 * after - min_baseline, 0), before);
    if (!past.excludes(offset.slope / 1.5)) {
        return Turn::unseen;
    }
    return (past.slope - history.recent(after).slope) / offset.slope > 0.5 ? Turn::yes : Turn::no;
}

//! A false return has to be steady, and stronger than its target to capture a gate. So it takes
//! the track along, unless it leaves too fast for that.
Track* false_of(Track& elder, Track& younger, Turn turn) {
    const bool elder_is_false =
        turn == Turn::unseen ? elder.strength_db() > younger.strength_db() : turn == Turn::yes;
    Track &pulled = elder_is_false ? elder : younger, &target = elder_is_false ? younger : elder;
    const bool plausible =
        elder_is_false || std::hypot(younger.range.rate - elder.range.rate,
                                     younger.doppler.rate - elder.doppler.rate) > 0.2;
    return plausible && pulled.hit_rate > 0.55 && pulled.strength_db() > target.strength_db() + 1
               ? &pulled
               : nullptr;
}

//! Whether the gap is of `axis`'s making: what stands still, as clutter does, is left behind.
bool moves(const Axis& axis, const Line& offset, int count) {
    return std::abs(axis.history.recent(count).slope) > std::abs(offset.slope) / 20;
}

Track* parting_in_doppler(const Pair& pair, Track& elder, Track& younger, int count) {
    const Line range = pair.range.recent(count), doppler = pair.doppler.recent(count);
    // Range parts first, and not along a line, where a jammer keeps the two consistent.
    const bool met = together(pair.range, count, met_at(doppler), 1.5) ||
                     (range.slope * range.value > 0 && std::abs(pair.doppler.earliest()) < 1 &&
                      younger.born > elder.born + min_baseline);
    if (!met || doppler.rms > 0.4 + 0.1 * std::abs(doppler.slope)) {
        return nullptr;
    }
    Track* pulled = false_of(elder, younger, elder_turn(elder.doppler, doppler));
    return pulled && moves(pulled->doppler, doppler, count) ? pulled : nullptr;
}

Track* parting_in_range(const Geometry& geometry, const Pair& pair, Track& elder, Track& younger,
                        int count) {
    const Line range = pair.range.recent(count), doppler = pair.doppler.recent(count);
    // A jammer that pulls both gates at a constant speed jumps to the Doppler that matches it.
    if (jumped(younger, elder) && std::abs(range.at(younger.born)) < 0.5 + std::abs(range.slope)) {
        return &younger;
    }
    const Turn turn = elder_turn(elder.range, range);
    Track* pulled = false_of(elder, younger, turn);
    if (!pulled || range.travel() < pulled->glint_cells(count) ||
        !together(pair.doppler, count, met_at(range), geometry.closing != 0 ? 1.0 : 0.5)) {
        return nullptr;
    }
    const double slip = range.slope - geometry.closing * doppler.value;
    const double tolerance =
        4 * range.slope_error + geometry.rate_tolerance() + geometry.slip_bias(range.slope);
    if (turn == Turn::yes) {
        return std::abs(slip) > tolerance ? pulled : nullptr;
    }

    // With no turn to go by, it may be a target that passes through clutter at a blind speed.
    const bool ragged = range.rms > 0.2 + 0.1 * std::abs(range.slope);
    if ((ragged && !climbs(*pulled, range, count)) || !moves(pulled->range, range, count)) {
        return nullptr;
    }
    // Such a target would have been seen to come, if the elder was being watched.
    const bool emerged = turn == Turn::no && younger.born > elder.born + min_baseline &&
                         std::abs(doppler.value) < 0.5;
    if (geometry.closing == 0 || emerged) {
        const double bins = wrap(pulled->doppler.position, geometry.doppler_period);
        const bool clear = std::abs(bins) > 1.5 || !geometry.has_doppler;
        // A peak of rain that a target passes comes and goes.
        const bool steady = std::min(elder.hit_rate, younger.hit_rate) > 0.5;
        return clear && (steady || emerged) && std::abs(range.slope) < geometry.max_pull_rate()
                   ? pulled
                   : nullptr;
    }
    const Line own = pulled->slip.recent(count);
    const bool honest = agree(geometry, own, 0, geometry.slip_bias(pulled->range.rate) / 3);
    return std::abs(geometry.unexplained(slip)) > tolerance && !honest ? pulled : nullptr;
}

//! The false one of two that have been seen to draw apart over their last `count` offsets.
Track* drawing_apart(const Tracks& tracks, const Pair& pair, Track& elder, Track& younger,
                     int count) {
    const Geometry& geometry = tracks.geometry();
    const double now = tracks.now();
    // They must have been one return: the elder was there to meet, and the younger was not.
    const auto split = [&](const Series& offset, const Axis& own, double cells, double min_rate) {
        const Line line = offset.recent(count);
        const double sign = std::copysign(1.0, line.slope);
        // A receiver's filter can give a return a shoulder, whose track the echo then takes over.
        const auto came_from = [&] { return elder_turn(own, line) == Turn::yes ? -1.8 : -0.7; };
        return parts(offset, count, cells, min_rate, now) && sign * line.at(elder.born - 2) < 1.2 &&
               sign * offset.earliest() > came_from();
    };
    Track* pulled = nullptr;
    if (split(pair.doppler, elder.doppler, 0.1, geometry.min_pull_acceleration()) &&
        pair.doppler.ramps(count)) {
        pulled = parting_in_doppler(pair, elder, younger, count);
    }
    if (!pulled && split(pair.range, elder.range, 0.5, geometry.min_pull_rate()) &&
        (pair.range.ramps(count) || climbs(elder, pair.range.recent(count), count))) {
        pulled = parting_in_range(geometry, pair, elder, younger, count);
    }
    return pulled;
}

//! A slow pull in Doppler takes long to show between the two. But the elder's history has it
//! already, if the younger turns up at its range and at the Doppler that it ramped away from.
bool left_behind(const Tracks& tracks, const Pair& pair, const Track& elder, const Track& younger) {
    if (elder.hit_rate < 0.7 || elder.level_db < younger.level_db + 1 ||
        younger.born < elder.born + min_baseline) {
        return false;
    }
    const std::optional<Ramp> ramp = find_ramp(tracks.geometry(), elder);
    if (!ramp || std::abs(ramp->rate) > tracks.geometry().max_pull_acceleration()) {
        return false;
    }
    const Line offset = pair.doppler.recent(2 * min_window);
    const Line range = pair.range.recent(ramp->count),
               own = younger.doppler.history.recent(ramp->count);
    const double sign = std::copysign(1.0, ramp->rate);
    // The stronger return pushes the estimate of the weaker away from itself.
    const double beyond = sign * wrap(ramp->from - own.value, tracks.geometry().doppler_period);
    return -sign * offset.value > 1.2 && beyond > -0.3 && beyond < 0.8 &&
           sign * own.slope < std::min(3 * own.slope_error + 0.3 * std::abs(ramp->rate),
                                       0.8 * std::abs(ramp->rate)) &&
           std::abs(range.value) < 1 + std::abs(range.slope) * ramp->count;
}

} // namespace

void test_split(Tracks& tracks, const Pair& pair) {
    Track &elder = *tracks.find(pair.elder), &younger = *tracks.find(pair.younger);
    const auto explained = [&](const Track& track) {
        return track.pull && tracks.find(track.pull->target_id);
    };
    // An echo at the edge of the false return's main lobe is detected only now and then.
    if (pair.range.size() < min_baseline / 2 || !elder.solid() || younger.jitter > max_jitter ||
        explained(elder) || explained(younger)) {
        return;
    }
    Track* pulled = left_behind(tracks, pair, elder, younger) ? &elder : nullptr;
    // The first offsets are bent by the two returns' overlap, so we also try without them.
    for (const int count : {pair.range.size(), pair.range.size() * 3 / 4}) {
        if (!pulled && count >= min_window && younger.solid()) {
            pulled = drawing_apart(tracks, pair, elder, younger, count);
        }
    }
    Track& target = pulled == &elder ? younger : elder;
    if (!pulled || !pulled->could_be_false() || target.pull || is_artefact(tracks, *pulled) ||
        in_a_crowd(tracks, elder) || in_a_crowd(tracks, younger)) {
        return;
    }
    const double now = tracks.now(), sign = pulled == &elder ? 1 : -1;
    const Line range{now, pulled->range_at(now) + sign * pair.range.latest()};
    const double doppler = pulled->doppler_at(now) + sign * pair.doppler.latest();
    pulled->pull = Pull{Evidence::split, range, doppler};
    follow_target(tracks, *pulled, target);
}

} // namespace gr::jamrec::dsp::tracking
