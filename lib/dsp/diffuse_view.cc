#include "dsp/diffuse_view.h"

#include "dsp/layout.h"
#include "dsp/statistics.h"
#include "dsp/vector_ops.h"

#include <numeric>

namespace gr::jamrec::dsp {

using shape::tile_bands;
using shape::tile_delays;

constexpr int first_in_band = 4, bands_in_band = 16; // of a tile's rows
constexpr int floor_values = 512;

DiffuseView::DiffuseView(const Radar& radar, const RangeDopplerMap& map)
    : envelope(map.frames), d_radar(radar), d_map(map), d_frequencies(map.frame_size),
      d_bin_means(map.frame_size), d_series(map.frames) {
    const double pixel = radar.pulse_samples() * tile_pulse_widths / tile_delays;
    d_columns = std::max(1, map.frames / std::max(1, int(pixel / map.frame_size)));
    d_column = double(radar.row_length()) / d_columns;
    for (int column = 0; column < d_columns; ++column) {
        d_first_frames.push_back(column * (double(map.frames) / d_columns));
    }
    d_sheared.resize(std::size_t(tile_bands) * d_columns);
    for (int bin = 0; bin < map.frame_size; ++bin) {
        // In bandwidths, and mirrored for a down-chirp.
        d_frequencies[bin] =
            radar.sweep * radar.from_centre(double(bin) / map.frame_size) * radar.cell_samples();
    }
    const double span = radar.sweep * tile_bandwidths / radar.cell_samples();
    d_bands =
        shares(map.frame_size, Axis::centred(radar.offset / radar.sample_rate * map.frame_size,
                                             span * map.frame_size, tile_bands));
}

void DiffuseView::update() {
    const int size = d_map.frame_size, frames = d_map.frames, group = frames / d_columns;
    const float* power = d_map.spectrogram.data();
    std::fill(d_bin_means.begin(), d_bin_means.end(), 0.f);
    for (int frame = 0; frame < frames; ++frame) {
        add(power + std::size_t(frame) * size, d_bin_means.data(), size);
    }
    for (float& mean : d_bin_means) {
        mean = mean / frames + 1e-12f;
    }

    std::fill(d_sheared.begin(), d_sheared.end(), 0.f);
    std::fill(envelope.begin(), envelope.end(), 0.f);
    for (const auto [band, bin, weight] : d_bands) {
        const double frequency = (band + 0.5) / bands_in_band - tile_bandwidths / 2;
        const int shift = std::lround((frequency + 0.5) * d_radar.pulse_samples() / size);
        const float in_band = std::abs(frequency) < 0.5 ? weight / bands_in_band : 0;
        for (int frame = 0; frame < frames; ++frame) {
            d_series[frame] = power[std::size_t(frame) * size + bin];
            envelope[frame] += in_band * d_series[frame];
        }
        std::rotate(d_series.begin(), d_series.begin() + wrap(shift, frames), d_series.end());
        float* row = &d_sheared[std::size_t(band) * d_columns];
        const float share = weight / group;
        for (int i = 0; i < group; ++i) {
            for (int column = 0; column < d_columns; ++column) {
                row[column] += share * d_series[d_first_frames[column] + i];
            }
        }
    }

    const float bins = size / (bands_in_band * d_radar.cell_samples());
    d_looks = d_map.looks * group * std::max(1.f, bins);
    const float* inside = &d_sheared[std::size_t(first_in_band) * d_columns];
    const int count = bands_in_band * d_columns;
    d_scratch.clear();
    for (int i = 0; i < count; i += count / floor_values + 1) {
        d_scratch.push_back(inside[i]);
    }
    // The mean is the more precise, as long as nothing strong has raised it.
    floor = std::min(sum(inside, count) / count, 1.05f * noise_mean(d_scratch, d_looks)) + 1e-9f;

    d_profile.assign(d_columns, 0.f);
    for (int band = 0; band < bands_in_band; ++band) {
        add(inside + std::size_t(band) * d_columns, d_profile.data(), d_columns);
    }
}

std::optional<DiffusePeak> DiffuseView::peak() const {
    const int half = std::min<int>(d_radar.pulse_samples() / (5 * d_column), (d_columns - 1) / 2);
    const int width = 2 * half + 1;
    double window = std::accumulate(d_profile.begin(), d_profile.begin() + width, 0.0),
           best = window;
    int centre = half;
    for (int first = 0; first < d_columns; ++first) {
        window += d_profile[(first + width) % d_columns] - d_profile[first];
        if (window > best) {
            best = window, centre = first + 1 + half;
        }
    }
    const double mean = sum(d_profile.data(), d_columns) / d_columns + 1e-12;
    const double in_band = d_map.looks * width * d_column / d_radar.cell_samples();
    if ((best / width / mean - 1) * std::sqrt(in_band) < 3.5) {
        return std::nullopt;
    }
    const int column = (centre % d_columns + 0.5) * d_column / d_map.decimation;
    const float excess = std::max(best / (width * bands_in_band * floor) - 1, 0.0);
    return DiffusePeak{std::min(column, d_map.columns - 1), excess};
}

float DiffuseView::tile(double delay, float* out) const {
    int columns[tile_delays];
    for (int i = 0; i < tile_delays; ++i) {
        const double widths = ((i + 0.5) / tile_delays - 0.5) * tile_pulse_widths;
        columns[i] =
            wrap(std::floor((delay + widths * d_radar.pulse_samples()) / d_column), d_columns);
    }
    for (int band = 0; band < tile_bands; ++band) {
        for (int i = 0; i < tile_delays; ++i) {
            out[band * tile_delays + i] =
                d_sheared[std::size_t(band) * d_columns + columns[i]] - floor;
        }
    }
    // A receiver's stop band is far under the floor, and is not what the view is for.
    const float noise = floor / std::sqrt(d_looks);
    for (int i = 0; i < tile_bands * tile_delays; ++i) {
        out[i] = std::max(out[i], -4 * noise);
    }
    return log_scale(out, tile_bands * tile_delays, 2 * noise);
}

void DiffuseView::chirp_excess(double delay, Scalars& out) const {
    constexpr int rings = 8; // each a tenth of a bandwidth, either side of the chirp
    const int size = d_map.frame_size, frames = d_map.frames;
    const float length = d_radar.pulse_samples(), rate = d_radar.cell_samples();
    const double start = delay + 0.04 * length; // a repeater lags a little
    float excess[rings + 1] = {}, count[rings + 1] = {};
    const int first = std::lround(start / size), last = std::lround((start + length) / size);
    for (int frame = first; frame < last; ++frame) {
        const float chirp = ((frame + 0.5) * size - start) / length - 0.5f;
        const float* power = &d_map.spectrogram[std::size_t(wrap(frame, frames)) * size];
        for (int bin = 0; bin < size; ++bin) {
            const float apart = std::abs(d_frequencies[bin] - chirp);
            const int ring = std::min(int(10 * std::min(apart, std::abs(rate - apart))), rings);
            excess[ring] += power[bin] / d_bin_means[bin] - 1;
            count[ring] += 1;
        }
    }
    for (int ring = 0; ring < rings; ++ring) {
        out.put_soft(excess[ring] * std::sqrt(d_map.looks / (count[ring] + 1)), 4);
        excess[ring + 1] += excess[ring];
        count[ring + 1] += count[ring];
    }
}

} // namespace gr::jamrec::dsp
