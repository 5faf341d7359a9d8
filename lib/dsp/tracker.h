#pragma once

#include "dsp/tracker_pairs.h"
#include "dsp/tracker_tracks.h"

namespace gr::jamrec::dsp {

//! What history says of one CPI.
struct PullOff {
    enum Type : std::int32_t { none, range, velocity, both };

    Type type = none;
    tracking::Evidence evidence = tracking::Evidence::none;
    std::int32_t false_row = -1; //!< in this CPI's returns; -1 where it was not detected
    std::int32_t target_row = -1;
};

//! Tells a pull-off from a second target by following returns across CPIs.
class Tracker {
public:
    static constexpr int columns = 4;

    explicit Tracker(const Radar& radar);

    //! Takes `rows` of the front end's returns for the CPI that begins at `sample_start`. CPIs may
    //! be skipped. Going back in time starts afresh.
    PullOff update(std::int64_t sample_start, const float* returns, int rows);

    //! Forgets all: after a gap or a retune, ranges no longer line up.
    void reset();

private:
    PullOff report();

    double d_stride;
    tracking::Tracks d_tracks;
    tracking::Pairs d_pairs;
    std::vector<tracking::Plot> d_returns;
    std::int64_t d_first_sample = 0, d_last_sample = 0, d_updates = 0;
};

} // namespace gr::jamrec::dsp
