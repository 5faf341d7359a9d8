#pragma once

#include "dsp/lanes.h"

#include <functional>

namespace gr::jamrec::dsp {

//! As many forward FFTs as a vector has lanes, in place. It needs no shuffles, and so is two to
//! three times as fast as FFTW, whose usual builds also stop at half this processor's width.
class LaneFft {
public:
    explicit LaneFft(int size);

    //! `points` holds `size` vectors of `lane_count()` lanes.
    void operator()(LaneBuffer& points) const;

    int size() const { return d_places.size(); }
    //! Where each bin lies afterwards.
    const int* places() const { return d_places.data(); }

private:
    struct Pass {
        int radix, stride;
        std::vector<cf32> twiddles; //!< [stride][radix - 1]
        std::vector<cf32> roots;    //!< [radix], where no butterfly is written out
    };

    std::vector<Pass> d_passes;
    std::vector<int> d_places;
    std::function<void(float*)> d_fftw; //!< for a large prime factor
};

} // namespace gr::jamrec::dsp
