#include <gnuradio/jamrec/stft.h>

#include "buffers.h"
#include "dsp/stft.h"
#include "piecewise_block.h"

namespace gr::jamrec {

class stft_impl : public stft, public piecewise_block {
public:
    stft_impl(int size, int hop, dsp::Taper taper)
        : gr::block("stft", stream_of<gr_complex>(), stream_of<float>(size)),
          d_stft(size, hop, taper) {
        set_shape({hop, std::max(size, hop), 1});
    }

private:
    void transform(const void* in, int, int pieces, void* out) override {
        const int size = d_stft.size();
        float* const spectra = static_cast<float*>(out);
        d_stft(static_cast<const gr_complex*>(in), pieces, spectra);
        for (float* spectrum = spectra; spectrum < spectra + pieces * size; spectrum += size) {
            std::rotate(spectrum, spectrum + (size + 1) / 2, spectrum + size);
        }
    }

    dsp::Stft d_stft;
};

stft::sptr stft::make(int size, int hop, const std::string& taper) {
    if (std::min(size, hop) < 1 || std::max(size, hop) > 65536) {
        throw std::invalid_argument("the STFT's size and hop must be from 1 to 65536");
    }
    return gnuradio::make_block_sptr<stft_impl>(size, hop, dsp::taper_named(taper));
}

} // namespace gr::jamrec
