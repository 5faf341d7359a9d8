#include "dsp/doppler.h"

namespace gr::jamrec::dsp {

void DopplerTransform::power_map(const cf32* rows, Taper taper, float* out) {
    const Buffer<float> weights = make_taper(taper, d_pulses);
    with_lanes([&](auto width) {
        using L = typename decltype(width)::Lanes;
        for (int column = 0; column < d_length; column += L::width) {
            const L* bins =
                columns<L>(at<L>(rows, column), [&](int pulse, L x) { return x * weights[pulse]; });
            for (int bin = 0; bin < d_pulses; ++bin) {
                float* to = out + std::size_t((bin + d_pulses / 2) % d_pulses) * d_length + column;
                const typename L::Real power = L::in_order(bins[places()[bin]].power());
                if (column + L::width <= d_length) {
                    L::write(power, to);
                } else {
                    std::memcpy(to, &power, (d_length - column) * sizeof(float));
                }
            }
        }
    });
}

} // namespace gr::jamrec::dsp
