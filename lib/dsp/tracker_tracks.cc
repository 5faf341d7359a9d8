#include "dsp/tracker_tracks.h"

namespace gr::jamrec::dsp::tracking {
namespace {

constexpr double light_mps = 299792458.0;
//! Sizes the Doppler gates where the profile gives no carrier.
constexpr double typical_carrier_hz = 5e9;
constexpr double max_speed_mps = 1500;
constexpr double max_acceleration_mps2 = 150;
constexpr double gate_cells = 1.5;
constexpr double max_smear_cells = 8;
constexpr int sure_misses = 16, max_misses = 48;
//! A false return may take this long to cross the clutter in Doppler.
constexpr int max_false_misses = 200;
//! Too far over the detection threshold to have faded in.
constexpr double sudden_db = 22;
constexpr double steady_db = 0.3, glint_cells_per_db = 5, max_glint_cells = 3;

//! Returns the innovation. The gains are a least-squares line's until they reach their floor.
double filter(Axis& axis, double measured, double period, double time, double elapsed, int hits) {
    const double predicted = axis.position + axis.rate * elapsed;
    const double innovation = wrap(measured - predicted, period);
    const double n = hits;
    axis.position = predicted + innovation * std::max(2 * (2 * n - 1) / (n * (n + 1)), 0.5);
    axis.rate += innovation / elapsed * (hits == 2 ? 1 : std::max(6 / (n * (n + 1)), 0.1));
    axis.history.push(time, predicted + innovation);
    return innovation;
}

//! A track coasts further on the slope of its history than on the filter's noisier rate.
void steady_rate(Axis& axis) {
    const Line line = axis.history.recent(64);
    if (line.rms < 0.3) {
        axis.rate = line.slope;
    }
}

//! The distance round a circle between two points that lie within one turn of each other.
double around(double a, double b, double period) {
    const double distance = std::abs(a - b);
    return std::min(distance, std::abs(period - distance));
}

} // namespace

Geometry::Geometry(const Radar& radar) {
    const double cpi_s = radar.pulses * radar.pri;
    const double carrier_hz = radar.carrier > 0 ? radar.carrier : typical_carrier_hz;
    samples_per_cell = radar.cell_samples();
    range_period = radar.stride() / samples_per_cell;
    doppler_period = radar.pulses;
    pulse_cells = radar.time_bandwidth();
    coupling = radar.pulse_width / cpi_s;
    mps = cpi_s * 2 * radar.bandwidth / light_mps;
    mps2 = cpi_s * cpi_s * 2 * carrier_hz / light_mps;
    closing = radar.carrier > 0 && radar.pulses >= 8 ? -radar.bandwidth / radar.carrier : 0;
    closing_doubt = (std::abs(radar.offset) + radar.bandwidth / 4) / carrier_hz;
    has_doppler = radar.pulses >= 4;
    gated = radar.window > 0;
}

double Track::strength_db() const {
    // The pulses that stay in one range cell add up in amplitude; a Doppler ramp spreads power.
    const double cells = range.rate / 2.5, bins = doppler.rate / 3;
    return level_db + 10 * std::log10((1 + cells * cells) * std::hypot(1, bins));
}

double Track::glint_cells(int count) const {
    count = std::min(count, levels.size());
    const int first = levels.size() - count, parts = std::clamp(count / 4, 1, 6);
    double least = INFINITY, most = -INFINITY, noise = 0;
    for (int index = 0; index < parts; ++index) {
        const Line part =
            levels.fit(first + index * count / parts, first + (index + 1) * count / parts);
        least = std::min(least, part.value);
        most = std::max(most, part.value);
        noise += part.rms / parts;
    }
    const double fading_db = most - least - 3 * noise / std::sqrt(double(count) / parts);
    return std::clamp(glint_cells_per_db * (fading_db - steady_db), 0.0, max_glint_cells);
}

void Tracks::update(double time, const std::vector<Plot>& returns) {
    d_now = time;
    propose(returns);
    d_taken.assign(returns.size(), false);
    for (Track& track : d_tracks) {
        track.row = -1;
    }
    for (const Pairing& pairing : d_pairings) {
        Track& track = d_tracks[pairing.track];
        if (track.row < 0 && !d_taken[pairing.index]) {
            d_taken[pairing.index] = true;
            hit(track, returns[pairing.index]);
        }
    }
    for (Track& track : d_tracks) {
        track.hit_rate += 0.08 * ((track.row >= 0) - track.hit_rate);
        if (track.row < 0 && ++track.misses == 2 && track.solid()) {
            steady_rate(track.range);
            steady_rate(track.doppler);
        }
    }
    for (size_t index = 0; index < returns.size(); ++index) {
        if (!d_taken[index]) {
            start(returns[index]);
        }
    }
    const auto lost = [](const Track& track) {
        const bool smooth = track.hits >= 4 && track.jitter < max_jitter;
        const int patience =
            smooth ? std::min(3 * track.hits, max_misses) : std::min(2 * track.hits - 1, 6);
        return track.misses > (track.pull ? max_false_misses : patience);
    };
    d_tracks.erase(std::remove_if(d_tracks.begin(), d_tracks.end(), lost), d_tracks.end());
}

Track* Tracks::find(std::int64_t id) {
    const auto before = [id](const Track& track) { return track.id < id; };
    const auto found = std::partition_point(d_tracks.begin(), d_tracks.end(), before);
    return found != d_tracks.end() && found->id == id ? &*found : nullptr;
}

Separation Tracks::separation(const Track& track, const Track& from) const {
    return {wrap(track.range_at(d_now) - from.range_at(d_now), d_geometry.range_period),
            wrap(track.doppler_at(d_now) - from.doppler_at(d_now), d_geometry.doppler_period)};
}

Separation Tracks::gate(const Track& track) const {
    const double elapsed = d_now - track.last_hit;
    if (track.hits == 1) {
        return {gate_cells + max_speed_mps * d_geometry.mps * elapsed,
                gate_cells + max_acceleration_mps2 * d_geometry.mps2 * elapsed};
    }
    // A return that crosses cells within one CPI is smeared over them.
    const double width = gate_cells + std::clamp(0.05 * (elapsed - 1), 0.0, gate_cells);
    return {width + std::min(0.5 * std::abs(track.range.rate), max_smear_cells),
            width + std::min(0.5 * std::abs(track.doppler.rate), d_geometry.doppler_period / 12)};
}

void Tracks::propose(const std::vector<Plot>& returns) {
    const double range_period = d_geometry.range_period, doppler_period = d_geometry.doppler_period;
    d_pairings.clear();
    for (int t = 0; t < static_cast<int>(d_tracks.size()); ++t) {
        const Track& track = d_tracks[t];
        const Separation limit = gate(track);
        const double range = wrap(track.range_at(d_now), range_period);
        const double doppler = wrap(track.doppler_at(d_now), doppler_period);
        // Tracks that know their rates choose first, and of those the ones last seen.
        const double rank = (track.hits < 3 ? 100 * (3 - track.hits) : 0) + (track.misses > 0);
        for (int index = 0; index < static_cast<int>(returns.size()); ++index) {
            const Plot& found = returns[index];
            const double dr = around(found.range, range, range_period);
            if (dr > limit.range) {
                continue;
            }
            const double df = around(found.doppler, doppler, doppler_period);
            if (df > limit.doppler) {
                continue;
            }
            const double r = dr / limit.range, f = df / limit.doppler;
            const double level = (found.level_db - track.level_db) / 20;
            // After so long, only its strength says that a return is the same one.
            if (track.misses > sure_misses && std::abs(level) > 0.2) {
                continue;
            }
            // A false return that steps away from its echo takes the track along, by its level.
            d_pairings.push_back({0.3 * rank + r * r + f * f + 4 * level * level, t, index});
        }
    }
    std::sort(d_pairings.begin(), d_pairings.end(),
              [](const Pairing& a, const Pairing& b) { return a.cost < b.cost; });
}

void Tracks::hit(Track& track, const Plot& found) {
    const Separation limit = gate(track);
    const double elapsed = d_now - track.last_hit, doppler_before = track.doppler.position;
    const int hits = track.hits = std::min(track.hits + 1, 1 << 20);
    const double r =
        filter(track.range, found.range, d_geometry.range_period, d_now, elapsed, hits);
    const double f =
        filter(track.doppler, found.doppler, d_geometry.doppler_period, d_now, elapsed, hits);
    if (hits > 2) {
        const double miss = std::pow(r / limit.range, 2) + std::pow(f / limit.doppler, 2);
        track.jitter += (miss - track.jitter) / std::min(hits - 2, 12);
    }
    track.doppler_travel +=
        d_geometry.closing * elapsed * (doppler_before + track.doppler.position) / 2;
    track.slip.push(d_now, track.range.history.latest() - track.doppler_travel);
    track.levels.push(d_now, found.level_db);
    const int memory = std::min(hits, 8);
    track.level_db += (found.level_db - track.level_db) / memory;
    track.contrast_db += (found.contrast_db - track.contrast_db) / memory;
    if (d_geometry.eclipsed(found.range)) {
        track.whole_since = d_now;
    }
    track.last_hit = d_now;
    track.misses = 0;
    track.row = found.row;
}

void Tracks::start(const Plot& found) {
    Track track;
    track.id = d_next_id++;
    track.born = track.last_hit = d_now;
    track.range.position = found.range;
    track.doppler.position = found.doppler;
    track.range.history.push(d_now, found.range);
    track.doppler.history.push(d_now, found.doppler);
    track.slip.push(d_now, found.range);
    track.levels.push(d_now, found.level_db);
    track.level_db = found.level_db;
    track.contrast_db = found.contrast_db;
    track.hits = 1;
    track.row = found.row;
    const auto explains_it = [&](const Track& other) {
        return (other.row < 0 || other.level_db > found.level_db) &&
               separation(track, other).size() < masking_cells;
    };
    const bool enters = d_geometry.eclipsed(found.range) || d_geometry.eclipsed(found.range - 3);
    track.sudden =
        found.level_db > sudden_db && !enters && std::none_of(begin(), end(), explains_it);
    d_tracks.push_back(std::move(track));
}

} // namespace gr::jamrec::dsp::tracking
