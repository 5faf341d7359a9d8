#include "mixing.h"

#include <fftw3.h>

#include <algorithm>
#include <map>
#include <utility>

#define JAMREC_VECTORISED                                                                          \
    __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))

namespace gr::jamrec::sim {
namespace {

//! The part of a row that is heard, as offsets into the row.
std::pair<std::int64_t, std::int64_t> heard(const Train& train, std::int64_t row)
{
    const std::int64_t low = row * train.window;
    const std::int64_t high =
        train.window ? std::min(low + train.window, train.cpi_length) : train.cpi_length;
    const std::int64_t start = train.starts[row];
    return {std::max<std::int64_t>(low - start, 0), std::min(high - start, train.row_length)};
}

JAMREC_VECTORISED void accumulate(cf32* sum, const cf32* term, cf32 weight, std::int64_t count)
{
    float* y = reinterpret_cast<float*>(sum);
    const float* x = reinterpret_cast<const float*>(term);
    const float re = weight.real(), im = weight.imag();
#pragma omp simd
    for (std::int64_t i = 0; i < count; ++i) {
        y[2 * i] += re * x[2 * i] - im * x[2 * i + 1];
        y[2 * i + 1] += re * x[2 * i + 1] + im * x[2 * i];
    }
}

JAMREC_VECTORISED void multiply(cf32* product, const cf32* factor, std::size_t count)
{
    float* y = reinterpret_cast<float*>(product);
    const float* x = reinterpret_cast<const float*>(factor);
#pragma omp simd
    for (std::size_t i = 0; i < count; ++i) {
        const float re = y[2 * i], im = y[2 * i + 1];
        y[2 * i] = re * x[2 * i] - im * x[2 * i + 1];
        y[2 * i + 1] = re * x[2 * i + 1] + im * x[2 * i];
    }
}

struct Plans {
    cf32 *a, *b, *c;
    fftwf_plan forward, inverse;
};

} // namespace

void add_outer(const Train& train, const cf32* weights, const cf32* shapes, std::int64_t rank)
{
    for (std::int64_t row = 0; row < train.rows; ++row) {
        const auto [first, last] = heard(train, row);
        for (std::int64_t k = 0; k < rank && first < last; ++k)
            accumulate(train.cpi + train.starts[row] + first, shapes + k * train.row_length + first,
                       weights[row * rank + k], last - first);
    }
}

void add_rows(const Train& train, const cf32* samples, float gain)
{
    for (std::int64_t row = 0; row < train.rows; ++row) {
        const auto [first, last] = heard(train, row);
        if (first < last)
            accumulate(train.cpi + train.starts[row] + first,
                       samples + row * train.row_length + first, gain, last - first);
    }
}

void filter(const cf32* in, cf32* out, std::size_t count, const cf32* taps, std::size_t tap_count)
{
    // Overlap-save, on powers of two so that few plans serve every radar.
    std::size_t size = 1024;
    while (size < std::min(3 * tap_count, count + tap_count))
        size *= 2;
    static std::map<std::size_t, Plans> all;
    if (!all.count(size)) {
        auto a = fftwf_alloc_complex(size), b = fftwf_alloc_complex(size),
             c = fftwf_alloc_complex(size);
        all[size] = {(cf32*)a, (cf32*)b, (cf32*)c, fftwf_plan_dft_1d(size, a, b, -1, FFTW_ESTIMATE),
                     fftwf_plan_dft_1d(size, b, a, 1, FFTW_ESTIMATE)};
    }
    auto& p = all[size];
    cf32 *block = p.a, *spectrum = p.b, *response = p.c;
    std::fill_n(block, size, cf32{});
    accumulate(block, taps, 1.0f / size, tap_count);
    fftwf_execute(p.forward);
    std::copy_n(spectrum, size, response);

    const std::size_t history = tap_count - 1, step = size - history;
    const std::size_t lead = (history - tap_count / 2) % count;
    for (std::size_t first = 0; first < count; first += step) {
        std::size_t from = (first + count - lead) % count;
        for (std::size_t filled = 0; filled < size; from = 0) {
            const std::size_t run = std::min(size - filled, count - from);
            std::copy_n(in + from, run, block + filled);
            filled += run;
        }
        fftwf_execute(p.forward);
        multiply(spectrum, response, size);
        fftwf_execute(p.inverse);
        std::copy_n(block + history, std::min(step, count - first), out + first);
    }
}

} // namespace gr::jamrec::sim
