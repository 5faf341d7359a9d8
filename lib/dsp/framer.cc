#include "dsp/framer.h"

#include <algorithm>
#include <cmath>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace gr::jamrec::dsp {
namespace {

constexpr int64_t unknown = -1;
constexpr double rate_tolerance = 1e-4;
constexpr double retune_tolerance_hz = 1e-3;
// A longer jump is a clock that was set, and says nothing about the samples.
constexpr double longest_gap_s = 86400;

} // namespace

Framer::Framer(const Radar& radar)
    : d_stride(radar.stride()), d_cpi_period(radar.pulses * d_stride),
      d_cpi_samples(radar.cpi_samples()), d_nominal_rate(radar.sample_rate),
      d_gated(radar.window > 0),
      d_samples_per_second(d_gated ? d_stride / radar.pri : d_nominal_rate),
      d_pulse(radar.first_pulse) {
    // The radar sent pulses before the one that the profile names, and they are not thrown away.
    d_origin = std::fmod(d_pulse.value_or(0) + 0.5, d_cpi_period) - 0.5;
}

std::optional<Frame> Framer::next(int64_t arrived, bool ended) {
    d_totals.samples = arrived;
    while (d_notices.empty() && !d_marks.empty() &&
           d_marks.front().offset < std::min(arrived, next_start() + d_cpi_samples)) {
        apply(d_marks.front());
        d_marks.pop_front();
    }
    if (!d_notices.empty()) {
        const Frame notice = d_notices.front();
        d_notices.pop_front();
        return notice;
    }

    // Rounding the start up can push the last CPI of a whole number of them one sample too far.
    const int64_t allowed_short = ended && d_cpi_period != std::floor(d_cpi_period);
    const int64_t present = arrived - next_start();
    if (present >= d_cpi_samples - allowed_short) {
        return take_cpi(std::min(present, d_cpi_samples));
    }
    if (!ended || d_finished) {
        return std::nullopt;
    }
    d_finished = true;
    d_totals.leftover_samples = std::max<int64_t>(0, arrived - d_covered_samples);
    return frame(FrameKind::end, arrived);
}

double Framer::exact_start_of(int64_t seq) const {
    return d_origin + double(seq - d_origin_seq) * d_cpi_period;
}

int64_t Framer::start_of(int64_t seq) const { return std::floor(exact_start_of(seq) + 0.5); }

Frame Framer::frame(FrameKind kind, int64_t offset) const {
    Frame frame{kind, d_seq, offset, 0, unknown, 0, NAN, d_frequency.value_or(NAN), 0, d_totals};
    if (d_time) {
        const double later_s = d_time->fraction + (offset - d_time_offset) / d_samples_per_second;
        frame.time_s = d_time->seconds + int64_t(std::floor(later_s));
        frame.time_frac = later_s - std::floor(later_s);
    }
    if (d_pulse) {
        frame.pulse_origin = std::remainder(*d_pulse - offset, d_stride);
    }
    return frame;
}

Frame Framer::take_cpi(int64_t count) {
    const int64_t start = next_start();
    ++d_totals.framed;
    d_totals.leftover_samples = std::max<int64_t>(0, start - d_covered_samples);
    d_covered_samples += start_of(d_seq + 1) - start;
    Frame cpi = frame(FrameKind::cpi, start);
    cpi.sample_count = count;
    ++d_seq;
    // A CPI that spans two frequencies belongs to the history of neither.
    if (std::exchange(d_retuned_within_cpi, false)) {
        d_notices.push_back(frame(FrameKind::retune, start + count));
    }
    return cpi;
}

void Framer::apply(const Mark& mark) {
    if (mark.rate) {
        adopt_rate(*mark.rate);
    }
    const bool retuned = mark.frequency && d_frequency &&
                         std::abs(*mark.frequency - *d_frequency) > retune_tolerance_hz;
    const int64_t lost_samples = lost_before(mark, retuned);
    if (lost_samples > 0) {
        bridge_gap(mark.offset, lost_samples);
    } else if (lost_samples < 0) {
        restart_at(mark.offset);
    }

    if (mark.time) {
        d_time = mark.time;
        d_time_offset = mark.offset;
    }
    if (mark.frequency) {
        d_frequency = mark.frequency;
    }
    if (mark.pulse) {
        d_pulse = mark.offset + *mark.pulse;
    }

    if (lost_samples != 0) {
        ++d_totals.gaps;
        d_retuned_within_cpi = false;
        d_notices.push_back(frame(FrameKind::gap, mark.offset));
        d_notices.back().lost_samples = lost_samples;
    } else if (retuned) {
        d_retuned_within_cpi = mark.offset > next_start();
        d_notices.push_back(frame(FrameKind::retune, mark.offset));
    }
}

void Framer::adopt_rate(double rate) {
    if (!(std::abs(rate / d_nominal_rate - 1) <= rate_tolerance)) {
        std::ostringstream message;
        message.precision(9);
        message << "the source delivers " << rate << " S/s, but the radar profile says "
                << d_nominal_rate << ": set sample_rate to the rate delivered";
        throw std::runtime_error(message.str());
    }
    if (!d_gated) {
        d_samples_per_second = rate;
    }
}

int64_t Framer::lost_before(const Mark& mark, bool retuned) const {
    if (mark.offset == 0) {
        return 0;
    }
    if (mark.lost_samples) {
        return std::max(*mark.lost_samples, unknown);
    }
    if (mark.time && d_time) {
        const double elapsed_s =
            double(mark.time->seconds - d_time->seconds) + (mark.time->fraction - d_time->fraction);
        const double lost = elapsed_s * d_samples_per_second - double(mark.offset - d_time_offset);
        const bool credible = lost > -0.5 && lost < longest_gap_s * d_samples_per_second;
        return credible ? std::llround(lost) : unknown;
    }
    // A Soapy radio with no clock marks an overflow only by repeating its rate and frequency.
    return mark.rate && mark.frequency && d_frequency && !mark.time && !retuned ? unknown : 0;
}

void Framer::bridge_gap(int64_t offset, int64_t lost_samples) {
    d_totals.lost_samples += lost_samples;
    d_origin -= lost_samples;
    d_time_offset -= lost_samples;
    if (d_pulse) {
        *d_pulse -= lost_samples;
    }
    const double broken = std::ceil((offset - 0.5 - exact_start_of(d_seq)) / d_cpi_period);
    const int64_t lost = std::max(0.0, broken);
    d_totals.lost += lost;
    d_seq += lost;
}

void Framer::restart_at(int64_t offset) {
    if (offset > next_start()) {
        ++d_totals.lost;
        ++d_seq;
    }
    d_origin = offset;
    d_origin_seq = d_seq;
    d_pulse.reset();
    d_time.reset();
}

} // namespace gr::jamrec::dsp
