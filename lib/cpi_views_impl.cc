#include <gnuradio/jamrec/cpi_views.h>

#include "buffers.h"
#include "crew.h"
#include "dsp/front_end.h"
#include "framing_block.h"

namespace gr::jamrec {

class cpi_views_impl : public cpi_views, public framing_block {
public:
    cpi_views_impl(const dsp::Radar& radar, const std::string& format,
                   const std::vector<float>& background_spectrum, bool live, int threads, int batch)
        : gr::block("cpi_views", stream_of<gr_complex>(), views_and_frames(format)),
          framing_block(radar, live), d_crew(threads), d_batch(batch) {
        for (int member = 0; member < d_crew.size(); ++member) {
            d_front_ends.push_back(dsp::make_front_end(radar, format, background_spectrum));
        }
        d_most_cpis = std::max<int64_t>(d_crew.size(), samples_a_call / radar.cpi_samples());
        set_min_output_buffer(views_port, queued_views);
    }

    bool start() override {
        if (nitems_read(0) == 0) {
            d_held_views = d_held_frames = 0;
        }
        return framing_block::start();
    }

    dsp::Totals totals() const override { return current_totals(); }
    std::string failure() const override { return current_failure(); }

private:
    static constexpr int views_port = 0, frames_port = 1;
    static constexpr int queued_views = 128;
    //! Input is handed back only between calls, and the source needs it to keep reading.
    static constexpr int64_t samples_a_call = 1 << 22;

    static gr::io_signature::sptr views_and_frames(const std::string& format) {
        const int item_bytes = dsp::layout_of(format).size * sizeof(float);
        return gr::io_signature::makev(2, 2, {item_bytes, sizeof(dsp::Frame)});
    }

    void write(int room, gr_vector_void_star& outputs) override {
        auto* const frames = static_cast<dsp::Frame*>(outputs[frames_port]);
        std::vector<const gr_complex*> cpis;
        bool due = false;
        for (std::optional<dsp::Frame> frame;
             d_held_frames < room && cpis.size() < d_most_cpis && (frame = take_frame());) {
            frames[d_held_frames++] = *frame;
            if (frame->kind == dsp::FrameKind::cpi) {
                cpis.push_back(samples_of(*frame));
            } else {
                due = true;
            }
        }
        d_crew.run(cpis.size(), [&](int member, int index) {
            dsp::FrontEnd& front_end = *d_front_ends[member];
            auto* const items = static_cast<float*>(outputs[views_port]);
            front_end.process(cpis[index],
                              items + (d_held_views + index) * front_end.layout().size);
        });
        d_held_views += cpis.size();
        if (due || d_held_frames >= std::min(d_batch, room)) {
            produce(views_port, std::exchange(d_held_views, 0));
            produce(frames_port, std::exchange(d_held_frames, 0));
        }
    }

    std::vector<std::unique_ptr<dsp::FrontEnd>> d_front_ends;
    crew d_crew;
    size_t d_most_cpis;
    const int d_batch;
    //! Written to the output buffers, where they stay unannounced until a batch is full.
    int d_held_views = 0, d_held_frames = 0;
};

cpi_views::sptr cpi_views::make(const dsp::Radar& radar, const std::string& format,
                                const std::vector<float>& background_spectrum, bool live,
                                int threads, int batch) {
    return gnuradio::make_block_sptr<cpi_views_impl>(radar, format, background_spectrum, live,
                                                     threads, batch);
}

} // namespace gr::jamrec
