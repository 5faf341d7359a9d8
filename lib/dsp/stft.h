#pragma once

#include "dsp/lane_fft.h"
#include "dsp/taper.h"

namespace gr::jamrec::dsp {

//! Short-time power spectra: frame i is |FFT(taper * x[i * hop ...])|^2, in FFT order.
class Stft {
public:
    //! `span` samples of each frame are used and the rest is zero; 0 stands for `size`.
    Stft(int size, int hop, Taper taper, int span = 0);

    //! Writes out[frames][size]; x holds (frames - 1) * hop + span samples.
    void operator()(const cf32* x, int frames, float* out) {
        add(x, frames);
        take(frames, out);
    }
    //! The same in two steps, for the sum of several signals' spectra.
    void add(const cf32* x, int frames);
    void take(int frames, float* out);

    int size() const { return d_fft.size(); }
    int hop() const { return d_hop; }
    int span() const { return d_span; }
    //! The power that a bin gets from white noise of unit power.
    float noise_gain() const;

private:
    int d_hop, d_span;
    Buffer<float> d_taper;
    LaneFft d_fft;
    LaneBuffer d_points;
    Buffer<float> d_sums; //!< [group][size][frame of the group]
};

} // namespace gr::jamrec::dsp
