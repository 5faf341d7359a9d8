#pragma once

#include "dsp/radar.h"

#include <gnuradio/block.h>

namespace gr::jamrec {

//! Cuts a complex stream into whole CPIs of `pulses` rows, each floor(stride) samples long.
//!
//! Rows are aligned to a fraction of a sample. The first sample of a CPI is tagged `cpi`, and
//! `lost_samples` too after a gap. Broken CPIs and trailing samples are dropped.
class framer : virtual public gr::block {
public:
    using sptr = std::shared_ptr<framer>;

    //! \param live skip whole CPIs rather than hold the source back
    static sptr make(const dsp::Radar& radar, bool live);
};

} // namespace gr::jamrec
