#pragma once

#include "dsp/tracker_tracks.h"

namespace gr::jamrec::dsp::tracking {

//! Remembers tracks that vanished into one that they were approaching. They will come out on the
//! other side, and that must not be taken for a split.
class Crossings {
public:
    //! Call after every update of the tracks.
    void update(Tracks& tracks);
    void clear() { d_crossings.clear(); }

    //! Whether these two are where two that merged should be by now.
    bool explain(const Tracks& tracks, const Track& a, const Track& b) const;

private:
    struct Course {
        Line range, doppler;
    };
    struct Crossing {
        Course lost, other;
        double closing_rate, since, until;
    };

    void note(const Tracks& tracks, const Track& lost, const Track& other);

    std::vector<Crossing> d_crossings;
};

} // namespace gr::jamrec::dsp::tracking
