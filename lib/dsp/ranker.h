#pragma once

#include <array>

namespace gr::jamrec::dsp {

//! What the survey measures of a place, each of order 1.
using Cues = std::array<float, 42>;

//! That a place shows a scene's jammer best, against that none does. By a perceptron that
//! `scripts/fit_ranker.py` fits to simulated scenes.
float odds_of_jamming(const Cues& cues);

} // namespace gr::jamrec::dsp
