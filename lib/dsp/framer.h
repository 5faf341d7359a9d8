#pragma once

#include "dsp/radar.h"

#include <cstdint>
#include <deque>
#include <optional>

namespace gr::jamrec::dsp {

//! Kept in two parts: one double holding epoch seconds has steps of 238 ns.
struct Time {
    int64_t seconds;
    double fraction;
};

//! What the source says about one sample of the stream.
struct Mark {
    int64_t offset = 0;
    std::optional<Time> time;
    std::optional<double> rate;
    std::optional<double> frequency;
    std::optional<int64_t> lost_samples; //!< Overrides `time`. Negative: nobody knows how many.
    std::optional<double> pulse;         //!< A pulse was sent this many samples after `offset`.
};

//! Every CPI so far is framed, skipped or lost.
struct Totals {
    int64_t samples = 0;
    int64_t framed = 0;
    int64_t skipped = 0; //!< Counted by whoever skips them, and taken from `framed`.
    int64_t lost = 0;
    int64_t gaps = 0;
    int64_t lost_samples = 0;
    int64_t leftover_samples = 0; //!< Received, but in no whole CPI.
};

enum class FrameKind : int64_t { cpi, gap, retune, end, failure };

//! A CPI, or something that happened between two. Mirrored by FRAME in framing.py.
struct Frame {
    FrameKind kind;
    int64_t seq;
    int64_t sample_start;
    int64_t sample_count;
    int64_t time_s; //!< -1 where the source gives no time.
    double time_frac;
    double pulse_origin;  //!< Samples from `sample_start` to a transmit time; NaN if unknown.
    double frequency;     //!< As tuned; NaN if unknown.
    int64_t lost_samples; //!< Of a gap; -1 if unknown.
    Totals totals;
};

//! Decides which samples of a stream make each CPI. It never touches the samples themselves.
//!
//! CPIs lie on a grid that counts lost samples too, so that after a gap of known length they keep
//! their place among the radar's pulses, and `seq` jumps by the number that the gap broke.
class Framer {
public:
    explicit Framer(const Radar& radar);

    //! Marks come in order of offset, each before `next` is told that its sample has arrived.
    void mark(const Mark& mark) { d_marks.push_back(mark); }

    //! The next frame within the first `arrived` samples; `ended` if no more will come.
    //! Throws if the source's sample rate contradicts the radar's.
    std::optional<Frame> next(int64_t arrived, bool ended);

    //! Earlier samples are no longer needed.
    int64_t next_start() const { return start_of(d_seq); }
    //! Samples in a CPI. The last of a stream may be one short, when the PRI is fractional.
    int64_t cpi_samples() const { return d_cpi_samples; }
    const Totals& totals() const { return d_totals; }

private:
    double exact_start_of(int64_t seq) const;
    int64_t start_of(int64_t seq) const;
    Frame frame(FrameKind kind, int64_t offset) const;
    Frame take_cpi(int64_t count);
    void apply(const Mark& mark);
    void adopt_rate(double rate);
    int64_t lost_before(const Mark& mark, bool retuned) const;
    void bridge_gap(int64_t offset, int64_t lost_samples);
    void restart_at(int64_t offset);

    const double d_stride;
    const double d_cpi_period;
    const int64_t d_cpi_samples;
    const double d_nominal_rate;
    const bool d_gated;
    double d_samples_per_second;

    int64_t d_seq = 0;
    int64_t d_origin_seq = 0;
    double d_origin = 0; //!< Where CPI `d_origin_seq` starts.
    std::optional<double> d_pulse;
    std::optional<double> d_frequency;
    std::optional<Time> d_time;
    int64_t d_time_offset = 0;
    bool d_retuned_within_cpi = false;
    bool d_finished = false;

    int64_t d_covered_samples = 0;
    Totals d_totals;
    std::deque<Mark> d_marks;
    std::deque<Frame> d_notices;
};

} // namespace gr::jamrec::dsp
