#pragma once

#include "dsp/map_cuts.h"

namespace gr::jamrec::dsp {

//! The close view of one anchor: its PC-TF tiles, its cuts and its scalars.
class AnchorView {
public:
    AnchorView(const Radar& radar, const DopplerRows& doppler, const RangeDopplerMap& map,
               const DiffuseView& diffuse, Effort effort);

    //! `first` is the CPI's first anchor, to which this one's place is related.
    void write(const Anchor& anchor, const Anchor& first, float* tiles, float* cuts,
               Scalars scalars);

private:
    void extract(const Anchor& anchor);
    void compress();
    float coherent_tile(float* out);
    void compressed_cuts(float* cuts, Scalars& scalars);
    void raw_cuts(float* cuts, Scalars& scalars);
    void fine_diffuse_cut(double delay, float* out);

    const Radar& d_radar;
    const DopplerRows& d_doppler;
    const RangeDopplerMap& d_map;
    const DiffuseView& d_diffuse;
    MapCuts d_map_cuts;

    Fft d_forward, d_inverse;
    double d_cell;  // samples of the compressed segment in a range cell
    double d_pulse; // and in a pulse width
    int d_group;    // STFT frames in a column of the tile
    Stft d_stft, d_gate;
    std::vector<Share> d_bands;
    double d_lead = 0; // where the anchor lies in the raw segment
    Buffer<cf32> d_filter, d_segment, d_spectrum, d_band, d_compressed, d_around;
    Buffer<float> d_power, d_frames;
};

} // namespace gr::jamrec::dsp
