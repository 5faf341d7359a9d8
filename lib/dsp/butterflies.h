#pragma once

// Forward DFTs of a few points, in place and in natural order, on any kind of `Lanes`.

#include <type_traits>

namespace gr::jamrec::dsp {

template <class L>
void butterfly(L (&x)[2]) {
    const L sum = x[0] + x[1];
    x[1] = x[0] - x[1];
    x[0] = sum;
}

template <class L>
void butterfly(L (&x)[3]) {
    const L sum = x[1] + x[2], turn = (x[1] - x[2]).times_minus_j() * 0.8660254038f;
    const L middle = x[0] - sum * 0.5f;
    x[0] = x[0] + sum, x[1] = middle + turn, x[2] = middle - turn;
}

template <class L>
void butterfly(L (&x)[4]) {
    const L a = x[0] + x[2], b = x[0] - x[2], c = x[1] + x[3], d = (x[1] - x[3]).times_minus_j();
    x[0] = a + c, x[1] = b + d, x[2] = a - c, x[3] = b - d;
}

template <class L>
void butterfly(L (&x)[5]) {
    constexpr float c1 = 0.3090169944f, c2 = -0.8090169944f, s1 = 0.9510565163f, s2 = 0.5877852523f;
    const L a = x[1] + x[4], b = x[2] + x[3], c = x[1] - x[4], d = x[2] - x[3];
    const L near = x[0] + a * c1 + b * c2, near_turn = (c * s1 + d * s2).times_minus_j();
    const L far = x[0] + a * c2 + b * c1, far_turn = (c * s2 - d * s1).times_minus_j();
    x[0] = x[0] + a + b;
    x[1] = near + near_turn, x[4] = near - near_turn, x[2] = far + far_turn, x[3] = far - far_turn;
}

//! Six or ten points: factors with no common divisor need no twiddles (Good and Thomas).
template <class L, int N, std::enable_if_t<N == 6 || N == 10, int> = 0>
void butterfly(L (&x)[N]) {
    constexpr int half = N / 2;
    L sums[half], differences[half];
#pragma GCC unroll 5
    for (int i = 0; i < half; ++i) {
        sums[i] = x[2 * i] + x[(2 * i + half) % N];
        differences[i] = x[2 * i] - x[(2 * i + half) % N];
    }
    butterfly(sums);
    butterfly(differences);
#pragma GCC unroll 10
    for (int k = 0; k < N; ++k) {
        x[k] = k % 2 ? differences[k % half] : sums[k % half];
    }
}

//! Eight or sixteen points, from the even and the odd ones.
template <class L, int N, std::enable_if_t<N == 8 || N == 16, int> = 0>
void butterfly(L (&x)[N]) {
    constexpr float cosines[] = {1, 0.9238795325f, 0.7071067812f, 0.3826834324f, 0};
    constexpr int half = N / 2;
    L even[half], odd[half];
#pragma GCC unroll 8
    for (int i = 0; i < half; ++i) {
        even[i] = x[2 * i], odd[i] = x[2 * i + 1];
    }
    butterfly(even);
    butterfly(odd);
#pragma GCC unroll 8
    for (int k = 0; k < half; ++k) {
        const int sixteenths = k * 16 / N, rest = sixteenths % 4;
        L turned = sixteenths < 4 ? odd[k] : odd[k].times_minus_j();
        float gain = 1;
        if (rest) { // the cosine is left for the sums below, which multiply for nothing
            gain = cosines[rest];
            turned = turned + turned.times_minus_j() * (cosines[4 - rest] / gain);
        }
        x[k] = even[k] + turned * gain, x[k + half] = even[k] - turned * gain;
    }
}

} // namespace gr::jamrec::dsp
