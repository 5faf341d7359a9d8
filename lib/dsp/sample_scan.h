#pragma once

#include "dsp/radar.h"

namespace gr::jamrec::dsp {

//! The first pass over a CPI: its level and its faults.
class SampleScan {
public:
    explicit SampleScan(const Radar& radar);

    //! Returns the samples to work on: the input, or a copy with NaN and Inf set to zero.
    const cf32* operator()(const cf32* cpi);

    int non_finite = 0;
    double clipped = 0; //!< share of the I and Q values that sit at an extreme that recurs
    int codes = 0;      //!< different I and Q values in the loudest stretch, counted up to 16
    double span = 0;    //!< from the least of those to the greatest, zero included
    double power = 0;
    std::complex<double> dc;
    std::vector<float> pulse_powers; //!< relative to `power`

private:
    struct Chunk {
        float energy, re, im, least, most;
    };
    bool scan(const cf32* cpi);

    int d_samples, d_pulses, d_chunks_per_pulse;
    std::vector<Chunk> d_chunks;
    Buffer<cf32> d_mended;
};

} // namespace gr::jamrec::dsp
