#pragma once

#include "dsp/range_doppler_map.h"

namespace gr::jamrec::dsp {

//! A place in the range-Doppler map that the network gets a close view of.
struct Anchor {
    enum Kind { point, spread, diffuse };

    Kind kind = point;
    float column = 0;
    float bin = 0;       //!< signed Doppler
    float score = 0;     //!< see `spread_anchors`
    float row_level = 0; //!< typical power elsewhere in its row
};

//! Up to `shape::anchors` places: the clearest return, then those least like a lone target or even
//! clutter, then where diffuse power peaks, then further returns.
std::vector<Anchor> choose_anchors(const RangeDopplerMap& map, const DopplerRows& doppler,
                                   const std::vector<Return>& returns,
                                   std::optional<double> diffuse_delay);

} // namespace gr::jamrec::dsp
