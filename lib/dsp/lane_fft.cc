#include "dsp/lane_fft.h"

#include "dsp/butterflies.h"
#include "dsp/fftw.h"

#include <algorithm>
#include <numeric>

namespace gr::jamrec::dsp {
namespace {

constexpr int largest_radix = 521; // the cost a point grows with it
constexpr int written_out[] = {10, 8, 6, 5, 4, 3, 2};

cf32 root(long turns, long of) { return cf32(std::polar(1.0, -2 * pi * turns / of)); }

template <int radix, class L>
void pass(L* points, int size, long stride, const cf32* twiddles) {
    const auto turn = [&](L* first, const cf32* twiddle) {
        L x[radix];
#pragma GCC unroll 10
        for (int i = 0; i < radix; ++i) {
            x[i] = first[i * stride];
        }
        butterfly(x);
#pragma GCC unroll 10
        for (int i = 0; i < radix; ++i) {
            first[i * stride] = i && twiddle ? x[i] * twiddle[i - 1] : x[i];
        }
    };
    for (L* block = points; block < points + size; block += radix * stride) {
        turn(block, nullptr);
        for (int i = 1; i < stride; ++i) {
            const cf32* twiddle = twiddles + i * (radix - 1);
            if (twiddle) { // tells the compiler so
                turn(block + i, twiddle);
            }
        }
    }
}

// Bins k and -k share their sums, and two such pairs share their loads.
template <class L>
void prime_butterfly(L* x, int radix, long stride, const cf32* roots) {
    const int half = radix / 2;
    L sums[largest_radix / 2], differences[largest_radix / 2];
    const L first = x[0];
    for (int i = 0; i < half; ++i) {
        const L a = x[(i + 1) * stride], b = x[(radix - 1 - i) * stride];
        sums[i] = a + b, differences[i] = (a - b).times_minus_j();
        x[0] = x[0] + sums[i];
    }
    for (int low = 1; low <= half; low += 2) {
        const int k[] = {low, std::min(low + 1, half)};
        L even[] = {first, first}, odd[2] = {};
        int at[2] = {};
        for (int i = 0; i < half; ++i) {
            for (int j = 0; j < 2; ++j) {
                at[j] += k[j] - (at[j] + k[j] >= radix ? radix : 0);
                even[j] = even[j] + sums[i] * roots[at[j]].real();
                odd[j] = odd[j] - differences[i] * roots[at[j]].imag();
            }
        }
        for (int j = 0; j < 2; ++j) {
            x[k[j] * stride] = even[j] + odd[j];
            x[(radix - k[j]) * stride] = even[j] - odd[j];
        }
    }
}

template <class L>
void prime_pass(L* points, int size, int radix, long stride, const cf32* twiddles,
                const cf32* roots) {
    for (L* block = points; block < points + size; block += radix * stride) {
        for (int i = 0; i < stride; ++i) {
            prime_butterfly(block + i, radix, stride, roots);
            for (int k = 1; i && k < radix; ++k) {
                block[i + k * stride] = block[i + k * stride] * twiddles[i * (radix - 1) + k - 1];
            }
        }
    }
}

} // namespace

std::vector<int> radices(int size) {
    std::vector<int> factors;
    for (const int radix : written_out) {
        // Two passes of four beat one of eight and one of two.
        while (size % radix == 0 && !(radix == 8 && size == 16)) {
            factors.push_back(radix);
            size /= radix;
        }
    }
    for (int prime = 7; size > 1; prime += 2) {
        for (; size % prime == 0; size /= prime) {
            factors.push_back(prime);
        }
    }
    return factors;
}

LaneFft::LaneFft(int size) : d_places(size) {
    const std::vector<int> factors = radices(size);
    if (size > 1 && *std::max_element(factors.begin(), factors.end()) > largest_radix) {
        std::iota(d_places.begin(), d_places.end(), 0);
        d_fftw = fftw_across_lanes(size, lane_count());
        return;
    }
    int length = size;
    for (const int radix : factors) {
        Pass& pass = d_passes.emplace_back(Pass{radix, length / radix, {}, {}});
        for (int i = 0; i < pass.stride; ++i) {
            for (int k = 1; k < radix; ++k) {
                pass.twiddles.push_back(root(long(i) * k, length));
            }
        }
        for (int k = 0; radix > 5 && radix % 2 && k < radix; ++k) {
            pass.roots.push_back(root(k, radix));
        }
        for (int bin = 0; bin < size; ++bin) {
            d_places[bin] += bin / (size / length) % radix * pass.stride;
        }
        length /= radix;
    }
}

void LaneFft::operator()(LaneBuffer& buffer) const {
    if (d_fftw) {
        return d_fftw(buffer.as<float>());
    }
    with_lanes([&](auto width) {
        auto* points = buffer.as<typename decltype(width)::Lanes>();
        for (const auto& [radix, stride, twiddles, roots] : d_passes) {
            switch (radix) {
            case 10:
                pass<10>(points, size(), stride, twiddles.data());
                break;
            case 8:
                pass<8>(points, size(), stride, twiddles.data());
                break;
            case 6:
                pass<6>(points, size(), stride, twiddles.data());
                break;
            case 5:
                pass<5>(points, size(), stride, twiddles.data());
                break;
            case 4:
                pass<4>(points, size(), stride, twiddles.data());
                break;
            case 3:
                pass<3>(points, size(), stride, twiddles.data());
                break;
            case 2:
                pass<2>(points, size(), stride, twiddles.data());
                break;
            default:
                prime_pass(points, size(), radix, stride, twiddles.data(), roots.data());
            }
        }
    });
}

} // namespace gr::jamrec::dsp
