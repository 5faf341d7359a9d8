#pragma once

#include "dsp/diffuse_view.h"
#include "dsp/quiet_view.h"
#include "dsp/spectrum_view.h"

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
    void write_bursts(Scalars& out) const;
    void write_returns(Scalars& out) const;

    const Analysis& d_analysis;
    const DiffuseView& d_diffuse;
    SpectrumView d_spectra;
    QuietView d_quiet;
};

} // namespace gr::jamrec::dsp
