#pragma once

#include "dsp/buffer.h"

#include <cmath>
#include <stdexcept>
#include <string>

namespace gr::jamrec::dsp {

enum class Taper { none, hann, hamming, hann_squared };

inline Taper taper_named(const std::string& name) {
    if (name == "none") {
        return Taper::none;
    }
    if (name == "hann") {
        return Taper::hann;
    }
    if (name == "hamming") {
        return Taper::hamming;
    }
    throw std::invalid_argument("taper '" + name + "' is not one of none, hann and hamming");
}

//! The taper's height at `position`, from 0 to 1 across it.
inline float taper_at(Taper taper, double position) {
    const float hann = 0.5f - 0.5f * std::cos(float(2 * pi * position));
    switch (taper) {
    case Taper::hann:
        return hann;
    case Taper::hamming:
        return 0.08f + 0.92f * hann;
    case Taper::hann_squared:
        return hann * hann;
    default:
        return 1;
    }
}

//! Sampled at (i + 0.5) / n: symmetric, and with no sample wasted on a zero.
inline Buffer<float> make_taper(Taper taper, int n) {
    Buffer<float> weights(n);
    for (int i = 0; i < n; ++i) {
        weights[i] = taper_at(taper, (i + 0.5) / n);
    }
    return weights;
}

} // namespace gr::jamrec::dsp
