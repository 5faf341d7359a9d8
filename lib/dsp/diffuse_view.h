#pragma once

#include "dsp/range_doppler_map.h"
#include "dsp/resample.h"

namespace gr::jamrec::dsp {

//! A PC-TF tile spans this many bandwidths and pulse widths.
constexpr double tile_bandwidths = 1.5, tile_pulse_widths = 8.0 / 3;

struct DiffusePeak {
    int column;   //!< of the range-Doppler map
    float excess; //!< over the floor, in floors
};

//! PC-TF of what is new in every pulse. Compressing a chirp only delays each frequency by its own
//! amount, so the diffuse spectrogram is sheared in place of compressing every pulse again.
class DiffuseView {
public:
    DiffuseView(const Radar& radar, const RangeDopplerMap& map);

    void update();

    //! Where diffuse power stands out, if it does anywhere.
    std::optional<DiffusePeak> peak() const;
    //! Writes the tile around a delay and returns its top in dB over the estimate's own noise.
    float tile(double delay, float* out) const;
    //! How far power exceeds its mean in ever wider bands around a chirp that starts at `delay`.
    void chirp_excess(double delay, Scalars& out) const;

    std::vector<float> envelope; //!< in-band power in each frame, before compression
    float floor = 1;             //!< where no pulse lies

private:
    const Radar& d_radar;
    const RangeDopplerMap& d_map;
    int d_columns;   // of the sheared map, over one PRI
    double d_column; // input samples in each
    float d_looks = 1;
    std::vector<Share> d_bands;
    std::vector<int> d_first_frames; //!< of each column
    std::vector<float> d_frequencies, d_bin_means, d_sheared, d_series, d_profile, d_scratch;
};

} // namespace gr::jamrec::dsp
