#pragma once

#include "dsp/analysis.h"
#include "dsp/diffuse_view.h"

namespace gr::jamrec::dsp {

//! The scalars that describe a whole CPI: its radar, envelope, spectra, Doppler and returns.
class SceneView {
public:
    SceneView(const Analysis& analysis, const DiffuseView& diffuse,
              const std::vector<float>& background_spectrum);

    void write(Scalars out);

private:
    void write_radar(Scalars& out) const;
    void write_envelope(Scalars& out) const;
    void write_spectra(Scalars& out);
    void write_spectral_tests(Scalars& out, float looks) const;
    void write_returns(Scalars& out) const;
    //! An axis over the spectrum, centred on the chirp, `span` sample rates wide, in sweep order.
    Axis frequencies(double span, int count) const;

    const Analysis& d_analysis;
    const DiffuseView& d_diffuse;
    std::vector<float> d_whitening, d_spectrum;
};

} // namespace gr::jamrec::dsp
