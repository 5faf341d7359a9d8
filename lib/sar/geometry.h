#pragma once

#include "dsp/radar.h"

#include <cmath>

namespace gr::jamrec::sar {

inline constexpr double light_mps = 299792458.0;

//! How a target's range and phase depend on its Doppler frequency, for one beam direction.
//! Both are given relative to the beam's centre, which is where the image puts the target.
class Squint {
public:
    Squint(const dsp::Radar& radar, double velocity_mps, double centroid_hz)
        : d_prf_hz(1 / radar.pri), d_centroid_hz(centroid_hz),
          d_sine_per_hz(light_mps / (2 * velocity_mps * radar.carrier)) {}

    double sine(double from_centroid_hz = 0) const {
        return d_sine_per_hz * (d_centroid_hz + from_centroid_hz);
    }
    double cosine(double from_centroid_hz = 0) const {
        return std::sqrt(1 - sine(from_centroid_hz) * sine(from_centroid_hz));
    }
    //! An azimuth frequency in cycles per pulse, unwrapped to within half a PRF of the centroid.
    double from_centroid_hz(double frequency) const {
        return std::remainder(frequency * d_prf_hz - d_centroid_hz, d_prf_hz);
    }
    //! Range migration, as a share of the range.
    double stretch(double from_centroid_hz) const {
        return cosine() / cosine(from_centroid_hz) - 1;
    }
    //! The path that azimuth compression takes out, as a share of the range.
    double bend(double from_centroid_hz) const {
        const double tangent_line = cosine() - d_sine_per_hz * from_centroid_hz * sine() / cosine();
        return cosine() * (cosine(from_centroid_hz) - tangent_line);
    }

private:
    double d_prf_hz, d_centroid_hz, d_sine_per_hz;
};

} // namespace gr::jamrec::sar
