#include "dsp/stft.h"

#include <algorithm>
#include <numeric>

namespace gr::jamrec::dsp {

Stft::Stft(int size, int hop, Taper taper, int span)
    : d_hop(hop), d_span(span ? span : size), d_taper(make_taper(taper, d_span)), d_fft(size),
      d_points(size + most_lanes) {
    d_taper.resize(d_span + most_lanes); // whole vectors of samples are tapered
}

// Each lane takes a frame. Transposed, a frame's floats are real and imaginary vectors by turns.
void Stft::add(const cf32* x, int frames) {
    d_sums.resize(std::max(d_sums.size(), std::size_t(round_up(frames, most_lanes)) * size()));
    with_lanes([&](auto width) {
        using L = typename decltype(width)::Lanes;
        constexpr int W = L::width;
        const long hop = d_hop, samples = (frames - 1) * hop + span();
        const int size = this->size(), span = this->span();
        const float* taper = d_taper.data();
        L* points = d_points.as<L>();
        auto* sums = reinterpret_cast<typename L::Real*>(d_sums.data());
        for (int first = 0; first < frames; first += W, sums += size) {
            for (long done = 0; done < span; done += W / 2) {
                const long start = first * hop + done;
                typename L::Real parts[W];
                if (start + (W - 1) * hop + W / 2 <= samples) {
#pragma GCC unroll 16
                    for (int i = 0; i < W; ++i) {
                        parts[i] = L::read(reinterpret_cast<const float*>(x + start + i * hop));
                    }
                } else {
                    cf32 edge[W][W / 2] = {};
                    for (long i = 0, at = start; i < W && at < samples; ++i, at += hop) {
                        std::copy_n(x + at, std::min<long>(W / 2, samples - at), edge[i]);
                    }
                    std::memcpy(parts, edge, sizeof parts);
                }
                L::transpose(parts);
#pragma GCC unroll 8
                for (int i = 0; i < W / 2; ++i) {
                    points[done + i] = L{parts[2 * i], parts[2 * i + 1]} * taper[done + i];
                }
            }
            std::fill(points + span, points + size, L{});
            d_fft(d_points);
#pragma GCC unroll 4
            for (int bin = 0; bin < size; ++bin) {
                sums[bin] =
                    sums[bin] + points[bin].re * points[bin].re + points[bin].im * points[bin].im;
            }
        }
    });
}

void Stft::take(int frames, float* out) {
    with_lanes([&](auto width) {
        using L = typename decltype(width)::Lanes;
        constexpr int W = L::width;
        const long size = this->size();
        const int* places = d_fft.places();
        const auto* sums = reinterpret_cast<const typename L::Real*>(d_sums.data());
        for (int first = 0; first < frames; first += W, sums += size, out += W * size) {
            const int count = std::min(W, frames - first);
            int bin = 0;
            for (; bin + W <= size; bin += W) {
                typename L::Real square[W];
#pragma GCC unroll 16
                for (int i = 0; i < W; ++i) {
                    square[i] = sums[places[bin + i]];
                }
                L::transpose(square);
                for (int i = 0; i < count; ++i) {
                    L::write(square[i], out + i * size + bin);
                }
            }
            for (; bin < size; ++bin) {
                for (int i = 0; i < count; ++i) {
                    out[i * size + bin] = sums[places[bin]][i];
                }
            }
        }
    });
    std::fill_n(d_sums.begin(), std::size_t(round_up(frames, most_lanes)) * size(), 0.f);
}

float Stft::noise_gain() const {
    return std::inner_product(d_taper.begin(), d_taper.end(), d_taper.begin(), 0.f);
}

} // namespace gr::jamrec::dsp
