#include "dsp/tracker_pairs.h"

namespace gr::jamrec::dsp::tracking {

constexpr int confirming_hits = 3;
constexpr size_t elders_per_track = 2;

bool jumped(const Track& younger, const Track& elder) {
    return younger.sudden && younger.level_db > elder.level_db &&
           std::min(younger.hit_rate, elder.hit_rate) > 0.95 &&
           elder.born < younger.born - min_baseline / 2;
}

void Pairs::clear() {
    d_crossings.clear();
    d_pairs.clear();
}

void Pairs::update(Tracks& tracks) {
    d_crossings.update(tracks);
    const auto ended = [&](const Pair& pair) {
        return !tracks.find(pair.elder) || !tracks.find(pair.younger) ||
               pair.range.size() >= Series::capacity / 2;
    };
    d_pairs.erase(std::remove_if(d_pairs.begin(), d_pairs.end(), ended), d_pairs.end());
    for (const Track& track : tracks) {
        if (track.hits == confirming_hits && track.row >= 0) {
            pair_up(tracks, track);
        }
    }
    for (Pair& pair : d_pairs) {
        const Track &elder = *tracks.find(pair.elder), &younger = *tracks.find(pair.younger);
        if (younger.row >= 0 && (elder.row >= 0 || (elder.solid() && elder.misses <= 2))) {
            const double coasted = tracks.now() - elder.last_hit;
            const auto offset = [&](const Axis& to, const Axis& from) {
                return to.history.latest() - from.history.latest() - from.rate * coasted;
            };
            pair.range.push(tracks.now(), offset(younger.range, elder.range) - pair.turns.range);
            pair.doppler.push(tracks.now(),
                              offset(younger.doppler, elder.doppler) - pair.turns.doppler);
        }
    }
}

void Pairs::pair_up(Tracks& tracks, const Track& younger) {
    const Geometry& geometry = tracks.geometry();
    std::vector<std::pair<double, Pair>> nearest;
    for (const Track& elder : tracks) {
        const bool pairs_itself = elder.hits == confirming_hits && elder.row >= 0;
        if (elder.hits < confirming_hits || (pairs_itself && elder.id >= younger.id)) {
            continue;
        }
        // A fast pull may be half way round already, so the two are compared where one was born.
        const double born = younger.born;
        const Separation unwrapped{younger.range_at(born) - elder.range_at(born),
                                   younger.doppler_at(born) - elder.doppler_at(born)};
        const Separation apart{wrap(unwrapped.range, geometry.range_period),
                               wrap(unwrapped.doppler, geometry.doppler_period)};
        // A strong return hides a weak one for a while, but two born together had no such time.
        const double reach = elder.born < born - 1 ? masking_cells : 2;
        const auto near = [&](double offset, const Axis& a, const Axis& b) {
            return std::abs(offset) < reach + 3 * std::abs(a.rate - b.rate);
        };
        if (near(apart.range, younger.range, elder.range) &&
            (jumped(younger, elder) || near(apart.doppler, younger.doppler, elder.doppler)) &&
            !d_crossings.explain(tracks, younger, elder)) {
            const Separation turns{unwrapped.range - apart.range,
                                   unwrapped.doppler - apart.doppler};
            // Phase noise scatters ragged tracks around a strong return.
            const double cost = apart.size() + (elder.solid() ? 0 : masking_cells);
            nearest.push_back({cost, {elder.id, younger.id, turns, {}, {}}});
        }
    }
    std::sort(nearest.begin(), nearest.end(),
              [](const auto& a, const auto& b) { return a.first < b.first; });
    for (size_t index = 0; index < std::min(nearest.size(), elders_per_track); ++index) {
        d_pairs.push_back(nearest[index].second);
    }
}

} // namespace gr::jamrec::dsp::tracking
