#include "framing_block.h"

#include "buffers.h"
#include "marks.h"

#include <gnuradio/jamrec/tags.h>

#include <algorithm>
#include <thread>

namespace gr::jamrec {
namespace {

// Enough that the source fills one half while the other is worked on, in rounds long enough that
// the threads seldom wait for each other.
constexpr int64_t buffered_cpis = 32;
constexpr int64_t least_buffered_samples = 1 << 20;
constexpr int64_t most_buffered_samples = 1 << 23;
// A live buffer also has to ride out the scheduling hiccups of a busy machine.
constexpr double live_buffer_s = 0.25;
constexpr size_t most_queued_frames = 1 << 16;
constexpr auto overload_poll = std::chrono::microseconds(500);

int64_t input_buffer_samples(const dsp::Radar& radar, bool live) {
    const int64_t cpi_samples = radar.cpi_samples();
    const int64_t wanted = std::max({buffered_cpis * cpi_samples, least_buffered_samples,
                                     int64_t(live ? live_buffer_s * radar.sample_rate : 0)});
    return std::max(std::min(wanted, most_buffered_samples), (live ? 6 : 3) * cpi_samples);
}

bool is_cpi(const dsp::Frame& frame) { return frame.kind == dsp::FrameKind::cpi; }

} // namespace

framing_block::framing_block(const dsp::Radar& radar, bool live)
    : d_radar(radar), d_live(live), d_framer(radar) {
    enlarge_input_buffer(*this, input_buffer_samples(radar, live));
}

bool framing_block::start() {
    // A flowgraph that is run again counts from zero; one that is only unlocked carries on.
    if (nitems_read(0) == 0) {
        d_framer.emplace(d_radar);
        d_queue.clear();
        d_arrived = d_skipped = 0;
        d_ended = false;
        const std::lock_guard lock(d_status_mutex);
        d_failure.clear();
    }
    if (d_live) {
        touch_pages(*detail()->input(0)->buffer());
        touch_pages(*detail()->output(0));
    }
    return true;
}

void framing_block::forecast(int, gr_vector_int& required) {
    const auto [waiting, ended] = input_state(*this);
    const bool has_work = ended || d_ended || !d_queue.empty() || holds_output();
    const int64_t next_stop = d_framer->next_start() + d_framer->cpi_samples();
    required[0] = has_work ? 0 : next_stop - nitems_read(0);

    // A watchdog should see samples arrive, however long a CPI takes.
    const std::lock_guard lock(d_status_mutex);
    d_totals.samples = nitems_read(0) + waiting;
}

int framing_block::general_work(int noutput_items, gr_vector_int& ninput_items,
                                gr_vector_const_void_star& inputs, gr_vector_void_star& outputs) {
    if (d_ended && d_queue.empty() && !holds_output()) {
        return WORK_DONE;
    }
    d_input = static_cast<const gr_complex*>(inputs[0]);
    if (!d_ended) {
        receive(ninput_items[0]);
    }
    // An exception would end only this thread, and leave the other blocks waiting for ever.
    try {
        // The scheduler does not call a block whose output is full, so a live one never fills it.
        const bool must_keep_up = d_live && !d_ended;
        if (must_keep_up) {
            shed_backlog();
        }
        const int room = noutput_items - must_keep_up;
        if (room > 0) {
            write(room, outputs);
        } else {
            std::this_thread::sleep_for(overload_poll);
        }
    } catch (const std::exception& error) {
        d_queue.clear();
        fail(error.what());
    }
    release_input();
    // After a call with no output, the scheduler would wait until no reader of that output is at
    // work, and so would make the radio wait for a slow classifier.
    detail()->d_produce_or |= 1;
    return WORK_CALLED_PRODUCE;
}

void framing_block::receive(int ninput_items) {
    const int64_t arrived = nitems_read(0) + ninput_items;
    std::vector<gr::tag_t> stream_tags, failures;
    get_tags_in_range(stream_tags, 0, d_arrived, arrived);
    d_arrived = arrived;
    d_ended = is_all_the_rest(*this, ninput_items);
    if (d_ended) {
        get_tags_in_range(failures, 0, arrived, arrived + 1, tags::source_failure);
    }
    try {
        for (const auto& mark : marks_from(stream_tags)) {
            d_framer->mark(mark);
        }
        while (const auto frame = d_framer->next(d_arrived, d_ended && failures.empty())) {
            d_queue.push_back(*frame);
        }
        if (!failures.empty()) {
            end_in_failure(pmt::write_string(failures.front().value)); // which the source has told
        }
    } catch (const std::exception& error) {
        fail(error.what()); // The CPIs already queued are sound, and still go out.
    }
}

void framing_block::shed_backlog() {
    const int64_t oldest_kept = d_arrived - detail()->input(0)->max_possible_items_available() / 2;
    const auto kept = std::remove_if(d_queue.begin(), d_queue.end(), [&](const dsp::Frame& frame) {
        return is_cpi(frame) && frame.sample_start < oldest_kept;
    });
    d_skipped += d_queue.end() - kept;
    d_queue.erase(kept, d_queue.end());
    // Gaps pile up behind a consumer that has stopped. The totals still count those dropped here.
    while (d_queue.size() > most_queued_frames && !is_cpi(d_queue.front())) {
        d_queue.pop_front();
    }
}

std::optional<dsp::Frame> framing_block::take_frame() {
    if (d_queue.empty()) {
        return std::nullopt;
    }
    dsp::Frame frame = d_queue.front();
    d_queue.pop_front();
    stamp_skipped(frame.totals);
    return frame;
}

const gr_complex* framing_block::samples_of(const dsp::Frame& cpi) {
    const gr_complex* samples = d_input + (cpi.sample_start - nitems_read(0));
    if (cpi.sample_count == d_framer->cpi_samples()) {
        return samples;
    }
    d_padded.assign(samples, samples + cpi.sample_count);
    d_padded.resize(d_framer->cpi_samples());
    return d_padded.data();
}

void framing_block::release_input() {
    const auto waiting = std::find_if(d_queue.begin(), d_queue.end(), is_cpi);
    const int64_t needed =
        waiting != d_queue.end() ? waiting->sample_start : d_framer->next_start();
    consume(0, std::min(needed, d_arrived) - nitems_read(0));

    const std::lock_guard lock(d_status_mutex);
    d_totals = d_framer->totals();
    stamp_skipped(d_totals);
}

void framing_block::stamp_skipped(dsp::Totals& totals) const {
    totals.skipped = std::min(d_skipped, totals.framed);
    totals.framed -= totals.skipped;
}

void framing_block::fail(const std::string& message) {
    d_logger->error("{:s}", message);
    end_in_failure(message);
}

void framing_block::end_in_failure(const std::string& message) {
    dsp::Frame last{};
    last.kind = dsp::FrameKind::failure;
    last.totals = d_framer->totals();
    d_queue.push_back(last);
    d_ended = true;

    const std::lock_guard lock(d_status_mutex);
    d_failure = message;
}

dsp::Totals framing_block::current_totals() const {
    const std::lock_guard lock(d_status_mutex);
    return d_totals;
}

std::string framing_block::current_failure() const {
    const std::lock_guard lock(d_status_mutex);
    return d_failure;
}

} // namespace gr::jamrec
