#include <gnuradio/jamrec/range_doppler.h>

#include "buffers.h"
#include "dsp/doppler.h"
#include "piecewise_block.h"

namespace gr::jamrec {

class range_doppler_impl : public range_doppler, public piecewise_block {
public:
    range_doppler_impl(const dsp::Radar& radar, dsp::Taper taper)
        : gr::block("range_doppler", stream_of<gr_complex>(), stream_of<float>()),
          d_doppler(radar.pulses, radar.row_length()), d_taper(taper),
          d_cells(radar.pulses * radar.row_length()) {
        set_shape({d_cells, d_cells, d_cells});
    }

private:
    void transform(const void* in, int, int pieces, void* out) override {
        for (int first = 0; first < pieces * d_cells; first += d_cells) {
            d_doppler.power_map(static_cast<const gr_complex*>(in) + first, d_taper,
                                static_cast<float*>(out) + first);
        }
    }

    dsp::DopplerTransform d_doppler;
    const dsp::Taper d_taper;
    const int d_cells;
};

range_doppler::sptr range_doppler::make(const dsp::Radar& radar, const std::string& taper) {
    return gnuradio::make_block_sptr<range_doppler_impl>(radar, dsp::taper_named(taper));
}

} // namespace gr::jamrec
