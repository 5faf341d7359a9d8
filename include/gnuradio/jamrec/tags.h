#pragma once

#include <pmt/pmt.h>

//! The stream tags that the blocks read and write.
namespace gr::jamrec::tags {

//! Read: (whole seconds, fraction), samples a second and hertz, as gr-uhd writes them.
inline const pmt::pmt_t rx_time = pmt::intern("rx_time");
inline const pmt::pmt_t rx_rate = pmt::intern("rx_rate");
inline const pmt::pmt_t rx_freq = pmt::intern("rx_freq");
//! Read and written: how many samples are missing before this one; -1 if unknown.
inline const pmt::pmt_t lost_samples = pmt::intern("lost_samples");
//! Read: a pulse was sent at this sample, or as many samples later as a numeric value says.
inline const pmt::pmt_t tx_pulse = pmt::intern("tx_pulse");
//! Read, just past the last sample: why the source ended early.
inline const pmt::pmt_t source_failure = pmt::intern("source_failure");
//! Written on the first item of a CPI: a dictionary of seq, sample_start and, if known, time.
inline const pmt::pmt_t cpi = pmt::intern("cpi");

} // namespace gr::jamrec::tags
