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

    struct Columns {
        const cf32* first;
        long stride;
    };
    //! A vector's worth of columns from `column`. Samples past the end of a row are zero.
    template <class L>
    Columns at(const cf32* rows, int column) {
        if (column + L::width <= d_length) {
            return {rows + column, d_length};
        }
        for (long pulse = 0; pulse < d_pulses; ++pulse) {
            std::copy_n(rows + pulse * d_length + column, d_length - column,
                        &d_edge[pulse * most_lanes]);
        }
        return {d_edge.data(), most_lanes};
    }

    //! Transforms prepare(pulse, samples). Bin k of the result lies at `places()[k]`.
    template <class L, class Prepare>
    const L* columns(Columns samples, Prepare prepare) {
        L* points = d_points.as<L>();
        const cf32* x = samples.first;
#pragma GCC unroll 2
        for (long pulse = 0, pulses = d_pulses; pulse < pulses; ++pulse, x += samples.stride) {
            // More rows are read side by side than the processor's prefetcher follows.
            L::prefetch(x + 2 * L::width);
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
