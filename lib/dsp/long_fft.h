#pragma once

#include "dsp/fft.h"

namespace gr::jamrec::dsp {

//! Whether `long_transform` can do this size on this processor.
bool suits_long_transform(int size);

//! One FFT along the lanes of this processor's vectors. Make them one at a time, as `Fft` does.
Fft::Kernel long_transform(int size, Direction direction);

} // namespace gr::jamrec::dsp
