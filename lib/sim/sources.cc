#include "sources.h"

#include "dsp/elementary.h"
#include "dsp/simd.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace gr::jamrec::sim {
namespace {

using dsp::cosine, dsp::logarithm, dsp::sine, dsp::to_turns, dsp::turns_t;

inline std::uint32_t scramble(std::uint32_t x) {
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

} // namespace

JAMREC_SIMD void gaussian(std::uint64_t seed, cf32* out, std::size_t count) {
    const auto low = static_cast<std::uint32_t>(seed),
               high = static_cast<std::uint32_t>(seed >> 32);
    float* parts = reinterpret_cast<float*>(out);
#pragma omp simd
    for (std::size_t i = 0; i < count; ++i) {
        const std::uint32_t counter = scramble(static_cast<std::uint32_t>(i) + low);
        const std::uint32_t size = scramble(counter ^ high);
        const turns_t angle = scramble(counter + (high ^ 0x9e3779b9u));
        // Box and Muller's transform. The uniform number is never 0, and never over 1.
        const float uniform =
            (static_cast<float>(static_cast<std::int32_t>(size >> 1)) + 0.5f) * 0x1p-31f;
        const float radius = std::sqrt(std::fabs(logarithm(uniform)));
        parts[2 * i] = radius * cosine(angle);
        parts[2 * i + 1] = radius * sine(angle);
    }
}

JAMREC_SIMD void phasor(const double* cycles, cf32* out, std::size_t count) {
    float* parts = reinterpret_cast<float*>(out);
#pragma omp simd
    for (std::size_t i = 0; i < count; ++i) {
        const turns_t angle = to_turns(cycles[i]);
        parts[2 * i] = cosine(angle);
        parts[2 * i + 1] = sine(angle);
    }
}

JAMREC_SIMD void frequency_modulate(const float* modulation, double deviation, double centre,
                                    cf32* out, std::size_t count) {
    // Only the running sum is serial, so it has a loop to itself.
    std::array<turns_t, 1024> angles;
    turns_t angle = 0;
    for (std::size_t first = 0; first < count; first += angles.size()) {
        const std::size_t block = std::min(angles.size(), count - first);
#pragma omp simd
        for (std::size_t i = 0; i < block; ++i) {
            angles[i] = to_turns(centre + deviation * modulation[first + i]);
        }
        for (std::size_t i = 0; i < block; ++i) {
            angles[i] = angle += angles[i];
        }
        float* parts = reinterpret_cast<float*>(out + first);
#pragma omp simd
        for (std::size_t i = 0; i < block; ++i) {
            parts[2 * i] = cosine(angles[i]);
            parts[2 * i + 1] = sine(angles[i]);
        }
    }
}

} // namespace gr::jamrec::sim
