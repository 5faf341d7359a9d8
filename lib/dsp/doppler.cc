#include "dsp/doppler.h"

#include "dsp/simd.h"
#include "dsp/vector_ops.h"

#include <algorithm>

namespace gr::jamrec::dsp {
namespace {

constexpr int tile_points = 2048;

JAMREC_SIMD void copy_weighted(const cf32* rows, long length, const float* weights, int pulses,
                               int columns, int width, cf32* tile) {
    for (int pulse = 0; pulse < pulses; ++pulse) {
        const auto* from = reinterpret_cast<const float*>(rows + pulse * length);
        auto* to = reinterpret_cast<float*>(tile + pulse * width);
        // More rows are read side by side than the processor's prefetcher follows.
        for (int i = 0; i < 2 * width; i += 16) {
            __builtin_prefetch(from + 2 * width + i, 0, 2);
        }
        const float weight = weights[pulse];
#pragma omp simd
        for (int i = 0; i < 2 * columns; ++i) {
            to[i] = weight * from[i];
        }
    }
}

} // namespace

DopplerTransform::DopplerTransform(int pulses, int length, Effort effort)
    : d_pulses(pulses), d_length(length),
      d_width(std::clamp(tile_points / pulses / 16 * 16, 16, 128)),
      d_fft(pulses, Direction::forward, effort, {d_width, d_width, 1}), d_tile(pulses * d_width),
      d_bins(pulses * d_width) {}

const cf32* DopplerTransform::tile(const cf32* rows, int column, const float* weights) {
    const int count = std::min(d_width, d_length - column);
    if (count < d_width) {
        std::fill(d_tile.begin(), d_tile.end(), cf32());
    }
    copy_weighted(rows + column, d_length, weights, d_pulses, count, d_width, d_tile.data());
    d_fft(d_tile.data(), d_bins.data());
    return d_bins.data();
}

void DopplerTransform::power_map(const cf32* rows, Taper taper, float* out) {
    const Buffer<float> weights = make_taper(taper, d_pulses);
    for (int column = 0; column < d_length; column += d_width) {
        const cf32* bins = tile(rows, column, weights.data());
        for (int bin = 0; bin < d_pulses; ++bin) {
            const std::size_t row = (bin + d_pulses / 2) % d_pulses;
            power(bins + bin * d_width, out + row * d_length + column,
                  std::min(d_width, d_length - column));
        }
    }
}

} // namespace gr::jamrec::dsp
