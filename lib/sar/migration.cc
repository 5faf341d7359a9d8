#include "sar/migration.h"

#include "dsp/simd.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace gr::jamrec::sar {
namespace {

using dsp::cf32;

constexpr int taps = 8;
constexpr int taps_before = taps / 2 - 1;
constexpr int steps = 32; // of a sample

using Weights = std::array<float, taps>;

std::array<Weights, steps> sinc_table() {
    std::array<Weights, steps> table;
    for (int step = 0; step < steps; ++step) {
        float total = 0;
        for (int tap = 0; tap < taps; ++tap) {
            const double distance = tap - taps_before - double(step) / steps;
            const double angle = dsp::pi * distance;
            const double sinc = distance == 0 ? 1 : std::sin(angle) / angle;
            total += table[step][tap] = sinc * kaiser(2 * distance / taps);
        }
        for (float& weight : table[step]) {
            weight /= total;
        }
    }
    return table;
}

JAMREC_SIMD void filter(const cf32* x, const Weights& weights, cf32* y, int count) {
    const float* in = reinterpret_cast<const float*>(x);
    float* out = reinterpret_cast<float*>(y);
#pragma omp simd
    for (int i = 0; i < 2 * count; ++i) {
        float total = 0;
        for (int tap = 0; tap < taps; ++tap) {
            total += weights[tap] * in[i + 2 * tap];
        }
        out[i] = total;
    }
}

} // namespace

float kaiser(double edge) {
    constexpr double beta = 2.5;
    // The Bessel function I0 by its series in (x / 2)^2.
    const auto bessel = [](double quarter_square) {
        double total = 1, term = 1;
        for (int k = 1; k < 10; ++k) {
            total += term *= quarter_square / (k * k);
        }
        return total;
    };
    constexpr double peak = beta * beta / 4;
    return std::abs(edge) > 1 ? 0 : bessel(peak * (1 - edge * edge)) / bessel(peak);
}

void resample(const cf32* row, int size, double first_shift, double slope, cf32* out, int count) {
    static const auto table = sinc_table();
    // The shift changes slowly, so runs of points share their weights and make a plain filter.
    for (int i = 0; i < count;) {
        const double exact = (first_shift + i * slope) * steps;
        const int shift = std::lround(exact);
        const double same =
            (0.5 + (slope < 0 ? exact - shift : shift - exact)) / (std::abs(slope) * steps + 1e-12);
        const int step = dsp::wrap(shift, steps);
        const int first = dsp::wrap(i + (shift - step) / steps - taps_before, size);
        const int run = std::min<double>({same + 1, double(count - i), size - taps + 1.0 - first});
        if (run > 0) {
            filter(row + first, table[step], out + i, run);
            i += run;
        } else {
            std::array<cf32, taps> wrapped;
            for (int tap = 0; tap < taps; ++tap) {
                wrapped[tap] = row[(first + tap) % size];
            }
            filter(wrapped.data(), table[step], out + i++, 1);
        }
    }
}

} // namespace gr::jamrec::sar
