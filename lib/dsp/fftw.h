#pragma once

// FFTW, for the sizes that our own transforms leave out. Its planner is locked here.

#include "dsp/fft.h"

namespace gr::jamrec::dsp {

Fft::Kernel fftw_transform(int size, Direction direction, Effort effort);

//! Forward and in place, on `size` pairs of a real and an imaginary vector of `lanes` floats.
std::function<void(float*)> fftw_across_lanes(int size, int lanes);

} // namespace gr::jamrec::dsp
