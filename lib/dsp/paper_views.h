#pragma once

#include "dsp/analysis.h"
#include "dsp/front_end.h"

namespace gr::jamrec::dsp {

//! The MDFNet paper's two images, each over the whole PRI: the PC-TF of the first pulse
//! (equation 19) and the range-Doppler map (equation 21), in dB over their noise.
class PaperViews : public FrontEnd {
public:
    PaperViews(const Radar& radar, Effort effort);

    const Layout& layout() const override { return layout_of("paper"); }
    void process(const cf32* cpi, float* item) override;

private:
    void write_pc_tf(float* out);
    void write_rd(float* out);

    Analysis d_analysis;
    Fft d_forward, d_inverse;
    Stft d_stft;
    int d_frames;
    Buffer<cf32> d_filter, d_samples, d_spectrum;
    Buffer<float> d_power, d_narrow;
};

} // namespace gr::jamrec::dsp
