#pragma once

#include "dsp/framer.h"

#include <gnuradio/block.h>

namespace gr::jamrec {

//! Frames a raw complex stream into CPIs and makes the network's views of each.
//!
//! Output 0 has one float vector for each CPI. Output 1 has a dsp::Frame for each CPI, and also
//! for each gap, each retune and the end of the stream. Reads the tags of tags.h; passes none on.
class cpi_views : virtual public gr::block {
public:
    using sptr = std::shared_ptr<cpi_views>;

    //! \param format "cpi" or "paper"
    //! \param background_spectrum the learnt spectrum of the unjammed scene, or empty
    //! \param live skip whole CPIs rather than hold the source back
    //! \param threads that share the CPIs between them; 0 suits the machine
    //! \param batch CPIs to hold back and pass on together; 1 unless the source is a file
    static sptr make(const dsp::Radar& radar, const std::string& format,
                     const std::vector<float>& background_spectrum, bool live, int threads,
                     int batch);

    //! Both may be called from any thread. A failure ends the stream; it is empty if none.
    virtual dsp::Totals totals() const = 0;
    virtual std::string failure() const = 0;
};

} // namespace gr::jamrec
