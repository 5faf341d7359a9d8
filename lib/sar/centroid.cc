#include "sar/centroid.h"

#include "dsp/vector_ops.h"
#include "sar/geometry.h"

#include <numeric>

namespace gr::jamrec::sar {
namespace {

constexpr int max_ambiguity = 32;
constexpr double max_squint_sine = 0.35; // 20 degrees

double band_frequency(int band) { return (band + 0.5) / BandPower::bands; }

double sharpness(const BandPower& seen, const Squint& squint, double range_cells) {
    dsp::Buffer<float> profile(seen.cells);
    for (int band = 0; band < BandPower::bands; ++band) {
        const double stretch = squint.stretch(squint.from_centroid_hz(band_frequency(band)));
        const int shift = dsp::wrap(std::lround(stretch * range_cells), seen.cells);
        dsp::add(seen.band(band) + shift, profile.data(), seen.cells - shift);
        dsp::add(seen.band(band), profile.data() + seen.cells - shift, shift);
    }
    // Circular shifts keep the sum, so the sum of squares measures the variance.
    return std::accumulate(profile.begin(), profile.end(), 0.0,
                           [](double total, double power) { return total + power * power; });
}

} // namespace

double doppler_centroid(const BandPower& seen, const dsp::Radar& radar, double velocity_mps,
                        double range_cells) {
    std::complex<double> balance;
    for (int band = 0; band < BandPower::bands; ++band) {
        balance += std::polar<double>(dsp::sum(seen.band(band), seen.cells),
                                      2 * dsp::pi * band_frequency(band));
    }
    const double fraction = std::arg(balance) / (2 * dsp::pi);

    double best_hz = fraction / radar.pri;
    double best = sharpness(seen, Squint(radar, velocity_mps, best_hz), range_cells);
    for (int ambiguity = -max_ambiguity; ambiguity <= max_ambiguity; ++ambiguity) {
        const double centroid_hz = (fraction + ambiguity) / radar.pri;
        const Squint squint(radar, velocity_mps, centroid_hz);
        if (std::abs(squint.sine(std::copysign(0.5 / radar.pri, centroid_hz))) > max_squint_sine) {
            continue;
        }
        if (const double score = sharpness(seen, squint, range_cells); score > best) {
            best = score;
            best_hz = centroid_hz;
        }
    }
    return best_hz;
}

} // namespace gr::jamrec::sar
