#pragma once

#include "dsp/doppler.h"
#include "dsp/radar.h"

namespace gr::jamrec::dsp {

//! Second and fourth moments of the envelope over one stretch of range, all pulses together.
struct Moments {
    float second = 0, fourth = 0;

    //! 1 for a constant envelope, 2 for Gaussian noise.
    float kurtosis() const { return second > 1e-15f ? fourth / (second * second) : 2; }
};

//! A CPI after the Doppler FFT and before compression. White noise keeps its power.
//!
//! The taper and the FFT's phase run on through each pulse, so a row is periodic: an echo that
//! overruns the PRI joins up with itself at the start of the row.
class DopplerRows {
public:
    DopplerRows(const Radar& radar, Effort effort);

    //! Transforms rows[pulses][row_length], times `gain`.
    void operator()(const cf32* rows, float gain);

    //! `count` samples of row `bin` from `start`, going round the row. Bins may be signed.
    void read(int bin, int start, int count, cf32* out) const;
    //! A row's signed Doppler bin.
    int signed_bin(int row) const { return row < (d_pulses + 1) / 2 ? row : row - d_pulses; }
    //! What a row gets of a line that lies `bins` above it, up to a phase common to all rows.
    float response(float bins) const;

    //! Half the width of the Doppler main lobe, in bins: 1 (no taper), 2 (Hann) or 3 (its square).
    int lobe = 1;
    std::vector<float> powers;      //!< mean power of each row
    std::vector<bool> diffuse;      //!< the rows that hold no return, at least one
    std::vector<Moments> envelope;  //!< of the raw samples, by range
    std::vector<Moments> cancelled; //!< the same after a two-pulse canceller

private:
    void choose_taper(const cf32* rows, float gain);
    void set_weights(int column, float gain);
    void find_diffuse();

    int d_pulses, d_length, d_pitch, d_pulse_samples;
    double d_slip;
    DopplerTransform d_transform;
    Buffer<cf32> d_rows, d_turns;
    Buffer<float> d_weights, d_lanes;
};

} // namespace gr::jamrec::dsp
