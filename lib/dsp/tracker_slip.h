#pragma once

#include "dsp/tracker_tracks.h"

//! The second test for a pull-off: a track's range rate contradicts its Doppler. It needs the
//! carrier. Clock drift, an oscillator's offset and Doppler aliasing give real tracks a constant
//! slip as well, so a track is always judged against a witness. Both functions set `Track::pull`.
namespace gr::jamrec::dsp::tracking {

//! The witness is the track's own past.
void test_slip_against_past(Tracks& tracks);

//! The witnesses are the other tracks: for a pull that began before we listened.
void test_slip_against_scene(Tracks& tracks);

} // namespace gr::jamrec::dsp::tracking
