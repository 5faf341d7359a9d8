#pragma once

#include "dsp/buffer.h"

#include <functional>

namespace gr::jamrec::dsp {

enum class Direction { forward = -1, inverse = 1 };

//! `measure` times FFTW's plans once per machine and keeps the winner in the user's cache.
enum class Effort { estimate, measure };

//! An unscaled, out-of-place FFT. Plans are shared by the process, so an Fft is cheap
//! to make again and safe to use from several threads. `out` must be aligned to 16 bytes.
class Fft {
public:
    using Kernel = std::function<void(const cf32* in, cf32* out)>;

    Fft(int size, Direction direction, Effort effort = Effort::estimate);

    void operator()(const cf32* in, cf32* out) const { (*d_kernel)(in, out); }
    int size() const { return d_size; }

private:
    int d_size;
    const Kernel* d_kernel;
};

//! The least of 2^k, 3 * 2^k and 5 * 2^k that holds `points`: the fastest sizes.
int fast_size(int points);

//! Whether this size is done about as fast per point as a power of two.
bool is_fast_size(int points);

} // namespace gr::jamrec::dsp
