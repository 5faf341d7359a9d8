#pragma once

#include "dsp/framer.h"

#include <gnuradio/block.h>

#include <deque>
#include <mutex>

namespace gr::jamrec {

//! The input side of a block that takes CPIs from a raw stream: tags, backlog and the end.
//!
//! Samples stay in the input buffer until their CPI has been used, so nothing is copied.
class framing_block : virtual public gr::block {
public:
    bool start() override;
    void forecast(int noutput_items, gr_vector_int& required) override;
    int general_work(int noutput_items, gr_vector_int& ninput_items,
                     gr_vector_const_void_star& inputs, gr_vector_void_star& outputs) final;

protected:
    framing_block(const dsp::Radar& radar, bool live);

    //! Writes at most `room` items to each output, calls produce(), and takes frames as it goes.
    virtual void write(int room, gr_vector_void_star& outputs) = 0;
    //! Whether output is waiting that needs no further frame.
    virtual bool holds_output() const { return false; }

    std::optional<dsp::Frame> take_frame();
    //! A whole CPI's samples, valid until write() returns.
    const gr_complex* samples_of(const dsp::Frame& cpi);

    dsp::Totals current_totals() const;
    std::string current_failure() const;

private:
    void receive(int ninput_items);
    void shed_backlog();
    void release_input();
    void stamp_skipped(dsp::Totals& totals) const;
    void fail(const std::string& message);
    void end_in_failure(const std::string& message);

    const dsp::Radar d_radar;
    const bool d_live;
    std::optional<dsp::Framer> d_framer;
    std::deque<dsp::Frame> d_queue;
    std::vector<gr_complex> d_padded;
    const gr_complex* d_input = nullptr;
    int64_t d_arrived = 0;
    int64_t d_skipped = 0;
    bool d_ended = false;

    mutable std::mutex d_status_mutex;
    dsp::Totals d_totals;
    std::string d_failure;
};

} // namespace gr::jamrec
