#include "dsp/ranker.h"

#include "dsp/ranker_weights.h"

#include <algorithm>
#include <cmath>

namespace gr::jamrec::dsp {
namespace {

// Inputs are raised to `least`: 0 is a ReLU.
template <std::size_t inputs, std::size_t size, std::size_t width>
std::array<float, width> layer(const std::array<float, inputs>& x, const float (&weights)[size],
                               const float (&biases)[width], float least = 0) {
    static_assert(size == inputs * width, "fit the ranker again");
    std::array<float, width> out;
    std::copy_n(biases, width, out.begin());
    for (std::size_t input = 0; input < inputs; ++input) {
        const float value = std::max(x[input], least);
        for (std::size_t i = 0; i < width; ++i) {
            out[i] += value * weights[input * width + i];
        }
    }
    return out;
}

} // namespace

float odds_of_jamming(const Cues& cues) {
    using namespace ranker;
    const auto first = layer(cues, first_weight, first_bias, -INFINITY);
    const auto last = layer(layer(first, second_weight, second_bias), last_weight, last_bias);
    return std::exp(std::clamp(last[0], -30.f, 30.f));
}

} // namespace gr::jamrec::dsp
