#pragma once

// The vector loops that the kernels share. An output may be one of the inputs.

#include "dsp/buffer.h"

#include <algorithm>

namespace gr::jamrec::dsp {

void multiply(const cf32* a, const cf32* b, cf32* out, int n);
void multiply(const cf32* a, const float* b, cf32* out, int n);
//! out += gain * x
void add_scaled(const cf32* x, cf32 gain, cf32* out, int n);
void add(const float* x, float* out, int n);
void scale(float* x, float factor, int n);
void scale(cf32* x, float factor, int n);
//! out = |x|^2
void power(const cf32* x, float* out, int n);
//! out += |x|^2
void add_power(const cf32* x, float* out, int n);
float sum(const float* x, int n);
float largest(const float* x, int n);
//! The greatest of a * b.
float largest_product(const float* a, const float* b, int n);
int index_of_largest(const float* x, int n);
//! The first index from `start` at which x is at least `least`, or else n.
int first_reaching(const float* x, int start, int n, float least);
float energy(const cf32* x, int n);
//! The sum of a * conj(b).
cf32 inner(const cf32* a, const cf32* b, int n);
//! out[i] = x[i] * exp(2 pi j (phase + frequency * i)), both in cycles.
void rotate(const cf32* x, double phase, double frequency, cf32* out, int n);
//! out[i] = exp(2 pi j cycles[i])
void phasors(const double* cycles, cf32* out, int n);
//! x = scale * ln(1 + gain * x) for x >= 0, and odd in x; good to 1e-5.
void log_compress(float* x, float gain, float scale, int n);

//! Calls visit(first, count) for the one or two runs that centre +- half make on a circle of n.
template <class Visit>
void each_run(int centre, int half, int n, Visit visit) {
    const int first = wrap(centre - half, n), count = std::min(2 * half + 1, n);
    const int head = std::min(count, n - first);
    visit(first, head);
    if (head < count) {
        visit(0, count - head);
    }
}

//! Calls visit(at, run, done) for `count` places from `start` on a circle of n, which they may go
//! round more than once.
template <class Visit>
void each_turn(int start, int count, int n, Visit visit) {
    for (int at = wrap(start, n), done = 0; done < count; done += n - at, at = 0) {
        visit(at, std::min(count - done, n - at), done);
    }
}

//! out = `count` samples from `start` of a circle of n.
inline void unroll(const cf32* x, int n, int start, int count, cf32* out) {
    each_turn(start, count, n,
              [&](int at, int run, int done) { std::copy_n(x + at, run, out + done); });
}

//! Sums over centre +- half on a circle of n.
float sum_around(const float* x, int n, int centre, int half);
float energy_around(const cf32* x, int n, int centre, int half);

} // namespace gr::jamrec::dsp
