#pragma once

#include <gnuradio/block.h>

namespace gr::jamrec {

//! A short-time Fourier transform: one float vector of unscaled power every `hop` samples.
//!
//! 0 Hz is in bin size / 2. A tag moves to the last spectrum that starts at or before it.
class stft : virtual public gr::block {
public:
    using sptr = std::shared_ptr<stft>;

    //! \param taper "none", "hann" or "hamming"
    static sptr make(int size, int hop, const std::string& taper);
};

} // namespace gr::jamrec
