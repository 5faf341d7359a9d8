#include "dsp/map_cuts.h"

#include "dsp/vector_ops.h"

namespace gr::jamrec::dsp {

using shape::cut_points;

void MapCuts::along_range(const Anchor& anchor, float* cuts, Scalars& scalars) {
    const int columns = d_map.columns;
    const float floor = d_map.cfar.floor();
    if (!anchor.beam) {
        d_map.combine(anchor.weights, d_row.data());
    }
    power(anchor.beam ? anchor.beam->samples.data() : d_row.data(), d_power.data(), columns);
    resample_max(d_power.data(), columns, Axis::centred(anchor.column, columns, cut_points),
                 cut(cuts, whole_range));
    scalars.put(log_scale(cut(cuts, whole_range), cut_points, 4 * floor) / 30);
    // What lies past half a PRI is the same samples again, and must not count twice.
    const double span = 10 * d_map.pulse;
    const int shown = std::min<double>(cut_points, cut_points * columns / span) / 2;
    resample_max(d_power.data(), columns,
                 Axis::centred(anchor.column, span * 2 * shown / cut_points, 2 * shown),
                 cut(cuts, far_range) + cut_points / 2 - shown);
    log_scale(cut(cuts, far_range), cut_points, 4 * floor);

    // The row's strongest peaks, which count false targets. A peak between columns is made whole.
    std::vector<float> peaks(8, 0.f);
    const float top = largest(d_power.data(), columns) + 1e-20f;
    float least = std::max(top * 1e-3f, 4 * floor);
    std::vector<float> means(d_map.cfar.blocks()), tops(means.size());
    d_map.cfar.summarise(d_power.data(), means.data(), tops.data());
    for (int block = 0; block < d_map.cfar.blocks(); ++block) {
        const int end = tops[block] > least / 2 ? std::min(columns, (block + 1) * Cfar::block) : 0;
        for (int i = block * Cfar::block; i < end; ++i) {
            const float before = d_power[i ? i - 1 : columns - 1];
            const float after = d_power[i + 1 < columns ? i + 1 : 0];
            const float whole = d_power[i] + before + after;
            if (d_power[i] > before && d_power[i] >= after && whole > least) {
                peaks.back() = whole;
                std::sort(peaks.rbegin(), peaks.rend());
                least = std::max(least, peaks.back());
            }
        }
    }
    for (std::size_t i = 1; i < peaks.size(); ++i) {
        scalars.put(std::sqrt(peaks[i] / (peaks.front() + 1e-20f)));
    }
    scalars.put_ratio(peaks[1] / anchor.row_level + 1);
    scalars.put_ratio(peaks[3] / anchor.row_level + 1);
}

// Copies that take a new phase on every pulse add up in power alone.
void MapCuts::along_diffuse_range(const Anchor& anchor, const std::vector<bool>& diffuse,
                                  float* cuts) {
    const float fine = 64 * d_map.cell, wide = 1.6f * d_map.pulse;
    std::fill(d_power.begin(), d_power.end(), 0.f);
    int rows = 0;
    for (int row = 0; row < d_map.rows; ++row) {
        if (diffuse[row]) {
            each_run(anchor.column, std::max(fine, wide) / 2 + 2, d_map.columns,
                     [&](int first, int count) {
                         add_power(d_map.row(row) + first, &d_power[first], count);
                     });
            ++rows;
        }
    }
    const float floor = rows * d_map.cfar.floor();
    for (const auto& [which, span] : {std::pair{fine_diffuse_range, fine}, {diffuse_range, wide}}) {
        float* out = cut(cuts, which);
        resample_max(d_power.data(), d_map.columns, Axis::centred(anchor.column, span, cut_points),
                     out);
        std::for_each_n(out, cut_points, [&](float& x) { x = std::max(x - floor, 0.f); });
        log_scale(out, cut_points, floor / std::sqrt(d_map.looks));
    }
}

// Across Doppler: the anchor's own cell in the first half, a pulse width around it in the second.
void MapCuts::across_doppler(const Anchor& anchor, float* out, Scalars& scalars) {
    constexpr int half = cut_points / 4;
    const int bin = std::lround(anchor.bin), rows = d_map.rows, blocks = d_map.cfar.blocks();
    const Axis window = Axis::centred(anchor.column / Cfar::block - 0.5,
                                      std::min<float>(d_map.pulse / Cfar::block, blocks), 1);
    const int column = wrap(std::lround(anchor.column), d_map.columns);
    for (int k = -std::min(half, rows / 2); k < std::min(half, (rows + 1) / 2); ++k) {
        out[half + k] = std::norm(d_map.row(bin + k)[column]);
        resample_mean(d_map.cfar.means(wrap(bin + k, rows)), blocks, window, &out[3 * half + k]);
    }
    scalars.put(log_scale(out, 2 * half, d_map.cfar.floor()) / 30);
    scalars.put(log_scale(out + 2 * half, 2 * half, d_map.cfar.floor() / 4) / 30);

    // A jammer's line is pure, so rows either side of it are alike; those of sea and rain are not.
    const int count = std::min<int>(d_map.columns, 2 * d_map.pulse);
    const int first = std::clamp(column - count / 2, 0, d_map.columns - count);
    const cf32* own = d_map.row(bin) + first;
    const float strength = energy(own, count) + 1e-20f;
    const int towards = anchor.bin > bin ? 1 : -1;
    for (const int k : {towards, -towards}) {
        const cf32* other = d_map.row(bin + k) + first;
        const float likeness = std::norm(inner(own, other, count) / strength) * strength;
        scalars.put_ratio(1.0001f - likeness / (energy(other, count) + 1e-20f));
    }
}

} // namespace gr::jamrec::dsp
