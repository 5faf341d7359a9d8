#pragma once

#include "dsp/fft.h"
#include "dsp/radar.h"

namespace gr::jamrec::sar {

using dsp::cf32;

//! A range-Doppler processor for stripmap SAR.
//!
//! Echoes and image are both `pulses` rows of radar.row_length() samples. A target comes out at
//! the pulse when the beam's centre crossed it and the sample where the middle of its echo then
//! was. Samples that are not finite count as zero. One thread at a time may use an object.
class Focuser {
public:
    //! `padding` pulses of zeros keep one end of the frame from wrapping into the other.
    //! `near_range_m` is the slant range of an echo that begins at a row's first sample.
    Focuser(const dsp::Radar& radar, int pulses, int padding, double near_range_m);

    //! In hertz, with its ambiguity.
    double doppler_centroid(const cf32* echoes, double velocity_mps);
    void focus(const cf32* echoes, double velocity_mps, double centroid_hz, cf32* image);

    int pulses() const { return d_pulses; }
    int columns() const { return d_columns; }

private:
    cf32* doppler_row(int row) { return &d_spectra[std::size_t(row) * d_columns]; }
    void along_track(const dsp::Fft& fft, const cf32* in, int in_rows, cf32* out, int out_rows);
    dsp::Buffer<cf32> matched_filter(double coupling_cycles) const;
    const cf32* compress(const cf32* row, const cf32* filter, double shift_cells);

    dsp::Radar d_radar;
    int d_pulses, d_columns;
    double d_cell_m, d_first_cells; // the range of column 0, in cells
    dsp::Fft d_to_doppler, d_from_doppler, d_to_spectrum, d_from_spectrum;
    dsp::Buffer<cf32> d_spectra, d_lines, d_transformed, d_padded, d_spectrum, d_compressed;
};

} // namespace gr::jamrec::sar
