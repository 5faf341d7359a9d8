#pragma once

#include "dsp/fft.h"
#include "dsp/taper.h"

namespace gr::jamrec::dsp {

//! Short-time power spectra: frame i is |FFT(taper * x[i * hop ...])|^2, in FFT order.
class Stft {
public:
    //! `span` samples of each frame are used and the rest is zero; 0 stands for `size`.
    Stft(int size, int hop, Taper taper, int span = 0, Effort effort = Effort::estimate);

    //! Adds `frames` spectra to out[frames][size]; x holds (frames - 1) * hop + span samples.
    void accumulate(const cf32* x, int frames, float* out);

    int size() const { return d_fft.size(); }
    int hop() const { return d_hop; }
    int span() const { return d_taper.size(); }
    //! The power that a bin gets from white noise of unit power.
    float noise_gain() const;

private:
    int d_hop;
    int d_group;
    bool d_tiled;
    Buffer<float> d_taper;
    Fft d_fft;
    Buffer<cf32> d_frames, d_spectra;
};

} // namespace gr::jamrec::dsp
