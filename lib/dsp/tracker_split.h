#pragma once

#include "dsp/tracker_crossings.h"

namespace gr::jamrec::dsp::tracking {

//! The first test for a pull-off: a track is born beside another, and the two draw apart as no
//! pair of targets in steady flight would.
class SplitTest {
public:
    //! Call after every update of the tracks. Sets `Track::pull` on those found false.
    void update(Tracks& tracks, bool decide);
    void clear();

    //! Two neighbours, and the younger's offset from the elder since they were first seen apart.
    struct Pair {
        std::int64_t elder, younger;
        Separation turns; //!< whole periods between their unwrapped coordinates
        Series range, doppler;
    };

private:
    void pair_up(Tracks& tracks, const Track& younger);

    Crossings d_crossings;
    std::vector<Pair> d_pairs;
};

} // namespace gr::jamrec::dsp::tracking
