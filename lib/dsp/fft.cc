#include "dsp/fft.h"

#include "dsp/butterflies.h"
#include "dsp/fftw.h"
#include "dsp/lane_fft.h"

#include <array>
#include <map>
#include <mutex>

namespace gr::jamrec::dsp {
namespace {

// Past this the work no longer fits the cache, and FFTW's recursion does better.
constexpr int longest_own = 1 << 17;

// One FFT in four steps: down the lanes, twiddles, a transposition, and down the lanes again.
class FourStep {
    static constexpr int W = most_lanes;
    using L = Lanes<W>;

public:
    explicit FourStep(int size)
        : d_first(size / W), d_fine(W), d_coarse((d_first.size() + W - 1) / W) {
        const auto fill = [&](float* parts, int bin) {
            for (int lane = 0; lane < W; ++lane) {
                const auto root = std::polar(1.0, -2 * pi * bin * L::sample_in(lane) / size);
                parts[lane] = root.real(), parts[W + lane] = root.imag();
            }
        };
        for (int bin = 0; bin < W; ++bin) {
            fill(d_fine.as<float>() + 2 * W * bin, bin);
        }
        for (int bin = 0; bin < d_first.size(); bin += W) {
            fill(d_coarse.as<float>() + 2 * bin, std::min(bin, d_first.size() - W));
        }
    }

    // Swapping real and imaginary parts, before and after, makes a forward FFT an inverse one.
    template <bool inverse>
    void run(const cf32* in, cf32* out) const {
        thread_local LaneBuffer buffer;
        if (int(buffer.size()) < d_first.size()) {
            buffer = LaneBuffer(d_first.size());
        }
        with_most_lanes([&](auto) {
            const auto turned = [](L x) { return inverse ? x.swapped() : x; };
            const int count = d_first.size();
            L* points = buffer.as<L>();
            for (int i = 0; i < count; ++i) {
                // The output is written in sixteen streams, which no prefetcher follows.
                __builtin_prefetch(out + i * W, 1, 2);
                __builtin_prefetch(out + i * W + W / 2, 1, 2);
                points[i] = turned(L::load(in + i * W));
            }
            d_first(buffer);
            for (int next = 0; next < count; next += W) {
                const int first = std::min(next, count - W);
                const int* places = d_first.places() + first;
                const L coarse = d_coarse.as<L>()[next / W], *fine = d_fine.as<L>();
                L::Real re[W], im[W];
#pragma GCC unroll 16
                for (int i = 0; i < W; ++i) {
                    // Callers mostly go on to the samples that follow.
                    __builtin_prefetch(in + (count + next + i) * W, 0, 2);
                    __builtin_prefetch(in + (count + next + i) * W + W / 2, 0, 2);
                    const L value = points[places[i]] * (coarse * fine[i]);
                    re[L::lane_of(i)] = value.re, im[L::lane_of(i)] = value.im;
                }
                L::transpose(re);
                L::transpose(im);
                L x[W];
#pragma GCC unroll 16
                for (int i = 0; i < W; ++i) {
                    x[L::sample_in(i)] = {re[i], im[i]};
                }
                butterfly(x);
#pragma GCC unroll 16
                for (int i = 0; i < W; ++i) {
                    turned(x[i]).store(out + first + i * count);
                }
            }
        });
    }

private:
    LaneFft d_first;
    LaneBuffer d_fine, d_coarse; // twiddles are their products: a whole table would fill the cache
};

Fft::Kernel make_kernel(int size, Direction direction, Effort effort) {
    const int lanes = lane_count();
    const bool suits_lanes = size % lanes == 0 && size >= lanes * lanes && size <= longest_own;
    if (!suits_lanes || !is_fast_size(size) || lanes < most_lanes) {
        return fftw_transform(size, direction, effort);
    }
    return [steps = FourStep(size), direction](const cf32* in, cf32* out) {
        direction == Direction::inverse ? steps.run<true>(in, out) : steps.run<false>(in, out);
    };
}

} // namespace

Fft::Fft(int size, Direction direction, Effort effort) : d_size(size) {
    static std::mutex mutex;
    static auto& kernels = *new std::map<std::array<int, 3>, Kernel>; // threads may outlive main
    const std::lock_guard lock(mutex);
    Kernel& kernel = kernels[{size, int(direction), int(effort)}];
    if (!kernel) {
        kernel = make_kernel(size, direction, effort);
    }
    d_kernel = &kernel;
}

int fast_size(int points) {
    int power = 16;
    while (power < points) {
        power *= 2;
    }
    for (const int size : {power / 8 * 5, power / 4 * 3}) {
        if (size >= points && size >= 16) {
            return size;
        }
    }
    return power;
}

bool is_fast_size(int points) {
    if (points % 8) {
        return false;
    }
    for (const int factor : {2, 3, 5}) {
        while (points % factor == 0) {
            points /= factor;
        }
    }
    return points == 1;
}

} // namespace gr::jamrec::dsp
