#pragma once

#include "dsp/analysis.h"
#include "dsp/resample.h"

namespace gr::jamrec::dsp {

//! The envelope of what is left when the Doppler rows that hold returns are dropped and the rest
//! are turned back into pulses. Targets at any Doppler would hide noise FM's constant envelope, and
//! noise that goes on and off.
class QuietView {
public:
    explicit QuietView(const Analysis& analysis);

    void write(Scalars& out);

private:
    Moments measure(int column);

    const Analysis& d_analysis;
    LaneFft d_fft;
    LaneBuffer d_points;
    Buffer<cf32> d_turns, d_phasors;
    Buffer<float> d_powers;
};

} // namespace gr::jamrec::dsp
