#include "dsp/ranker.h"

#include "dsp/ranker_weights.h"

#include <algorithm>
#include <cmath>

namespace gr::jamrec::dsp {

float odds_of_jamming(const Cues& cues) {
    constexpr std::size_t width = std::size(ranker::biases);
    static_assert(std::size(ranker::inputs) == Cues().size() * width, "fit the ranker again");
    float hidden[width], logit = ranker::bias[0];
    std::copy_n(ranker::biases, width, hidden);
    for (std::size_t cue = 0; cue < cues.size(); ++cue) {
        for (std::size_t i = 0; i < width; ++i) {
            hidden[i] += cues[cue] * ranker::inputs[cue * width + i];
        }
    }
    for (std::size_t i = 0; i < width; ++i) {
        logit += std::max(hidden[i], 0.f) * ranker::outputs[i];
    }
    return std::exp(std::clamp(logit, -30.f, 30.f));
}

} // namespace gr::jamrec::dsp
