#include "dsp/long_fft.h"

#include "dsp/lanes.h"
#include "dsp/passes.h"

#include <map>

namespace gr::jamrec::dsp {
namespace {

// Past this the work no longer fits the cache, and FFTW's recursion does better.
constexpr int longest = 1 << 17;

// Neighbouring samples share a vector, until each vector is left with an FFT of its own lanes.
// Those are done W at a time, after a transposition.
template <int W>
class LongFft {
    using L = Lanes<W>;

public:
    explicit LongFft(int size) : d_places(bin_places(size / W)) {
        for (const auto [radix, stride] : pass_shapes(size / W)) {
            const int length = radix * stride;
            Pass& pass = d_passes.emplace_back(Pass{radix, stride, LaneBuffer(length - stride)});
            float* parts = pass.twiddles.template as<float>();
            for (int i = 0; i < stride; ++i) {
                for (int k = 1; k < radix; ++k, parts += 2 * W) {
                    for (int lane = 0; lane < W; ++lane) {
                        const cf32 twiddle = root(k * (i * W + L::sample_in(lane)), length * W);
                        parts[lane] = twiddle.real(), parts[W + lane] = twiddle.imag();
                    }
                }
            }
        }
    }

    // Swapping real and imaginary parts, before and after, makes a forward FFT an inverse one.
    template <bool inverse>
    void run(const cf32* in, cf32* out) const {
        thread_local LaneBuffer buffer;
        if (buffer.size() < d_places.size()) {
            buffer = LaneBuffer(d_places.size());
        }
        first_pass<inverse>(in, buffer, out);
        middle_passes(buffer);
        last_pass<inverse>(in, buffer, out);
    }

private:
    struct Pass {
        int radix, stride;
        LaneBuffer twiddles; // [stride][radix - 1]
    };

    template <class Read>
    static void run(const Pass& pass, int count, Read read, L* points) {
        WrittenOut::with(pass.radix, [&](auto radix) {
            const long stride = pass.stride;
            const L* const table = pass.twiddles.template as<L>();
            for (long block = 0; block < count; block += radix * stride) {
                const L* twiddles = table;
                for (long i = block; i < block + stride; ++i, twiddles += radix - 1) {
                    strided_butterfly<radix>([&](long at) { return read(i + at); }, stride,
                                             [&](int k, L x) { return x * twiddles[k - 1]; },
                                             points + i);
                }
            }
        });
    }

    template <bool inverse>
    void first_pass(const cf32* in, LaneBuffer& buffer, cf32* out) const {
        with_width<W>([&](auto) {
            const auto read = [in, out](long i) {
                L::template prefetch<true>(out + i * W); // written later, in W streams at once
                const L x = L::load(in + i * W);
                return inverse ? x.swapped() : x;
            };
            run(d_passes.front(), d_places.size(), read, buffer.as<L>());
        });
    }

    // The first pass leaves pieces that are on their own from then on, and that stay in the cache.
    void middle_passes(LaneBuffer& buffer) const {
        with_width<W>([&](auto) {
            const long count = d_places.size();
            const long piece = d_passes.front().stride;
            for (L *points = buffer.as<L>(), *end = points + count; points < end; points += piece) {
                for (auto pass = d_passes.begin() + 1; pass != d_passes.end(); ++pass) {
                    run(*pass, piece, [points](long i) { return points[i]; }, points);
                }
            }
        });
    }

    template <bool inverse>
    void last_pass(const cf32* in, const LaneBuffer& buffer, cf32* out) const {
        with_width<W>([&](auto) {
            const long count = d_places.size();
            const L* points = buffer.as<L>();
            const int* const all = d_places.data();
            cf32* const to = out;
            const cf32* const following = in + count * W;
            for (long next = 0; next < count; next += W) {
                const long first = std::min(next, count - W);
                const int* places = all + first;
                typename L::Real re[W], im[W];
#pragma GCC unroll 16
                for (int i = 0; i < W; ++i) {
                    L::prefetch(following + (next + i) * W); // callers mostly go on to those
                    const L value = points[places[i]];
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
                    (inverse ? x[i].swapped() : x[i]).store(to + first + i * count);
                }
            }
        });
    }

    std::vector<Pass> d_passes;
    std::vector<int> d_places;
};

template <int W>
Fft::Kernel kernel(int size, Direction direction) {
    // Both directions read the same twiddles, which are as many as the samples.
    static auto& by_size = *new std::map<int, LongFft<W>>; // threads may outlive main
    return [&fft = by_size.try_emplace(size, size).first->second, direction](const cf32* in,
                                                                             cf32* out) {
        direction == Direction::inverse ? fft.template run<true>(in, out)
                                        : fft.template run<false>(in, out);
    };
}

} // namespace

bool suits_long_transform(int size) {
    const int lanes = lane_count();
    return lanes >= 8 && size % lanes == 0 && size >= lanes * lanes && size <= longest &&
           is_fast_size(size);
}

Fft::Kernel long_transform(int size, Direction direction) {
    return lane_count() == 16 ? kernel<16>(size, direction) : kernel<8>(size, direction);
}

} // namespace gr::jamrec::dsp
