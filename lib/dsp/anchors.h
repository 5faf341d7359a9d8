#pragma once

#include "dsp/range_doppler_map.h"

namespace gr::jamrec::dsp {

//! Adding `gain` times the row on one `side` cancels a stronger Doppler line. No side: no null.
struct Null {
    int side = 0;
    cf32 gain;
    int column = 0; //!< where that line peaks
};

//! A place in the range-Doppler map that the network gets a close view of.
struct Anchor {
    enum Kind { point, spread, diffuse };

    Kind kind = point;
    float column = 0;
    float bin = 0;       //!< signed Doppler
    float score = 0;     //!< how unlike a target or clutter it is
    float row_level = 0; //!< typical power elsewhere in its row
    Null null = {};
};

//! A row of the map with a null applied, in `scratch` if it needs one.
const cf32* nulled_row(const RangeDopplerMap& map, int row, const Null& null,
                       Buffer<cf32>& scratch);

class Survey;

//! From one to `shape::anchors` places: the clearest return, then the best scored of the survey's
//! candidates and the peak of diffuse power, then further returns.
std::vector<Anchor> choose_anchors(const RangeDopplerMap& map, const DopplerRows& doppler,
                                   Survey& survey, const std::vector<Return>& returns,
                                   std::optional<Anchor> diffuse);

} // namespace gr::jamrec::dsp
