#include <gnuradio/jamrec/pulse_compressor.h>

#include "buffers.h"
#include "dsp/compressor.h"
#include "piecewise_block.h"

namespace gr::jamrec {

class pulse_compressor_impl : public pulse_compressor, public piecewise_block {
public:
    pulse_compressor_impl(const dsp::Radar& radar, dsp::Taper taper)
        : gr::block("pulse_compressor", stream_of<gr_complex>(), stream_of<gr_complex>()),
          d_compress(radar, taper) {
        set_shape({d_compress.step(), d_compress.span(), d_compress.step(), true});
    }

private:
    void transform(const void* in, int available, int pieces, void* out) override {
        for (int first = 0; first < pieces * d_compress.step(); first += d_compress.step()) {
            d_compress(static_cast<const gr_complex*>(in) + first, available - first,
                       static_cast<gr_complex*>(out) + first);
        }
    }

    dsp::Compressor d_compress;
};

pulse_compressor::sptr pulse_compressor::make(const dsp::Radar& radar, const std::string& taper) {
    return gnuradio::make_block_sptr<pulse_compressor_impl>(radar, dsp::taper_named(taper));
}

} // namespace gr::jamrec
