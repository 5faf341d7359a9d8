#include "dsp/stft.h"

#include "dsp/vector_ops.h"

#include <algorithm>
#include <cstdint>
#include <numeric>

namespace gr::jamrec::dsp {

constexpr int points_per_group = 1024; // stays in the first-level cache

Stft::Stft(int size, int hop, Taper taper, int span, Effort effort)
    : d_hop(hop), d_group(std::max(1, points_per_group / size)),
      d_tiled(taper == Taper::none && hop == size && span == 0),
      d_taper(make_taper(taper, span ? span : size)),
      d_fft(size, Direction::forward, effort, {d_group, 1, size}), d_frames(d_group * size),
      d_spectra(d_group * size) {}

void Stft::accumulate(const cf32* x, int frames, float* out) {
    for (int first = 0; first < frames; first += d_group) {
        const int count = std::min(d_group, frames - first);
        const cf32* in = x + std::size_t(first) * d_hop;
        const bool aligned = reinterpret_cast<std::uintptr_t>(in) % 16 == 0;
        if (!(d_tiled && aligned && count == d_group)) {
            for (int i = 0; i < count; ++i) {
                multiply(in + std::size_t(i) * d_hop, d_taper.data(), &d_frames[i * size()],
                         span());
            }
            in = d_frames.data();
        }
        d_fft(in, d_spectra.data());
        add_power(d_spectra.data(), out + std::size_t(first) * size(), count * size());
    }
}

float Stft::noise_gain() const {
    return std::inner_product(d_taper.begin(), d_taper.end(), d_taper.begin(), 0.f);
}

} // namespace gr::jamrec::dsp
