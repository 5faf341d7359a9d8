#pragma once

#include "dsp/anchors.h"
#include "dsp/layout.h"
#include "dsp/resample.h"

namespace gr::jamrec::dsp {

//! The rows of an anchor's `rd` view.
enum Cut {
    fine_range,
    near_range,
    far_range,
    whole_range,
    spectrum,
    peak_spectrum,
    envelope,
    fine_envelope,
    diffuse_envelope,
    doppler,
    fine_diffuse_range,
    diffuse_range,
    fine_diffuse_envelope,
};

inline float* cut(float* cuts, Cut which) { return cuts + which * shape::cut_points; }

//! The cuts through an anchor that are read straight from the range-Doppler map.
class MapCuts {
public:
    explicit MapCuts(const RangeDopplerMap& map)
        : d_map(map), d_row(map.columns), d_power(map.columns) {}

    void along_range(const Anchor& anchor, float* cuts, Scalars& scalars);
    void along_diffuse_range(const Anchor& anchor, const std::vector<bool>& diffuse, float* cuts);
    void across_doppler(const Anchor& anchor, float* out, Scalars& scalars);

private:
    const RangeDopplerMap& d_map;
    Buffer<cf32> d_row;
    Buffer<float> d_power;
};

} // namespace gr::jamrec::dsp
