#pragma once

#include "dsp/framer.h"

#include <gnuradio/tags.h>

namespace gr::jamrec {

//! One mark for each sample that carries any of the tags in tags.h, in order of offset.
std::vector<dsp::Mark> marks_from(const std::vector<gr::tag_t>& stream_tags);

} // namespace gr::jamrec
