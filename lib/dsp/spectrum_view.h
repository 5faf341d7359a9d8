#pragma once

#include "dsp/analysis.h"
#include "dsp/resample.h"

namespace gr::jamrec::dsp {

//! The scalars that describe a CPI's spectra, the diffuse one relative to a background if given.
class SpectrumView {
public:
    SpectrumView(const Analysis& analysis, const std::vector<float>& background_spectrum);

    void write(Scalars& out);

private:
    void write_tests(Scalars& out, float looks) const;
    //! An axis over the spectrum, centred on the chirp, `span` sample rates wide, in sweep order.
    Axis frequencies(double span, int count) const;

    const Analysis& d_analysis;
    std::vector<float> d_whitening, d_spectrum;
};

} // namespace gr::jamrec::dsp
