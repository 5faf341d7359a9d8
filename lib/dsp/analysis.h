#pragma once

#include "dsp/aligner.h"
#include "dsp/layout.h"
#include "dsp/range_doppler_map.h"
#include "dsp/sample_scan.h"

namespace gr::jamrec::dsp {

//! What every view format starts from: a CPI's range-Doppler map and returns.
class Analysis {
public:
    Analysis(const Radar& profile, Effort effort);

    //! Analyses a CPI, and starts its item: zeros for the views, then the measurements.
    void run(const cf32* cpi, const Layout& layout, float* item);

    //! A return's delay in input samples, as an ordinary matched filter would place it.
    double delay(const Return& r) const;
    //! The map's greatest power in `rows` x `columns` pixels centred on a bin and a column.
    void pool(float bin, float column, int rows, int columns, float* out) const;

    const Radar radar;
    SampleScan scan;
    DopplerRows doppler;
    RangeDopplerMap map;
    std::vector<Return> returns;
    const cf32* pulses = nullptr; //!< the aligned raw rows, while the CPI lasts
    float gain = 1;               //!< what brought the samples to unit power
    bool has_background = false;  //!< only to be noted among the levels

private:
    void write_returns(float* out) const;

    PulseAligner d_aligner;
};

//! The kurtosis of all the stretches together.
float pooled_kurtosis(const std::vector<Moments>& stretches);

} // namespace gr::jamrec::dsp
