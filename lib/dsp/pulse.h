#pragma once

#include "dsp/radar.h"
#include "dsp/taper.h"

namespace gr::jamrec::dsp {

//! The transmitted pulse: the reference, or exp(j pi k (t - T/2)^2 + 2 pi j offset t) from t = 0.
//! A taper weights it in time, which for a chirp weights its band.
Buffer<cf32> replica(const Radar& radar, Taper taper = Taper::none);

//! Two compression filters as spectra of `size` points. An echo that starts at sample n peaks at n.
struct PulseFilters {
    PulseFilters(const Radar& radar, int size);

    //! Passes the pulse's band alone, flattened and tapered for low sidelobes. Through an unscaled
    //! FFT and inverse FFT, white noise keeps its power.
    Buffer<cf32> tapered;
    //! Unit gain everywhere: noise stays white, and what lies outside the band is kept.
    Buffer<cf32> phase_only;
};

//! The range response of the tapered filter, `cells` from its peak of 1.
float range_response(float cells);

} // namespace gr::jamrec::dsp
