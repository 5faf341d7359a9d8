#include <gnuradio/jamrec/cfar.h>

#include "buffers.h"
#include "dsp/cfar.h"
#include "piecewise_block.h"

namespace gr::jamrec {

class cfar_impl : public cfar, public piecewise_block {
public:
    struct row {
        float delay, doppler, over_background_db, over_floor_db;
    };

    cfar_impl(const dsp::Radar& radar, float threshold_db, int max_returns)
        : gr::block("cfar", stream_of<float>(), stream_of<row>(max_returns)),
          d_cfar(radar.pulses, radar.row_length(), radar.cell_samples(), radar.pulse_samples()),
          d_threshold(std::pow(10.f, threshold_db / 10)), d_max_returns(max_returns),
          d_pulses(radar.pulses), d_cells(radar.pulses * radar.row_length()) {
        set_shape({d_cells, d_cells, 1});
    }

private:
    void transform(const void* in, int, int pieces, void* out) override {
        std::fill_n(static_cast<row*>(out), pieces * d_max_returns, row{});
        for (int piece = 0; piece < pieces; ++piece) {
            const float* map = static_cast<const float*>(in) + piece * d_cells;
            row* list = static_cast<row*>(out) + piece * d_max_returns;
            for (const dsp::Return& found : d_cfar.detect(map, d_threshold, d_max_returns)) {
                *list++ = {found.column, std::remainder((found.row - d_pulses / 2) / d_pulses, 1.f),
                           10 * std::log10(found.power / found.background),
                           10 * std::log10(found.power / d_cfar.floor())};
            }
        }
    }

    dsp::Cfar d_cfar;
    const float d_threshold;
    const int d_max_returns, d_pulses, d_cells;
};

cfar::sptr cfar::make(const dsp::Radar& radar, float threshold_db, int max_returns) {
    if (max_returns < 1 || max_returns > 4096) {
        throw std::invalid_argument("max_returns must be from 1 to 4096");
    }
    return gnuradio::make_block_sptr<cfar_impl>(radar, threshold_db, max_returns);
}

} // namespace gr::jamrec
