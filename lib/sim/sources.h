// The sample-by-sample work of the simulator: noise and complex exponentials.
#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>

namespace gr::jamrec::sim {

using cf32 = std::complex<float>;

//! Circular Gaussian noise of unit power. Each sample depends only on the seed and its place.
void gaussian(std::uint64_t seed, cf32* out, std::size_t count);

//! exp(j 2 pi cycles), for cycles of size under 2^51.
void phasor(const double* cycles, cf32* out, std::size_t count);

//! exp(j 2 pi cumulative sum of (centre + deviation * modulation)), in cycles per sample.
void frequency_modulate(const float* modulation, double deviation, double centre, cf32* out,
                        std::size_t count);

} // namespace gr::jamrec::sim
