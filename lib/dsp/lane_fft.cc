#include "dsp/lane_fft.h"

#include "dsp/fftw.h"
#include "dsp/passes.h"

#include <algorithm>
#include <numeric>

namespace gr::jamrec::dsp {
namespace {

constexpr int largest_radix = 521; // the cost a point grows with it

template <int radix, class L>
void pass(L* points, int size, long stride, const cf32* twiddles) {
    const auto transform = [stride](L* first, auto turn) {
        strided_butterfly<radix>([first](long at) { return first[at]; }, stride, turn, first);
    };
    for (L* block = points; block < points + size; block += radix * stride) {
        transform(block, [](int, L x) { return x; });
        for (long i = 1; i < stride; ++i) {
            transform(block + i, [&](int k, L x) { return x * twiddles[i * (radix - 1) + k - 1]; });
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

LaneFft::LaneFft(int size) : d_places(bin_places(size)) {
    const std::vector<PassShape> shapes = pass_shapes(size);
    if (size > 1 && shapes.back().radix > largest_radix) {
        std::iota(d_places.begin(), d_places.end(), 0);
        d_fftw = fftw_across_lanes(size, lane_count());
        return;
    }
    for (const auto [radix, stride] : shapes) {
        Pass& pass = d_passes.emplace_back(Pass{radix, stride, {}, {}});
        for (int i = 0; i < pass.stride; ++i) {
            for (int k = 1; k < radix; ++k) {
                pass.twiddles.push_back(root(long(i) * k, radix * stride));
            }
        }
        for (int k = 0; radix > 5 && radix % 2 && k < radix; ++k) {
            pass.roots.push_back(root(k, radix));
        }
    }
}

void LaneFft::operator()(LaneBuffer& buffer) const {
    if (d_fftw) {
        return d_fftw(buffer.as<float>());
    }
    with_lanes([&](auto width) {
        auto* points = buffer.as<typename decltype(width)::Lanes>();
        for (const Pass& each : d_passes) {
            const cf32* twiddles = each.twiddles.data();
            const auto run = [&](auto radix) {
                pass<radix>(points, size(), each.stride, twiddles);
            };
            if (!WrittenOut::with(each.radix, run)) {
                prime_pass(points, size(), each.radix, each.stride, twiddles, each.roots.data());
            }
        }
    });
}

} // namespace gr::jamrec::dsp
