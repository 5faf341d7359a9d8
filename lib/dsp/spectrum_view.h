#pragma once

#include "dsp/analysis.h"
#include "dsp/resample.h"

namespace gr::jamrec::dsp {

//! The scalars that describe a CPI's spectra, the diffuse one relative to a background if given.
class SpectrumView {
public:
    SpectrumView(const Analysis& analysis, const std::vector<float>& background_spectrum);

    void write(Scalars& out);
    //! The diffuse spectrum in the quieter half of the PRI, where no fluctuating echo lies.
    void write_between_pulses(Scalars& out) const;

private:
    void write_tests(Scalars& out, float looks) const;
    //! An axis over a spectrum of `size` bins: centred on the chirp, `span` sample rates wide, and
    //! in sweep order.
    Axis frequencies(double span, int count, double size) const;
    Axis frequencies(double span, int count) const {
        return frequencies(span, count, d_spectrum.size());
    }

    const Analysis& d_analysis;
    std::vector<float> d_whitening, d_spectrum;
};

} // namespace gr::jamrec::dsp
