#pragma once

#include "dsp/lane_fft.h"
#include "dsp/taper.h"

#include <algorithm>

namespace gr::jamrec::dsp {

//! The FFT across pulses, with a column of rows[pulses][length] in each lane.
class DopplerTransform {
public:
    DopplerTransform(int pulses, int length)
        : d_pulses(pulses), d_length(length), d_fft(pulses), d_points(pulses),
          d_edge(std::size_t(pulses) * most_lanes) {}

    //! Transforms prepare(pulse, samples) for the columns from `column`; samples past the end of a
    //! row are zero. Bin k of the result lies at `places()[k]`.
    template <class L, class Prepare>
    const L* columns(const cf32* rows, int column, Prepare prepare) {
        const cf32* x = rows + column;
        long stride = d_length;
        if (column + L::width > d_length) {
            for (int pulse = 0; pulse < d_pulses; ++pulse) {
                std::copy_n(x + pulse * stride, d_length - column, &d_edge[pulse * most_lanes]);
            }
            x = d_edge.data(), stride = most_lanes;
        }
        L* points = d_points.as<L>();
        for (int pulse = 0, pulses = d_pulses; pulse < pulses; ++pulse, x += stride) {
            // More rows are read side by side than the processor's prefetcher follows.
            __builtin_prefetch(x + 2 * L::width, 0, 2);
            __builtin_prefetch(x + 2 * L::width + 8, 0, 2);
            points[pulse] = prepare(pulse, L::load(x));
        }
        d_fft(d_points);
        return points;
    }
    const int* places() const { return d_fft.places(); }

    //! The whole map, unscaled: out[pulses][length] = |FFT|^2, with zero Doppler in row pulses / 2.
    void power_map(const cf32* rows, Taper taper, float* out);

private:
    int d_pulses, d_length;
    LaneFft d_fft;
    LaneBuffer d_points;
    Buffer<cf32> d_edge;
};

} // namespace gr::jamrec::dsp
