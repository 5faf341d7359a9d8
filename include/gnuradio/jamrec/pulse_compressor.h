#pragma once

#include "dsp/radar.h"

#include <gnuradio/block.h>

namespace gr::jamrec {

//! Matched filter for a complex stream: an echo that starts at sample n peaks at sample n.
//!
//! The convolution is linear and runs across pulse boundaries, except in range-gated data, where
//! each window stands alone. As many samples come out as went in, and tags keep their places.
class pulse_compressor : virtual public gr::block {
public:
    using sptr = std::shared_ptr<pulse_compressor>;

    //! \param taper "none", "hann" or "hamming"
    static sptr make(const dsp::Radar& radar, const std::string& taper);
};

} // namespace gr::jamrec
