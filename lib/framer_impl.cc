#include <gnuradio/jamrec/framer.h>

#include "buffers.h"
#include "dsp/aligner.h"
#include "framing_block.h"

#include <gnuradio/jamrec/tags.h>

namespace gr::jamrec {

class framer_impl : public framer, public framing_block {
public:
    framer_impl(const dsp::Radar& radar, bool live)
        : gr::block("framer", stream_of<gr_complex>(), stream_of<gr_complex>()),
          framing_block(radar, live), d_align(radar, dsp::Effort::measure),
          d_cells(radar.pulses * radar.row_length()) {
        set_min_output_buffer(0, std::max(3 * d_cells, 1 << 19));
    }

private:
    bool holds_output() const override { return d_sent < d_unsent.size(); }

    void write(int room, gr_vector_void_star& outputs) override {
        auto* const out = static_cast<gr_complex*>(outputs[0]);
        int written = std::min<size_t>(room, d_unsent.size() - d_sent);
        std::copy_n(d_unsent.begin() + d_sent, written, out);
        d_sent += written;
        for (std::optional<dsp::Frame> frame; written < room && (frame = take_frame());) {
            const uint64_t offset = nitems_written(0) + written;
            if (frame->kind == dsp::FrameKind::gap) {
                add_item_tag(0, offset, tags::lost_samples, pmt::from_long(frame->lost_samples));
            } else if (frame->kind == dsp::FrameKind::cpi) {
                add_item_tag(0, offset, tags::cpi, describe(*frame));
                const gr_complex* rows = d_align(samples_of(*frame));
                const int fitting = std::min(d_cells, room - written);
                std::copy_n(rows, fitting, out + written);
                written += fitting;
                d_unsent.assign(rows + fitting, rows + d_cells);
                d_sent = 0;
            }
        }
        produce(0, written);
    }

    static pmt::pmt_t describe(const dsp::Frame& cpi) {
        pmt::pmt_t facts = pmt::make_dict();
        const auto add = [&](const char* key, const pmt::pmt_t& value) {
            facts = pmt::dict_add(facts, pmt::intern(key), value);
        };
        add("seq", pmt::from_long(cpi.seq));
        add("sample_start", pmt::from_long(cpi.sample_start));
        if (cpi.time_s >= 0) {
            add("time",
                pmt::make_tuple(pmt::from_uint64(cpi.time_s), pmt::from_double(cpi.time_frac)));
        }
        return facts;
    }

    dsp::PulseAligner d_align;
    const int d_cells;
    std::vector<gr_complex> d_unsent;
    size_t d_sent = 0;
};

framer::sptr framer::make(const dsp::Radar& radar, bool live) {
    return gnuradio::make_block_sptr<framer_impl>(radar, live);
}

} // namespace gr::jamrec
