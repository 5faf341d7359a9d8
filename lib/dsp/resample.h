#pragma once

// From samples to the radar's own units, and from powers to values of order 1.

#include "dsp/buffer.h"

namespace gr::jamrec::dsp {

//! `count` pixels on a circle of samples, on which sample i covers i - 0.5 to i + 0.5.
struct Axis {
    double start; //!< the first pixel's near edge
    double step;  //!< negative to run backwards
    int count;

    static Axis centred(double centre, double span, int count) {
        return {centre - span / 2, span / count, count};
    }
};

void resample_mean(const float* x, int n, Axis axis, float* out);
void resample_max(const float* x, int n, Axis axis, float* out);

//! The samples under each pixel, with their shares of it.
struct Share {
    int pixel, sample;
    float weight;
};
std::vector<Share> shares(int n, Axis axis);

//! Maps powers to 0..1 on a log scale that spans the top 40 dB, or down to `noise` if that is
//! nearer. Noise alone stays dim. Returns the top in dB over the noise.
float log_scale(float* x, int n, float noise);
//! Maps powers to amplitudes from 0 to 1.
void amplitude_scale(float* x, int n);

//! Appends scalars to a field of an item.
class Scalars {
public:
    Scalars(float* out, int size) : d_at(out), d_end(out + size) {}

    //! The next `count` values, to be filled in by the caller.
    float* take(int count);
    void put(float value) { *take(1) = value; }
    //! A power ratio, on a scale of 30 dB to the unit.
    void put_ratio(float ratio);
    //! A signed value of any size: linear near 0, logarithmic past `knee`.
    void put_soft(float value, float knee);
    //! Powers as deviations from `level`, in `deviation`s, on a scale that takes any size.
    void put_deviations(const float* powers, int count, float level, float deviation);
    //! The top 50 dB of powers, from 0 to 1.
    void put_shape(const float* powers, int count);

private:
    float *d_at, *d_end;
};

} // namespace gr::jamrec::dsp
