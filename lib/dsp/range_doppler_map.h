#pragma once

#include "dsp/cfar.h"
#include "dsp/doppler_rows.h"
#include "dsp/fft.h"
#include "dsp/stft.h"

namespace gr::jamrec::dsp {

//! Compresses every Doppler row, and takes from each what the views need while it is in the cache.
//! The map is complex, mixed to the chirp's centre, and sampled little finer than a range cell.
class RangeDopplerMap {
public:
    RangeDopplerMap(const Radar& radar, Effort effort);

    void operator()(const DopplerRows& doppler);

    cf32* row(int index) { return &d_map[std::size_t(wrap(index, rows)) * d_pitch]; }
    const cf32* row(int index) const { return &d_map[std::size_t(wrap(index, rows)) * d_pitch]; }

    std::vector<Return> peaks(float threshold, std::size_t limit) const {
        return cfar.peaks(d_map.data(), d_pitch, threshold, limit);
    }
    //! out[columns] = the sum of each row times its weight's conjugate.
    void combine(const Weights& weights, cf32* out) const;
    //! Compresses one raw row that holds returns. `out` has room for `padded_columns()`.
    void compress(const cf32* samples, cf32* out);
    int padded_columns() const { return d_pitch + d_inverse.size(); }
    //! Blocks either side of a place that make a window 1.4 pulse widths long.
    int window_blocks() const {
        return std::min<int>(std::ceil(0.7 * pulse / Cfar::block), (cfar.blocks() - 1) / 2);
    }

    const int rows;
    const double decimation; //!< input samples in a column
    const int columns;
    const float cell;     //!< columns in a range resolution cell
    const float pulse;    //!< columns in a pulse width
    const float coupling; //!< columns that a return moves for each PRF taken out of its Doppler
    Cfar cfar;

    //! Mean power spectra, in FFT order, of the diffuse rows and of the others.
    Buffer<float> diffuse_spectrum, coherent_spectrum;
    //! The diffuse rows' mean spectrogram before compression: [frames][frame_size].
    Buffer<float> spectrogram;
    const int frame_size, frames;
    //! Independent looks in one value of the diffuse spectrum or spectrogram.
    float looks = 1;
    //! The power per sample of the tones that were notched out.
    float tones = 0;

private:
    const cf32* transform(const cf32* samples);
    float notch_tones();
    void filter(cf32* out);

    int d_length, d_pitch, d_centre;
    Fft d_forward, d_inverse;
    Stft d_stft;
    Buffer<cf32> d_filter, d_samples, d_spectrum, d_band, d_map;
    Buffer<float> d_power;
};

//! out[k] = spectrum[centre + k] * filter[centre + k] for -half <= k < half, both in FFT order.
void filter_band(const Buffer<cf32>& spectrum, const Buffer<cf32>& filter, int centre, int half,
                 Buffer<cf32>& out);

} // namespace gr::jamrec::dsp
