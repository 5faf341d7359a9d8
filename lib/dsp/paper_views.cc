#include "dsp/paper_views.h"

#include "dsp/pulse.h"
#include "dsp/resample.h"
#include "dsp/vector_ops.h"

namespace gr::jamrec::dsp {

using shape::paper_side;

constexpr int window = 64; // the paper does not give its STFT's length

PaperViews::PaperViews(const Radar& radar, Effort effort)
    : d_analysis(radar, effort),
      d_forward(fast_size(radar.row_length() + radar.pulse_samples() + 2 * window),
                Direction::forward, effort),
      d_inverse(d_forward.size(), Direction::inverse, effort),
      d_stft(paper_side, std::clamp(radar.row_length() / paper_side, 1, window / 2), Taper::hamming,
             window),
      d_frames(radar.row_length() / d_stft.hop()), d_filter(d_forward.size()),
      d_samples(d_forward.size()), d_spectrum(d_forward.size()),
      d_power(std::max(d_frames * paper_side, d_analysis.map.columns)),
      d_narrow(std::max(d_frames, radar.pulses * paper_side)) {
    const Buffer<cf32> pulse = replica(radar);
    std::copy(pulse.begin(), pulse.end(), d_samples.begin());
    d_forward(d_samples.data(), d_filter.data());
    const float scale = 1 / (d_forward.size() *
                             std::sqrt(energy(pulse.data(), pulse.size()) * radar.cell_samples()));
    for (cf32& h : d_filter) {
        h = std::conj(h) * scale;
    }
}

void PaperViews::write_pc_tf(float* out) {
    const Radar& radar = d_analysis.radar;
    const int count = std::min<long>(d_samples.size(), long(radar.pulses) * radar.row_length());
    std::fill(d_samples.begin(), d_samples.end(), cf32());
    add_scaled(d_analysis.pulses, d_analysis.gain, d_samples.data(), count);
    d_forward(d_samples.data(), d_spectrum.data());
    multiply(d_spectrum.data(), d_filter.data(), d_spectrum.data(), d_spectrum.size());
    d_inverse(d_spectrum.data(), d_samples.data());

    d_stft(d_samples.data(), d_frames, d_power.data());
    const Axis time{-0.5, double(d_frames) / paper_side, paper_side};
    for (int band = 0; band < paper_side; ++band) {
        const int bin = (band + paper_side / 2) % paper_side;
        for (int frame = 0; frame < d_frames; ++frame) {
            d_narrow[frame] = d_power[std::size_t(frame) * paper_side + bin];
        }
        resample_mean(d_narrow.data(), d_frames, time, out + band * paper_side);
    }
    log_scale(out, paper_side * paper_side, d_analysis.map.cfar.floor() * d_stft.noise_gain());
}

void PaperViews::write_rd(float* out) {
    const RangeDopplerMap& map = d_analysis.map;
    const Axis range{-0.5, double(map.columns) / paper_side, paper_side};
    for (int row = 0; row < map.rows; ++row) {
        power(map.row(row), d_power.data(), map.columns);
        resample_max(d_power.data(), map.columns, range, &d_narrow[row * paper_side]);
    }
    for (const auto [pixel, row, weight] :
         shares(map.rows, Axis::centred(0, map.rows, paper_side))) {
        for (int column = 0; column < paper_side; ++column) {
            out[pixel * paper_side + column] += weight * d_narrow[row * paper_side + column];
        }
    }
    log_scale(out, paper_side * paper_side, map.cfar.floor());
}

void PaperViews::process(const cf32* cpi, float* item) {
    d_analysis.run(cpi, layout(), item);
    write_pc_tf(item + layout().offset("pc_tf"));
    write_rd(item + layout().offset("rd"));
}

} // namespace gr::jamrec::dsp
