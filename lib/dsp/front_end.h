#pragma once

#include "dsp/fft.h"
#include "dsp/layout.h"
#include "dsp/radar.h"

#include <memory>

namespace gr::jamrec::dsp {

//! Turns one CPI into one item: the views that the network sees, then the measurements that the
//! verdict needs. Nothing carries over from one CPI to the next. One thread at a time.
class FrontEnd {
public:
    virtual ~FrontEnd() = default;

    virtual const Layout& layout() const = 0;
    //! Reads `radar.cpi_samples()` raw samples and writes `layout().size` floats.
    virtual void process(const cf32* cpi, float* item) = 0;
};

//! `format` is "cpi" or "paper". `background_spectrum` is empty, or the `spectrum` field of an
//! unjammed CPI, whose shape is then divided out of the spectra that the network sees.
std::unique_ptr<FrontEnd> make_front_end(const Radar& radar, const std::string& format = "cpi",
                                         const std::vector<float>& background_spectrum = {},
                                         Effort effort = Effort::measure);

} // namespace gr::jamrec::dsp
