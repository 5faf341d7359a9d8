#pragma once

#include "dsp/doppler.h"
#include "dsp/radar.h"

namespace gr::jamrec::dsp {

//! A weight for each Doppler row. Their sum is a filter across pulses.
using Weights = std::vector<cf32>;

//! Second and fourth moments of the envelope over one stretch of range, all pulses together.
struct Moments {
    float second = 0, fourth = 0;
    float lagged = 0; //!< mean product of the powers of samples a little apart

    //! 1 for a constant envelope, 2 for Gaussian noise.
    float kurtosis() const { return second > 1e-15f ? fourth / (second * second) : 2; }
    //! 1 for any steady noise, and more where it comes in bursts.
    float burstiness() const { return second > 1e-15f ? lagged / (second * second) : 1; }
};

//! A CPI after the Doppler FFT and before compression. White noise keeps its power.
//!
//! The taper and the FFT's phase run on through each pulse, so a row is periodic: an echo that
//! overruns the PRI joins up with itself at the start of the row.
class DopplerRows {
public:
    explicit DopplerRows(const Radar& radar);

    //! Transforms rows[pulses][row_length], less any DC offset, times `gain`.
    void operator()(const cf32* rows, float gain);
    //! The same with the taper and the DC offset as they stand.
    void transform(const cf32* rows, float gain);

    const cf32* row(int index) const { return &d_rows[std::size_t(index) * d_pitch]; }
    //! `count` samples from `start`, going round, of the rows times their weights' conjugates.
    void combine(const Weights& weights, int start, int count, cf32* out) const;
    //! A row's signed Doppler bin.
    int signed_bin(int row) const { return row < (d_pulses + 1) / 2 ? row : row - d_pulses; }
    //! What a row gets of a line that lies `bins` above it, up to a phase common to all rows.
    float response(float bins) const;
    //! How alike noise is in rows that lie `bins` apart.
    float correlation(int bins) const;

    //! Half the width of the Doppler main lobe, in bins: 1 (no taper), 2 (Hann) or 3 (its square).
    int lobe = 1;
    std::vector<float> powers;      //!< mean power of each row
    std::vector<bool> diffuse;      //!< the rows that hold no return, at least one
    std::vector<Moments> envelope;  //!< of the raw samples, by range
    std::vector<Moments> cancelled; //!< the same after a two-pulse canceller

private:
    void sample(const cf32* rows, float gain);
    void find_dc(float gain);
    void choose_taper();
    template <class L, int half_lobe>
    void transform_stretch(const cf32* rows, float gain, int stretch);
    template <class L>
    void put(const L* bins, L within, int column);
    void find_diffuse();

    int d_pulses, d_length, d_pitch, d_pulse_samples, d_stretch;
    cf32 d_dc;
    DopplerTransform d_transform;
    Buffer<cf32> d_rows, d_turns;
    std::vector<cf32> d_still;     //!< zero Doppler, in the columns sampled
    Buffer<cf32> d_within, d_slip; //!< by column: how far bin 1 turns, and the chirp's centre
    Buffer<float> d_sums, d_earlier;
};

} // namespace gr::jamrec::dsp
