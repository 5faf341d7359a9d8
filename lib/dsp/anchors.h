#pragma once

#include "dsp/diffuse_view.h"
#include "dsp/peeler.h"
#include "dsp/ranker.h"

namespace gr::jamrec::dsp {

//! A place in the range-Doppler map that the network gets a close view of.
struct Anchor {
    enum Kind { point, spread, diffuse };

    Kind kind = point;
    float column = 0;
    float bin = 0;              //!< signed Doppler
    float score = 0;            //!< the chance that it shows a jammer best, if there is one
    float row_level = 0;        //!< typical power elsewhere at its Doppler
    const Beam* beam = nullptr; //!< none where it lies in what the peeler left
    Weights weights = {};       //!< the filter across pulses that it is seen through
    Cues cues = {};
};

class Survey;

//! From one to `shape::anchors` places: the best scored candidates, then returns. The clearest
//! return comes first, if it is among them.
std::vector<Anchor> choose_anchors(const RangeDopplerMap& map, const DopplerRows& doppler,
                                   const Peeler& peeler, const Survey& survey,
                                   const std::vector<Return>& returns,
                                   std::vector<Anchor> candidates);

} // namespace gr::jamrec::dsp
