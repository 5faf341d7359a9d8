#pragma once

#include "dsp/range_doppler_map.h"

namespace gr::jamrec::dsp {

//! The map's returns, clearest first, placed to a small fraction of a cell and of a bin; `row` is
//! a signed bin. Strong ones are subtracted while their neighbours are measured (CLEAN), so two
//! are told apart at about one cell. The list ends with peaks too weak to trust.
std::vector<Return> find_returns(RangeDopplerMap& map, const DopplerRows& doppler);

//! The contrast that noise alone reaches in about one CPI of a thousand.
float detection_threshold(const RangeDopplerMap& map);

//! The Doppler of a line, in bins from the middle of three neighbouring rows that it has weighted.
float doppler_offset(cf32 below, cf32 at, cf32 above, int lobe);

} // namespace gr::jamrec::dsp
