#pragma once

#include "dsp/buffer.h"

struct fftwf_plan_s;

namespace gr::jamrec::dsp {

enum class Direction { forward = -1, inverse = 1 };

//! `measure` times candidate plans once per machine and keeps the winner in the user's cache.
enum class Effort { estimate, measure };

//! Where the transforms of a batch lie, in elements.
struct Batch {
    int count = 1;
    int stride = 1;   //!< between the points of one transform
    int distance = 0; //!< between transforms
};

//! An unscaled, out-of-place FFTW transform. Plans are shared by the process, so an Fft is cheap
//! to make again and safe to use from several threads. Arrays must be aligned to 16 bytes.
class Fft {
public:
    Fft(int size, Direction direction, Effort effort = Effort::estimate, Batch batch = {});

    void operator()(const cf32* in, cf32* out) const;
    int size() const { return d_size; }

private:
    int d_size;
    fftwf_plan_s* d_plan;
};

//! The least of 2^k, 3 * 2^k and 5 * 2^k that holds `points`: FFTW's fastest sizes.
int fast_size(int points);

//! Whether FFTW does this size about as fast per point as a power of two.
bool is_fast_size(int points);

} // namespace gr::jamrec::dsp
