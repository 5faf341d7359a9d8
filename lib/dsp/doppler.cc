#include "dsp/doppler.h"

#include "dsp/simd.h"
#include "dsp/vector_ops.h"

#include <algorithm>

namespace gr::jamrec::dsp {
namespace {

constexpr int tile_points = 2048;

JAMREC_SIMD void weigh(float* tile, const float* weights, int rows, int floats) {
    for (int row = 0; row < rows; ++row, tile += floats) {
        const float weight = weights[row];
#pragma omp simd
        for (int i = 0; i < floats; ++i) {
            tile[i] *= weight;
        }
    }
}

} // namespace

DopplerTransform::DopplerTransform(int pulses, int length, Effort effort)
    : d_pulses(pulses), d_length(length),
      d_width(std::clamp(tile_points / pulses / 16 * 16, 16, 128)),
      d_fft(pulses, Direction::forward, effort, {d_width, d_width, 1}), d_tile(pulses * d_width),
      d_bins(pulses * d_width) {}

cf32* DopplerTransform::gather(const cf32* rows, int column) {
    const int count = std::min(d_width, d_length - column);
    if (count < d_width) {
        std::fill(d_tile.begin(), d_tile.end(), cf32());
    }
    for (int pulse = 0; pulse < d_pulses; ++pulse) {
        const cf32* from = rows + std::size_t(pulse) * d_length + column;
        // More rows than the processor's prefetcher follows are being read side by side.
        for (int i = 0; i < d_width; i += 8) {
            __builtin_prefetch(from + d_width + i, 0, 2);
        }
        std::copy_n(from, count, &d_tile[pulse * d_width]);
    }
    return d_tile.data();
}

const cf32* DopplerTransform::transform(const float* weights) {
    if (weights) {
        weigh(reinterpret_cast<float*>(d_tile.data()), weights, d_pulses, 2 * d_width);
    }
    d_fft(d_tile.data(), d_bins.data());
    return d_bins.data();
}

void DopplerTransform::power_map(const cf32* rows, Taper taper, float* out) {
    const Buffer<float> weights = make_taper(taper, d_pulses);
    for (int column = 0; column < d_length; column += d_width) {
        gather(rows, column);
        const cf32* bins = transform(weights.data());
        for (int bin = 0; bin < d_pulses; ++bin) {
            const std::size_t row = (bin + d_pulses / 2) % d_pulses;
            power(bins + bin * d_width, out + row * d_length + column,
                  std::min(d_width, d_length - column));
        }
    }
}

} // namespace gr::jamrec::dsp
