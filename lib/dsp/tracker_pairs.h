#pragma once

#include "dsp/tracker_crossings.h"

namespace gr::jamrec::dsp::tracking {

//! A track, the one that it was born beside, and its offset from that one ever since.
struct Pair {
    std::int64_t elder, younger;
    Separation turns; //!< whole periods between their unwrapped coordinates
    Series range, doppler;
};

//! Whether `younger` came out of nowhere, and stronger than `elder`.
bool jumped(const Track& younger, const Track& elder);

//! Pairs each new track with those that it may have split from, for as long as both live.
class Pairs {
public:
    //! Call after every update of the tracks.
    void update(Tracks& tracks);
    void clear();

    auto begin() const { return d_pairs.begin(); }
    auto end() const { return d_pairs.end(); }

private:
    void pair_up(Tracks& tracks, const Track& younger);

    Crossings d_crossings;
    std::vector<Pair> d_pairs;
};

} // namespace gr::jamrec::dsp::tracking
