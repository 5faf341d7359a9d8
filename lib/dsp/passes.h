#pragma once

// The passes of an FFT by decimation in frequency, on any kind of `Lanes`.

#include "dsp/buffer.h"
#include "dsp/butterflies.h"

#include <vector>

namespace gr::jamrec::dsp {

template <int... radices>
struct Radices {
    static constexpr int all[] = {radices...};

    //! Calls job(std::integral_constant<int, radix>()), and says whether `radix` is one of them.
    template <class Job>
    static bool with(int radix, Job job) {
        return ((radix == radices && (job(std::integral_constant<int, radices>()), true)) || ...);
    }
};
//! Those with a butterfly of their own, the most wanted first.
using WrittenOut = Radices<10, 8, 6, 5, 4, 3, 2>;

//! A pass's butterflies take `radix` points that lie `stride` apart.
struct PassShape {
    int radix, stride;
};
std::vector<PassShape> pass_shapes(int size);

//! Where each bin lies after those passes.
std::vector<int> bin_places(int size);

//! A forward FFT's twiddle.
inline cf32 root(long turns, long of) { return cf32(std::polar(1.0, -2 * pi * turns / of)); }

//! A butterfly of read(0), read(stride) and so on. `turn(k, x)` gives bin k its twiddle.
template <int radix, class L, class Read, class Turn>
void strided_butterfly(Read read, long stride, Turn turn, L* out) {
    L x[radix];
#pragma GCC unroll 10
    for (int i = 0; i < radix; ++i) {
        x[i] = read(i * stride);
    }
    butterfly(x);
#pragma GCC unroll 10
    for (int k = 0; k < radix; ++k) {
        out[k * stride] = k ? turn(k, x[k]) : x[k];
    }
}

} // namespace gr::jamrec::dsp
