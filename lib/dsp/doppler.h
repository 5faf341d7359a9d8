#pragma once

#include "dsp/fft.h"
#include "dsp/taper.h"

namespace gr::jamrec::dsp {

//! The FFT across pulses, done in tiles of a few columns that fit the first-level cache.
class DopplerTransform {
public:
    DopplerTransform(int pulses, int length, Effort effort = Effort::estimate);

    //! Columns in a tile.
    int width() const { return d_width; }

    //! Transforms the tile that starts at `column` of rows[pulses][length], one weight a pulse.
    //! Returns [pulses][width()] in FFT order, zero past the end of a row.
    const cf32* tile(const cf32* rows, int column, const float* weights);

    //! The whole map, unscaled: out[pulses][length] = |FFT|^2, with zero Doppler in row pulses / 2.
    void power_map(const cf32* rows, Taper taper, float* out);

private:
    int d_pulses, d_length, d_width;
    Fft d_fft;
    Buffer<cf32> d_tile, d_bins;
};

} // namespace gr::jamrec::dsp
