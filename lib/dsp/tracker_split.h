#pragma once

#include "dsp/tracker_pairs.h"

namespace gr::jamrec::dsp::tracking {

//! The first test for a pull-off: two tracks that were one draw apart as no two targets in steady
//! flight would. Sets `Track::pull` on the false one.
void test_split(Tracks& tracks, const Pair& pair);

} // namespace gr::jamrec::dsp::tracking
