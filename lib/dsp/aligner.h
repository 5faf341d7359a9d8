#pragma once

#include "dsp/fft.h"
#include "dsp/radar.h"

namespace gr::jamrec::dsp {

//! Cuts a CPI into rows that each start exactly one PRI after the last, delaying them by a
//! fraction of a sample where the PRI is no whole number of samples.
class PulseAligner {
public:
    explicit PulseAligner(const Radar& radar, Effort effort = Effort::estimate);

    //! From `cpi_samples` samples, `pulses` rows of `row_length`. They are the input itself where
    //! it needs no change, and otherwise last until the next call.
    const cf32* operator()(const cf32* cpi);

private:
    Radar d_radar;
    std::optional<Fft> d_forward, d_inverse;
    Buffer<cf32> d_rows, d_piece, d_spectrum, d_gains, d_ramp;
};

} // namespace gr::jamrec::dsp
