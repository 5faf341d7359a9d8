#pragma once

#include "dsp/radar.h"

#include <gnuradio/block.h>

namespace gr::jamrec {

//! Lists the returns in each map from range_doppler, strongest first, as one float vector.
//!
//! A return is four floats: delay in samples, Doppler in cycles per pulse, dB over its background
//! and dB over the noise floor. Unused rows are zero. A map's tags move to its vector.
class cfar : virtual public gr::block {
public:
    using sptr = std::shared_ptr<cfar>;

    static sptr make(const dsp::Radar& radar, float threshold_db, int max_returns);
};

} // namespace gr::jamrec
