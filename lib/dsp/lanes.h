#pragma once

// Vectors of floats as wide as the processor has, for loops that a compiler cannot vectorise alone.

#include "dsp/buffer.h"

#include <cstring>
#include <functional>
#include <utility>

// Clang's `flatten` inlines one level only, which would pass wide vectors to narrow code.
#if defined(__x86_64__) && !defined(__clang__)
#define JAMREC_WIDE_LANES
#endif

namespace gr::jamrec::dsp {

constexpr int most_lanes = 16;

//! Floats in a vector on this processor: 16, 8 or 4. `JAMREC_LANES` lowers it, for tests.
int lane_count();

template <int W>
struct Vectors;
#define JAMREC_VECTORS(W)                                                                          \
    template <>                                                                                    \
    struct Vectors<W> {                                                                            \
        typedef float Real __attribute__((vector_size(4 * W)));                                    \
        typedef int Picks __attribute__((vector_size(4 * W)));                                     \
    };
JAMREC_VECTORS(4)
JAMREC_VECTORS(8)
JAMREC_VECTORS(16)

//! W complex numbers, with the real parts in one vector and the imaginary parts in another.
template <int W>
struct Lanes {
    static constexpr int width = W;
    using Real = typename Vectors<W>::Real;
    Real re, im;

    friend Lanes operator+(Lanes a, Lanes b) { return {a.re + b.re, a.im + b.im}; }
    friend Lanes operator-(Lanes a, Lanes b) { return {a.re - b.re, a.im - b.im}; }
    friend Lanes operator*(Lanes a, float b) { return {a.re * b, a.im * b}; }
    friend Lanes operator*(Lanes a, Real b) { return {a.re * b, a.im * b}; }
    friend Lanes operator*(Lanes a, cf32 b) {
        return {a.re * b.real() - a.im * b.imag(), a.re * b.imag() + a.im * b.real()};
    }
    friend Lanes operator*(Lanes a, Lanes b) {
        return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
    }
    Lanes conjugate() const { return {re, -im}; }
    Lanes times_minus_j() const { return {im, -re}; }
    Lanes swapped() const { return {im, re}; }
    Real power() const { return re * re + im * im; }

    static Real read(const float* x) {
        Real value;
        std::memcpy(&value, x, sizeof value);
        return value;
    }
    static void write(Real value, float* out) { std::memcpy(out, &value, sizeof value); }

    //! Shuffles within groups of four floats are the quickest, so sample `sample_in(lane)` goes
    //! to each lane. `store` puts them back in order.
    static Lanes load(const cf32* x) {
        const auto* parts = reinterpret_cast<const float*>(x);
        const Real a = read(parts), b = read(parts + W);
        return {in_fours<0, 2, 4, 6>(a, b), in_fours<1, 3, 5, 7>(a, b)};
    }
    void store(cf32* out) const {
        auto* parts = reinterpret_cast<float*>(out);
        write(in_fours<0, 4, 1, 5>(re, im), parts);
        write(in_fours<2, 6, 3, 7>(re, im), parts + W);
    }
    //! Starts fetching what `load` will read there, or `store` write.
    template <bool writing = false>
    static void prefetch(const cf32* x) {
        for (int line = 0; line < W; line += 8) {
            __builtin_prefetch(x + line, writing, 2);
        }
    }
    static constexpr int sample_in(int lane) {
        return lane / 4 * 2 + lane % 2 + lane % 4 / 2 * W / 2;
    }
    static constexpr int lane_of(int sample) {
        return sample % (W / 2) / 2 * 4 + sample % 2 + sample / (W / 2) * 2;
    }
    //! One value of each loaded sample, in the samples' order.
    static Real in_order(Real x) { return in_order(x, every); }

    //! All the lanes combined into one.
    template <int apart = W / 2, class Combine>
    static float fold(Real x, Combine combine) {
        if constexpr (apart > 0) {
            return fold<apart / 2>(combine(x, exchange<apart>(x, every)), combine);
        }
        return x[0];
    }
    static float total(Real x) { return fold(x, std::plus()); }

    //! Swaps vector and lane in a square of floats.
    static void transpose(Real (&x)[W]) {
#pragma GCC unroll 4
        for (int i = 0; i < W; i += 4) {
            const Real a = in_fours<0, 4, 1, 5>(x[i], x[i + 1]),
                       b = in_fours<2, 6, 3, 7>(x[i], x[i + 1]);
            const Real c = in_fours<0, 4, 1, 5>(x[i + 2], x[i + 3]),
                       d = in_fours<2, 6, 3, 7>(x[i + 2], x[i + 3]);
            x[i] = in_fours<0, 1, 4, 5>(a, c), x[i + 1] = in_fours<2, 3, 6, 7>(a, c);
            x[i + 2] = in_fours<0, 1, 4, 5>(b, d), x[i + 3] = in_fours<2, 3, 6, 7>(b, d);
        }
#pragma GCC unroll 2
        for (int apart = 4; apart < W; apart *= 2) {
#pragma GCC unroll 16
            for (int pair = 0; pair < W / 2; ++pair) {
                const int i = pair / apart * 2 * apart + pair % apart;
                const Real a = x[i], b = x[i + apart];
                x[i] = alternate_fours<0>(a, b, every),
                x[i + apart] = alternate_fours<1>(a, b, every);
            }
        }
    }

    //! The even or the odd floats of a, then those of b.
    template <int first>
    static Real alternate(Real a, Real b) {
        return alternate<first>(a, b, every);
    }
    //! The same four floats of every four: 0 to 3 are a's, and 4 to 7 are b's.
    template <int... picks>
    static Real in_fours(Real a, Real b) {
        return in_fours<picks...>(a, b, every);
    }

private:
    static constexpr std::make_integer_sequence<int, W> every{};

    template <int... picks>
    static Real shuffle(Real a, Real b) {
#ifdef __clang__
        return __builtin_shufflevector(a, b, picks...);
#else
        return __builtin_shuffle(a, b, typename Vectors<W>::Picks{picks...});
#endif
    }
    template <int first, int... i>
    static Real alternate(Real a, Real b, std::integer_sequence<int, i...>) {
        return shuffle<(2 * i + first)...>(a, b);
    }
    template <int p, int q, int r, int s, int... i>
    static Real in_fours(Real a, Real b, std::integer_sequence<int, i...>) {
        constexpr int picks[] = {p, q, r, s};
        return shuffle<(i / 4 * 4 + picks[i % 4] % 4 + picks[i % 4] / 4 * W)...>(a, b);
    }
    template <int first, int... i>
    static Real alternate_fours(Real a, Real b, std::integer_sequence<int, i...>) {
        return shuffle<(i / 4 * 8 + first * 4 + i % 4)...>(a, b);
    }
    template <int apart, int... i>
    static Real exchange(Real x, std::integer_sequence<int, i...>) {
        return shuffle<(i ^ apart)...>(x, x);
    }
    template <int... i>
    static Real in_order(Real x, std::integer_sequence<int, i...>) {
        return shuffle<lane_of(i)...>(x, x);
    }
};

//! Of two floats, or lane by lane of two vectors.
inline constexpr auto greater = [](auto a, auto b) { return a > b ? a : b; };

//! Room for vectors of complex numbers, whatever their width.
class LaneBuffer {
public:
    explicit LaneBuffer(std::size_t count = 0) : d_floats(2 * lane_count() * count) {}

    template <class L>
    L* as() {
        return reinterpret_cast<L*>(d_floats.data());
    }
    template <class L>
    const L* as() const {
        return reinterpret_cast<const L*>(d_floats.data());
    }
    std::size_t size() const { return d_floats.size() / (2 * lane_count()); }
    void clear() { std::memset(d_floats.data(), 0, d_floats.size() * sizeof(float)); }

private:
    Buffer<float> d_floats;
};

//! Names a width without holding a vector, which only code of that width may pass around.
template <int W>
struct Width {
    using Lanes = dsp::Lanes<W>;
};

namespace compiled_for {
#ifdef JAMREC_WIDE_LANES
template <class Job>
__attribute__((target("avx512f,avx512dq,avx512vl,avx2,fma"), flatten)) void avx512(Job& job) {
    job(Width<16>());
}
template <class Job>
__attribute__((target("avx2,fma"), flatten)) void avx2(Job& job) {
    job(Width<8>());
}
#endif
template <class Job>
__attribute__((flatten)) void any(Job& job) {
    job(Width<4>());
}
} // namespace compiled_for

//! For a job that only runs where `lane_count()` is W, which is 8 or 16.
template <int W, class Job>
void with_width([[maybe_unused]] Job job) {
#ifdef JAMREC_WIDE_LANES
    if constexpr (W == 16) {
        compiled_for::avx512(job);
    } else {
        compiled_for::avx2(job);
    }
#endif
}

//! Calls job(Width<lane_count()>()), with all that it calls inlined and compiled for that width.
template <class Job>
void with_lanes(Job job) {
#ifdef JAMREC_WIDE_LANES
    if (lane_count() > 4) {
        return lane_count() == 16 ? compiled_for::avx512(job) : compiled_for::avx2(job);
    }
#endif
    compiled_for::any(job);
}

} // namespace gr::jamrec::dsp
