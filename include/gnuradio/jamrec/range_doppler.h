#pragma once

#include "dsp/radar.h"

#include <gnuradio/block.h>

namespace gr::jamrec {

//! Turns framed CPIs into range-Doppler maps: `pulses` rows of floor(stride) floats each.
//!
//! A cell is the unscaled power of the FFT across pulses. Zero Doppler is in row pulses / 2, and
//! closing targets lie above it. Tags keep their places.
class range_doppler : virtual public gr::block {
public:
    using sptr = std::shared_ptr<range_doppler>;

    //! \param taper across the pulses: "none", "hann" or "hamming"
    static sptr make(const dsp::Radar& radar, const std::string& taper);
};

} // namespace gr::jamrec
