#include "dsp/anchor_view.h"

#include "dsp/layout.h"
#include "dsp/pulse.h"
#include "dsp/statistics.h"
#include "dsp/vector_ops.h"

namespace gr::jamrec::dsp {
namespace {

using namespace shape;

constexpr int gate_cells = 96; // of the window whose spectrum is the peak's own
constexpr int most_looks = 24;

// Four pulse widths hold all that compresses into a tile.
int segment_size(const Radar& radar) {
    const int size = fast_size(4 * radar.pulse_samples()), length = radar.row_length();
    return length < size && is_fast_size(length) ? length : size;
}

int even_span(double samples) { return 2 * std::max(2L, std::lround(samples / 2)); }

double frame_cells(const Radar& radar) {
    return std::clamp(1.3 * std::sqrt(radar.time_bandwidth()), 8.0, 40.0);
}

} // namespace

AnchorView::AnchorView(const Radar& radar, const DopplerRows& doppler, const RangeDopplerMap& map,
                       const DiffuseView& diffuse, Effort effort)
    : d_radar(radar), d_doppler(doppler), d_map(map), d_diffuse(diffuse), d_map_cuts(map),
      d_forward(segment_size(radar), Direction::forward, effort),
      d_inverse(fast_size(std::ceil(1.7 * d_forward.size() / radar.cell_samples())),
                Direction::inverse, effort),
      d_cell(radar.cell_samples() * d_inverse.size() / d_forward.size()),
      d_pulse(radar.pulse_samples() * d_cell / radar.cell_samples()),
      d_group(std::ceil(d_pulse * tile_pulse_widths / tile_delays /
                        (0.55 * frame_cells(radar) * d_cell))),
      d_stft(fast_size(even_span(frame_cells(radar) * d_cell)),
             std::max(1L, std::lround(d_pulse * tile_pulse_widths / tile_delays / d_group)),
             Taper::hann, even_span(frame_cells(radar) * d_cell)),
      d_gate(fast_size(even_span(gate_cells * d_cell)), 1, Taper::hann,
             even_span(gate_cells * d_cell)),
      d_bands(shares(
          d_stft.size(),
          Axis::centred(0, radar.sweep * tile_bandwidths * d_stft.size() / d_cell, tile_bands))),
      d_filter(PulseFilters(radar, d_forward.size()).phase_only), d_segment(d_forward.size()),
      d_spectrum(d_forward.size()), d_band(d_inverse.size()), d_compressed(d_inverse.size()),
      d_around(std::max(tile_delays * d_group * d_stft.hop() + d_stft.span(), d_gate.span()) + 2),
      d_power(std::max({d_forward.size(), d_inverse.size(), 2 * radar.pulse_samples()})),
      d_frames(std::max(tile_delays * d_group * d_stft.size(), d_gate.size())) {
    for (cf32& h : d_filter) {
        h /= d_forward.size();
    }
}

// The raw samples around the anchor, through its own filter across pulses.
void AnchorView::extract(const Anchor& anchor) {
    const double delay = anchor.column * d_map.decimation;
    const int start = std::floor(delay - 1.5 * d_radar.pulse_samples()), size = d_segment.size();
    d_lead = delay - start;
    if (anchor.beam && anchor.beam->is_remainder()) {
        unroll(anchor.beam->raw.data(), anchor.beam->raw.size(), start, size, d_segment.data());
    } else {
        d_doppler.combine(anchor.weights, start, size, d_segment.data());
    }
}

void AnchorView::compress() {
    const int size = d_forward.size(), out_size = d_inverse.size();
    d_forward(d_segment.data(), d_spectrum.data());
    const int centre = std::lround(d_radar.offset / d_radar.sample_rate * size);
    const int half = std::min<int>(size / 2, 0.8 * size / d_radar.cell_samples());
    filter_band(d_spectrum, d_filter, centre, half, d_band);
    d_inverse(d_band.data(), d_compressed.data());
    const int count = d_around.size();
    const int from = std::lround(d_lead * out_size / size) - count / 2;
    unroll(d_compressed.data(), out_size, from, count, d_around.data());
}

float AnchorView::coherent_tile(float* out) {
    const int size = d_stft.size(), frames = tile_delays * d_group;
    const int used = (frames - 1) * d_stft.hop() + d_stft.span();
    d_stft(&d_around[(d_around.size() - used) / 2], frames, d_frames.data());
    const int pitch = d_group * size;
    for (int frame = 0; frame < frames; ++frame) {
        if (frame % d_group) {
            add(&d_frames[frame * size], &d_frames[frame / d_group * pitch], size);
        }
    }
    for (const auto [band, bin, weight] : d_bands) {
        for (int column = 0; column < tile_delays; ++column) {
            out[band * tile_delays + column] += weight * d_frames[column * pitch + bin];
        }
    }
    const float density = d_map.cfar.floor() * d_cell / d_radar.cell_samples();
    return log_scale(out, tile_bands * tile_delays, density * d_stft.noise_gain() * d_group);
}

void AnchorView::compressed_cuts(float* cuts, Scalars& scalars) {
    const int size = d_compressed.size();
    const double centre = d_lead * size / d_forward.size();
    const float noise = d_map.cfar.floor() * std::min(1.0, 1.6 / d_radar.cell_samples());
    power(d_compressed.data(), d_power.data(), size);
    resample_mean(d_power.data(), size, Axis::centred(centre, 64 * d_cell, cut_points),
                  cut(cuts, fine_range));
    scalars.put(log_scale(cut(cuts, fine_range), cut_points, noise) / 30);
    resample_max(d_power.data(), size, Axis::centred(centre, 0.8 * d_pulse, cut_points),
                 cut(cuts, near_range));
    scalars.put(log_scale(cut(cuts, near_range), cut_points, 3 * noise) / 30);

    d_gate(&d_around[(d_around.size() - d_gate.span()) / 2], 1, d_frames.data());
    const double span = d_radar.sweep * 1.6 * d_gate.size() / d_cell;
    resample_mean(d_frames.data(), d_gate.size(), Axis::centred(0, span, cut_points),
                  cut(cuts, peak_spectrum));
    amplitude_scale(cut(cuts, peak_spectrum), cut_points);
}

void AnchorView::raw_cuts(float* cuts, Scalars& scalars) {
    const int size = d_segment.size(), length = d_radar.pulse_samples();
    power(d_spectrum.data(), d_power.data(), size);
    const double span = d_radar.sweep * 2.0 * size / d_radar.cell_samples();
    resample_mean(d_power.data(), size,
                  Axis::centred(d_radar.offset / d_radar.sample_rate * size, span, cut_points),
                  cut(cuts, spectrum));
    amplitude_scale(cut(cuts, spectrum), cut_points);

    power(d_segment.data(), d_power.data(), size);
    const double middle = d_lead + length / 2.0;
    resample_mean(d_power.data(), size, Axis::centred(middle, 3.2 * length, cut_points),
                  cut(cuts, envelope));
    amplitude_scale(cut(cuts, envelope), cut_points);
    resample_mean(d_power.data(), size, Axis::centred(middle, 0.5 * length, cut_points),
                  cut(cuts, fine_envelope));
    amplitude_scale(cut(cuts, fine_envelope), cut_points);

    const Axis within = Axis::centred(middle, 0.8 * length, 1);
    Moments moments;
    resample_mean(d_power.data(), size, within, &moments.second);
    for (int i = 0; i < size; ++i) {
        d_power[i] *= d_power[i];
    }
    resample_mean(d_power.data(), size, within, &moments.fourth);
    scalars.put_ratio(moments.second / d_map.cfar.floor());
    scalars.put_soft(moments.kurtosis() - 1, 0.3f);
}

// Slices that take a new phase on every pulse show their gaps only in the mean over many rows.
void AnchorView::fine_diffuse_cut(double delay, float* out) {
    const int count = 1.2 * d_radar.pulse_samples(), step = (d_map.rows - 1) / most_looks + 1;
    std::fill_n(d_power.begin(), count, 0.f);
    for (int row = 0; row < d_map.rows; row += d_doppler.diffuse[row] ? step : 1) {
        if (d_doppler.diffuse[row]) {
            each_turn(delay, count, d_radar.row_length(), [&](int at, int run, int done) {
                add_power(d_doppler.row(row) + at, &d_power[done], run);
            });
        }
    }
    resample_mean(d_power.data(), count, {-0.5, double(count) / cut_points, cut_points}, out);
    amplitude_scale(out, cut_points);
}

void AnchorView::write(const Anchor& anchor, const Anchor& first, float* tiles, float* cuts,
                       Scalars scalars) {
    scalars.take(3)[anchor.kind] = 1;
    scalars.put_soft(anchor.score, 0.1f);
    scalars.put_ratio(anchor.row_level / d_map.cfar.floor());
    scalars.put_soft(std::abs(anchor.bin), 0.2f);
    scalars.put(2 * std::abs(anchor.bin) / d_map.rows);
    scalars.put(2 * std::abs(anchor.bin - std::rint(anchor.bin)));
    const float apart = circular(anchor.column, first.column, d_map.columns);
    scalars.put_soft(std::abs(apart) / d_map.cell, 0.5f);
    scalars.put_soft(apart / d_map.pulse, 0.5f);
    scalars.put_soft(std::abs(circular(anchor.bin, first.bin, d_map.rows)), 0.1f);
    // Where a pulse crosses the row's end, a single pulse or a gated one has a seam.
    const float to_end = (d_map.columns - anchor.column) / d_map.pulse;
    scalars.put(std::min(to_end, 2.f));
    scalars.put(std::min(anchor.column / d_map.pulse, 2.f));

    extract(anchor);
    compress();
    const double delay = anchor.column * d_map.decimation;
    scalars.put(coherent_tile(tiles) / 30);
    scalars.put(std::max(d_diffuse.tile(delay, tiles + tile_bands * tile_delays), 0.f) / 30);
    d_diffuse.chirp_excess(delay, scalars);
    compressed_cuts(cuts, scalars);
    raw_cuts(cuts, scalars);
    d_map_cuts.along_range(anchor, cuts, scalars);
    if (anchor.kind == Anchor::diffuse || (anchor.beam && anchor.beam->wide)) {
        d_map_cuts.along_diffuse_range(anchor, d_doppler.diffuse, cuts);
        fine_diffuse_cut(delay, cut(cuts, fine_diffuse_envelope));
    }
    d_map_cuts.across_doppler(anchor, cut(cuts, doppler), scalars);
    scalars.put(anchor.beam && anchor.beam->wide);
    std::copy(anchor.cues.begin(), anchor.cues.end(), scalars.take(anchor.cues.size()));

    const double frame = double(d_radar.row_length()) / d_map.frames;
    const double length = d_radar.pulse_samples() / frame;
    resample_mean(d_diffuse.envelope.data(), d_map.frames,
                  Axis::centred(delay / frame + length / 2 - 0.5, 6.4 * length, cut_points),
                  cut(cuts, diffuse_envelope));
    amplitude_scale(cut(cuts, diffuse_envelope), cut_points);
}

} // namespace gr::jamrec::dsp
