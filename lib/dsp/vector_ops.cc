#include "dsp/vector_ops.h"

#include "dsp/elementary.h"
#include "dsp/lanes.h"
#include "dsp/simd.h"

#include <algorithm>
#include <cmath>

namespace gr::jamrec::dsp {
namespace {

// std::complex's operators guard against NaN, which stops the compiler from vectorising them.
const float* parts(const cf32* x) { return reinterpret_cast<const float*>(x); }
float* parts(cf32* x) { return reinterpret_cast<float*>(x); }

// Combines term(read, i) over 0 <= i < n, where `read` takes a vector of floats or a single one.
template <class Combine, class Term>
float reduce(long n, float start, Combine combine, Term term) {
    with_lanes([&](auto width) {
        using L = typename decltype(width)::Lanes;
        constexpr int W = L::width;
        const auto vector = [&](long i) { return term([](auto x) { return L::read(x); }, i); };
        long i = 0;
        float result = start;
        if (n >= W) {
            auto all = vector(0);
            for (i = W; i + 4 * W <= n; i += 4 * W) { // one at a time would wait on itself
                all = combine(all, combine(combine(vector(i), vector(i + W)),
                                           combine(vector(i + 2 * W), vector(i + 3 * W))));
            }
            for (; i + W <= n; i += W) {
                all = combine(all, vector(i));
            }
            result = combine(result, L::fold(all, combine));
        }
        for (; i < n; ++i) {
            result = combine(result, term([](auto x) { return *x; }, i));
        }
        start = result;
    });
    return start;
}

} // namespace

JAMREC_SIMD void multiply(const cf32* a, const cf32* b, cf32* out, int n) {
    const float *x = parts(a), *y = parts(b);
    float* z = parts(out);
#pragma omp simd
    for (long i = 0; i < n; ++i) {
        const float re = x[2 * i] * y[2 * i] - x[2 * i + 1] * y[2 * i + 1];
        const float im = x[2 * i] * y[2 * i + 1] + x[2 * i + 1] * y[2 * i];
        z[2 * i] = re;
        z[2 * i + 1] = im;
    }
}

JAMREC_SIMD void multiply(const cf32* a, const float* b, cf32* out, int n) {
    const float* x = parts(a);
    float* z = parts(out);
#pragma omp simd
    for (long i = 0; i < n; ++i) {
        z[2 * i] = x[2 * i] * b[i];
        z[2 * i + 1] = x[2 * i + 1] * b[i];
    }
}

JAMREC_SIMD void add_scaled(const cf32* x, cf32 gain, cf32* out, int n) {
    const float *y = parts(x), c = gain.real(), s = gain.imag();
    float* z = parts(out);
#pragma omp simd
    for (long i = 0; i < n; ++i) {
        const float re = y[2 * i], im = y[2 * i + 1];
        z[2 * i] += c * re - s * im;
        z[2 * i + 1] += c * im + s * re;
    }
}

JAMREC_SIMD void add(const float* x, float* out, int n) {
#pragma omp simd
    for (long i = 0; i < n; ++i) {
        out[i] += x[i];
    }
}

JAMREC_SIMD void scale(float* x, float factor, int n) {
#pragma omp simd
    for (long i = 0; i < n; ++i) {
        x[i] *= factor;
    }
}

void scale(cf32* x, float factor, int n) { scale(parts(x), factor, 2 * n); }

JAMREC_SIMD void power(const cf32* x, float* out, int n) {
    const float* y = parts(x);
#pragma omp simd
    for (long i = 0; i < n; ++i) {
        out[i] = y[2 * i] * y[2 * i] + y[2 * i + 1] * y[2 * i + 1];
    }
}

void add_power(const cf32* x, float* out, int n) {
    with_lanes([=](auto width) {
        using L = typename decltype(width)::Lanes;
        const cf32 *from = x, *const end = x + n;
        float* to = out;
        for (; end - from >= L::width; from += L::width, to += L::width) {
            L::write(L::read(to) + L::in_order(L::load(from).power()), to);
        }
        for (; from < end; ++from, ++to) {
            *to += std::norm(*from);
        }
    });
}

float sum(const float* x, int n) {
    return reduce(n, 0, std::plus(), [x](auto read, long i) { return read(x + i); });
}

float largest(const float* x, int n) {
    return reduce(n, x[0], greater, [x](auto read, long i) { return read(x + i); });
}

float largest_product(const float* a, const float* b, int n) {
    return reduce(n, a[0] * b[0], greater,
                  [a, b](auto read, long i) { return read(a + i) * read(b + i); });
}

int index_of_largest(const float* x, int n) {
    return std::min(first_reaching(x, 0, n, largest(x, n)), n - 1);
}

JAMREC_SIMD int first_reaching(const float* x, int start, int n, float least) {
    constexpr int run = 16;
    for (; start + run <= n && x[start] < least; start += run) {
        int reaching = 0;
#pragma omp simd reduction(| : reaching)
        for (int i = 0; i < run; ++i) {
            reaching |= x[start + i] >= least;
        }
        if (reaching) {
            break;
        }
    }
    return std::find_if(x + start, x + n, [=](float value) { return value >= least; }) - x;
}

float energy(const cf32* x, int n) {
    return reduce(2L * n, 0, std::plus(),
                  [y = parts(x)](auto read, long i) { return read(y + i) * read(y + i); });
}

cf32 inner(const cf32* a, const cf32* b, int n) {
    cf32 total = 0;
    with_lanes([&total, a, b, n](auto width) {
        using L = typename decltype(width)::Lanes;
        L sums{};
        long i = 0;
        for (; i + L::width <= n; i += L::width) {
            sums = sums + L::load(a + i) * L::load(b + i).conjugate();
        }
        cf32 rest = 0;
        for (; i < n; ++i) {
            rest += a[i] * std::conj(b[i]);
        }
        total = rest + cf32(L::total(sums.re), L::total(sums.im));
    });
    return total;
}

JAMREC_SIMD void phasors(const double* cycles, cf32* out, int n) {
    float* z = parts(out);
#pragma omp simd
    for (long i = 0; i < n; ++i) {
        const turns_t turns = to_turns(cycles[i]);
        z[2 * i] = cosine(turns);
        z[2 * i + 1] = sine(turns);
    }
}

JAMREC_SIMD void rotate(const cf32* x, double phase, double frequency, cf32* out, int n) {
    // The phasor is a fine table times a coarse one: two products a sample, and no drift.
    constexpr int run = 64;
    double cycles[run] = {};
    cf32 fine[run], coarse[run];
    float fine_re[run], fine_im[run];
    const int used = std::min(run, round_up(n, most_lanes));
    for (int i = 0; i < used; ++i) {
        cycles[i] = frequency * i;
    }
    phasors(cycles, fine, used);
    for (int i = 0; i < used; ++i) {
        fine_re[i] = fine[i].real();
        fine_im[i] = fine[i].imag();
    }
    for (int start = 0; start < n; start += run) {
        const int k = start / run % run;
        if (k == 0) {
            const int runs = std::min(run, round_up((n - start - 1) / run + 1, most_lanes));
            for (int i = 0; i < runs; ++i) {
                cycles[i] = phase + frequency * (start + i * run);
            }
            phasors(cycles, coarse, runs);
        }
        const float c = coarse[k].real(), s = coarse[k].imag(), *y = parts(x + start);
        float* z = parts(out + start);
        const long count = std::min(run, n - start);
#pragma omp simd
        for (long i = 0; i < count; ++i) {
            const float a = c * fine_re[i] - s * fine_im[i], b = c * fine_im[i] + s * fine_re[i];
            const float re = y[2 * i], im = y[2 * i + 1];
            z[2 * i] = a * re - b * im;
            z[2 * i + 1] = a * im + b * re;
        }
    }
}

JAMREC_SIMD void log_compress(float* x, float gain, float scale, int n) {
#pragma omp simd
    for (long i = 0; i < n; ++i) {
        x[i] = std::copysign(scale * logarithm(1 + gain * std::fabs(x[i])), x[i]);
    }
}

float sum_around(const float* x, int n, int centre, int half) {
    float total = 0;
    each_run(centre, half, n, [&](int first, int count) { total += sum(x + first, count); });
    return total;
}

float energy_around(const cf32* x, int n, int centre, int half) {
    float total = 0;
    each_run(centre, half, n, [&](int first, int count) { total += energy(x + first, count); });
    return total;
}

} // namespace gr::jamrec::dsp
