#pragma once

#include "dsp/pulse_canceller.h"
#include "dsp/range_doppler_map.h"

namespace gr::jamrec::dsp {

//! What a filter across pulses lets through, at every range.
struct Beam {
    Weights weights;   //!< on the rows of the map, under which noise keeps its power
    int column = 0;    //!< of the peak that it was formed on
    float bin = 0;     //!< and that peak's signed Doppler
    float share = 1;   //!< of the energy around that peak: 1 for one waveform, less for noise
    bool wide = false; //!< whether the source fills Doppler, as one that changes every pulse does
    Buffer<cf32> samples;
    std::vector<float> means; //!< power by block

    //! A remainder is another beam less the pulse at its peak, which only its raw row can show.
    Buffer<cf32> raw;
    float left = 1; //!< of the energy where that pulse was

    bool is_remainder() const { return !raw.empty(); }
};

//! Takes the strong sources out of a map, strongest first.
//!
//! Whatever sends the same waveform on every pulse has one pattern across Doppler at all ranges,
//! however its gain changes. Projecting out the pattern at its peak removes its skirts and range
//! sidelobes too, and leaves each source in a beam that no stronger one reaches. What shares a
//! strong pulse's Doppler lies under its range sidelobes, and is seen in its beam's remainder.
class Peeler {
public:
    Peeler(const Radar& radar, RangeDopplerMap& map, const DopplerRows& doppler);

    void update();

    int count() const { return d_count; }
    const Beam& beam(int index) const { return d_beams[index]; }

    //! A row of what is left, and its blocks.
    const cf32* row(int index) const;
    const Cfar& blocks() const { return d_blocks; }
    //! The filter for a Doppler in what is left.
    Weights steer(float bin) const;

private:
    Weights pattern_at(int row, Beam& beam) const;
    float noise_gain(const Weights& weights) const;
    Weights on_the_map(Weights weights) const;
    bool is_diffuse(int row, int block) const;
    void form(const Weights& pattern, Beam& beam);
    void subtract(const Weights& pattern, const Beam& beam);
    void pass_over(int block);
    bool hides_much(const Beam& beam) const;
    bool make_remainder(const Beam& whole, Beam& rest);

    RangeDopplerMap& d_map;
    const DopplerRows& d_doppler;
    PulseCanceller d_canceller;
    int d_length;
    Cfar d_blocks;
    int d_pitch, d_count = 0;
    std::vector<Beam> d_beams;
    std::vector<Weights> d_removed;
    std::vector<bool> d_changed;
    std::vector<float> d_open; //!< by block: 0 where nothing more is to be peeled, else 1
    std::vector<float> d_tops; //!< each row's greatest power in the open blocks
    Buffer<cf32> d_left;
    Buffer<float> d_maxima;
};

} // namespace gr::jamrec::dsp
