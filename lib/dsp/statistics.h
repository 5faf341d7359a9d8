#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace gr::jamrec::dsp {

//! The value that `fraction` of `values` lie below.
float quantile(const std::vector<float>& values, double fraction);

//! `count` evenly spaced order statistics, from the least to the greatest.
std::vector<float> ranked(const std::vector<float>& values, int count);

//! The mean of noise powers that each average `looks` samples, from their lower quartile, which
//! signals in up to three quarters of them leave alone (Wilson and Hilferty's approximation).
inline float noise_mean(const std::vector<float>& powers, double looks) {
    const double variance = 1 / (9 * std::max(looks, 1.0));
    return quantile(powers, 0.25) / std::pow(1 - variance - 0.6745 * std::sqrt(variance), 3);
}

//! The signed distance from b to a on a circle of circumference n.
inline float circular(float a, float b, float n) {
    const float turns = (a - b) / n;
    return a - b - n * int(turns + (turns < 0 ? -0.5f : 0.5f));
}

//! Where the parabola through three equally spaced values peaks, from the middle one.
inline float vertex(float before, float at, float after) {
    const float bend = before - 2 * at + after;
    return bend < 0 ? std::clamp(0.5f * (before - after) / bend, -0.5f, 0.5f) : 0;
}

inline float decibels(float ratio) { return 10 * std::log10(std::max(ratio, 1e-20f)); }

} // namespace gr::jamrec::dsp
