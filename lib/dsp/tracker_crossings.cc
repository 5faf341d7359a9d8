#include "dsp/tracker_crossings.h"

namespace gr::jamrec::dsp::tracking {
namespace {

constexpr size_t max_crossings = 256;

//! How fast two lines have closed to `offset`; 0 unless they clearly have.
double closing_rate(const Line& a, const Line& b, double offset) {
    const double rate = a.slope - b.slope, travel = rate * std::min(a.span, b.span);
    const bool approached = rate * (offset - travel) < 0 && std::abs(travel) > 1;
    const bool certain = std::abs(rate) > 6 * (a.slope_error + b.slope_error);
    return approached && certain ? std::abs(rate) : 0;
}

} // namespace

void Crossings::update(Tracks& tracks) {
    const auto over = [&](const Crossing& crossing) { return crossing.until < tracks.now(); };
    d_crossings.erase(std::remove_if(d_crossings.begin(), d_crossings.end(), over),
                      d_crossings.end());
    for (const Track& lost : tracks) {
        if (lost.misses == 2 && lost.solid()) {
            for (const Track& other : tracks) {
                if (&other != &lost && other.hits >= min_baseline) {
                    note(tracks, lost, other);
                }
            }
        }
    }
}

void Crossings::note(const Tracks& tracks, const Track& lost, const Track& other) {
    const Separation apart = tracks.separation(lost, other);
    if (apart.size() > masking_cells) {
        return;
    }
    const double now = tracks.now(), since = std::max(lost.born, other.born);
    const auto course = [&](const Track& track) {
        const int count = std::max(track.slip.count_since(since), min_baseline);
        Course found{track.range.history.recent(count), track.doppler.history.recent(count)};
        // The line through a long turn misses its end.
        found.range.value += track.range_at(now) - found.range.at(now);
        return found;
    };
    const Course a = course(lost), b = course(other);
    const double rate = std::max(closing_rate(a.range, b.range, apart.range),
                                 closing_rate(a.doppler, b.doppler, apart.doppler));
    if (rate == 0) {
        return;
    }
    if (d_crossings.size() == max_crossings) {
        d_crossings.erase(d_crossings.begin());
    }
    d_crossings.push_back({a, b, rate, now, now + 4 + 3 * masking_cells / rate});
}

bool Crossings::explain(const Tracks& tracks, const Track& a, const Track& b) const {
    const Geometry& geometry = tracks.geometry();
    const double now = tracks.now();
    return std::any_of(d_crossings.begin(), d_crossings.end(), [&](const Crossing& crossing) {
        const double elapsed = now - crossing.since;
        const auto near = [&](const Line& line, double found, double period) {
            const double doubt = (0.2 * crossing.closing_rate + 3 * line.slope_error) * elapsed;
            return std::abs(wrap(found - line.at(now), period)) < 1.2 + doubt;
        };
        const auto on = [&](const Track& track, const Course& course) {
            return near(course.range, track.range_at(now), geometry.range_period) &&
                   near(course.doppler, track.doppler_at(now), geometry.doppler_period);
        };
        return (on(a, crossing.lost) && on(b, crossing.other)) ||
               (on(a, crossing.other) && on(b, crossing.lost));
    });
}

} // namespace gr::jamrec::dsp::tracking
