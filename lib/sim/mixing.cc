#include "mixing.h"

#include "dsp/fft.h"
#include "dsp/vector_ops.h"

#include <algorithm>
#include <utility>

namespace gr::jamrec::sim {
namespace {

//! The part of a row that is heard, as offsets into the row.
std::pair<std::int64_t, std::int64_t> heard(const Train& train, std::int64_t row) {
    const std::int64_t low = row * train.window;
    const std::int64_t high =
        train.window ? std::min(low + train.window, train.cpi_length) : train.cpi_length;
    const std::int64_t start = train.starts[row];
    return {std::max<std::int64_t>(low - start, 0), std::min(high - start, train.row_length)};
}

} // namespace

void add_outer(const Train& train, const cf32* weights, const cf32* shapes, std::int64_t rank) {
    for (std::int64_t row = 0; row < train.rows; ++row) {
        const auto [first, last] = heard(train, row);
        for (std::int64_t k = 0; k < rank && first < last; ++k) {
            dsp::add_scaled(shapes + k * train.row_length + first, weights[row * rank + k],
                            train.cpi + train.starts[row] + first, last - first);
        }
    }
}

void add_rows(const Train& train, const cf32* samples, float gain) {
    for (std::int64_t row = 0; row < train.rows; ++row) {
        const auto [first, last] = heard(train, row);
        if (first < last) {
            dsp::add_scaled(samples + row * train.row_length + first, gain,
                            train.cpi + train.starts[row] + first, last - first);
        }
    }
}

void filter(const cf32* in, cf32* out, std::size_t count, const cf32* taps, std::size_t tap_count) {
    // Overlap-save, on powers of two so that few plans serve every radar.
    std::size_t size = 1024;
    while (size < std::min(3 * tap_count, count + tap_count)) {
        size *= 2;
    }
    const dsp::Fft forward(size, dsp::Direction::forward), inverse(size, dsp::Direction::inverse);
    dsp::Buffer<cf32> block(size), spectrum(size), response(size);
    dsp::add_scaled(taps, 1.0f / size, block.data(), tap_count);
    forward(block.data(), response.data());

    const std::size_t history = tap_count - 1, step = size - history;
    const std::size_t lead = (history - tap_count / 2) % count;
    for (std::size_t first = 0; first < count; first += step) {
        std::size_t from = (first + count - lead) % count;
        for (std::size_t filled = 0; filled < size; from = 0) {
            const std::size_t run = std::min(size - filled, count - from);
            std::copy_n(in + from, run, block.data() + filled);
            filled += run;
        }
        forward(block.data(), spectrum.data());
        dsp::multiply(spectrum.data(), response.data(), spectrum.data(), size);
        inverse(spectrum.data(), block.data());
        std::copy_n(block.data() + history, std::min(step, count - first), out + first);
    }
}

} // namespace gr::jamrec::sim
