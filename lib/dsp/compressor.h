#pragma once

#include "dsp/fft.h"
#include "dsp/radar.h"
#include "dsp/taper.h"

namespace gr::jamrec::dsp {

//! The matched filter for a stream, by overlap-save: out[n] = sum of x[n + k] * conj(pulse[k]).
class Compressor {
public:
    Compressor(const Radar& radar, Taper taper, Effort effort = Effort::measure);

    //! Outputs of one piece, and the inputs that they depend on. A range gate is one piece.
    int step() const { return d_window ? d_window : d_fft_step; }
    int span() const { return d_window ? d_window : d_forward.size(); }

    //! Writes min(step, available) outputs. Inputs past `available` count as zero.
    void operator()(const cf32* x, int available, cf32* out);

private:
    int d_window;
    Fft d_forward, d_inverse;
    int d_fft_step;
    Buffer<cf32> d_filter, d_piece, d_spectrum;
};

} // namespace gr::jamrec::dsp
