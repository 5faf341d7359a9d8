#pragma once

#include "dsp/tracker_tracks.h"

namespace gr::jamrec::dsp::tracking {

//! Makes `target` the one that the false track `pulled` has left.
void follow_target(const Tracks& tracks, Track& pulled, const Track& target);

//! Decides which axes of a false track are pulled, and acquits one that is back with its target.
void name_axes(Tracks& tracks, Track& track);

} // namespace gr::jamrec::dsp::tracking
