#pragma once

#include "dsp/buffer.h"

namespace gr::jamrec::sar {

//! The Kaiser window (beta 2.5) that tapers both bands: `edge` is -1 and 1 at its ends.
float kaiser(double edge);

//! out[i] = row at the position i + first_shift + i * slope, by an eight-point windowed sinc.
//! The row is circular, with `size` points.
void resample(const dsp::cf32* row, int size, double first_shift, double slope, dsp::cf32* out,
              int count);

} // namespace gr::jamrec::sar
