#pragma once

#include "dsp/buffer.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

namespace gr::jamrec::dsp {

//! A radar profile in SI units, already checked by `jamrec.Radar`.
struct Radar {
    double sample_rate = 0;
    double bandwidth = 0;
    double pulse_width = 0;
    double pri = 0;
    int pulses = 1;
    int sweep = 1;      //!< +1 up, -1 down
    double offset = 0;  //!< centre of the chirp in the baseband
    double carrier = 0; //!< 0 where unknown
    int window = 0;     //!< samples stored per pulse; 0 for a continuous stream
    std::optional<double> first_pulse;
    std::vector<cf32> reference; //!< measured pulse; empty for the ideal chirp

    //! Products such as 16e-6 * 250e6 miss their whole number by less than this.
    static constexpr double rounding = 1e-6;

    //! Samples from one pulse to the next in the stream.
    double stride() const {
        const double samples = window ? window : pri * sample_rate;
        return std::abs(samples - std::round(samples)) < rounding ? std::round(samples) : samples;
    }
    //! Whole samples kept per pulse.
    int row_length() const { return static_cast<int>(stride()); }
    std::int64_t cpi_samples() const {
        return static_cast<std::int64_t>(pulses * stride() + rounding);
    }
    int pulse_samples() const {
        return reference.empty() ? static_cast<int>(std::ceil(pulse_width * sample_rate - rounding))
                                 : static_cast<int>(reference.size());
    }
    double time_bandwidth() const { return bandwidth * pulse_width; }
    //! Samples in one range resolution cell.
    double cell_samples() const { return sample_rate / bandwidth; }
    //! A frequency in cycles per sample, as cycles per sample from the chirp's centre: -0.5 to 0.5.
    double from_centre(double frequency) const {
        const double apart = frequency - offset / sample_rate;
        return apart - std::floor(apart + 0.5);
    }
};

} // namespace gr::jamrec::dsp
