#pragma once

#include "dsp/radar.h"

namespace gr::jamrec::sar {

//! Range-compressed power, summed over equal bands of the azimuth spectrum.
struct BandPower {
    static constexpr int bands = 32;

    explicit BandPower(int cells) : cells(cells), power(std::size_t(bands) * cells) {}
    float* band(int index) { return &power[std::size_t(index) * cells]; }
    const float* band(int index) const { return &power[std::size_t(index) * cells]; }

    int cells;
    dsp::Buffer<float> power;
};

//! The Doppler centroid in hertz. The spectrum's balance gives it to within a PRF. Of the
//! multiples, the right one is that whose range migration lines the bands up most sharply.
double doppler_centroid(const BandPower& seen, const dsp::Radar& radar, double velocity_mps,
                        double range_cells);

} // namespace gr::jamrec::sar
