#include "dsp/range_doppler_map.h"

#include "dsp/pulse.h"
#include "dsp/vector_ops.h"

namespace gr::jamrec::dsp {
namespace {

// The input is scaled to unit power, and float arithmetic leaves noise of its own near this level.
constexpr float least_floor = 1e-8f;

// A row is periodic, so it is compressed as it is where its length is fast, and otherwise with
// enough of its start repeated at its end.
int transform_size(const Radar& radar) {
    const int length = radar.row_length();
    return is_fast_size(length) ? length : fast_size(length + radar.pulse_samples());
}

// The inverse FFT need hold only the pulse's band, and a little over to interpolate on.
int band_size(const Radar& radar) {
    const int size = transform_size(radar);
    const double least = std::max(1.15 / radar.cell_samples(), 32.0 / radar.row_length());
    return fast_size(std::min<int>(size, std::ceil(least * size)));
}

int frame_size_for(const Radar& radar) {
    const double cells = std::clamp(std::sqrt(radar.time_bandwidth()) / 2, 4.0, 16.0);
    const double samples = std::min(cells * radar.cell_samples(), radar.row_length() / 4.0);
    return 1 << std::lround(std::log2(std::max(samples, 4.0)));
}

} // namespace

void filter_band(const Buffer<cf32>& spectrum, const Buffer<cf32>& filter, int centre, int half,
                 Buffer<cf32>& out) {
    const int size = spectrum.size(), out_size = out.size();
    for (int k = -half; k < half;) {
        const int from = wrap(centre + k, size), to = wrap(k, out_size);
        const int run = std::min({half - k, size - from, out_size - to});
        multiply(&spectrum[from], &filter[from], &out[to], run);
        k += run;
    }
}

RangeDopplerMap::RangeDopplerMap(const Radar& radar, Effort effort)
    : rows(radar.pulses), decimation(double(transform_size(radar)) / band_size(radar)),
      columns(std::lround(radar.row_length() / decimation)),
      cell(radar.cell_samples() / decimation), pulse(float(radar.pulse_samples()) / decimation),
      coupling(radar.sweep * cell * pulse / columns), cfar(rows, columns, cell, 1.1 * pulse),
      diffuse_spectrum(transform_size(radar)), coherent_spectrum(diffuse_spectrum.size()),
      frame_size(frame_size_for(radar)), frames(radar.row_length() / frame_size),
      d_length(radar.row_length()), d_forward(transform_size(radar), Direction::forward, effort),
      d_inverse(band_size(radar), Direction::inverse, effort),
      d_stft(frame_size, frame_size, Taper::none),
      d_filter(PulseFilters(radar, d_forward.size()).tapered), d_samples(d_forward.size()),
      d_spectrum(d_forward.size()), d_band(d_inverse.size()), d_power(d_forward.size()) {
    d_centre = std::lround(radar.offset / radar.sample_rate * d_forward.size());
    d_pitch = round_up(columns, 8);
    // Each inverse FFT spills its padding into the next row, which is written after it.
    d_map.resize(std::size_t(rows) * d_pitch + d_inverse.size());
    spectrogram.resize(std::size_t(frames) * frame_size);
}

// A spur would raise its Doppler rows at every range. In their spectra it is one line. Returns
// the energy that was taken out.
float RangeDopplerMap::notch_tones() {
    constexpr int most_tones = 3, core = 2, around = 40;
    constexpr float contrast = 60; // more than evenly spaced false targets reach
    const int size = d_spectrum.size();
    power(d_spectrum.data(), d_power.data(), size);
    float notched = 0;
    for (int tone = 0; tone < most_tones && size > 4 * around; ++tone) {
        const int peak = index_of_largest(d_power.data(), size);
        float level = 0;
        for (const int side : {-1, 1}) {
            const int half = (around - core) / 2, centre = peak + side * (core + 1 + half);
            level =
                std::max(level, sum_around(d_power.data(), size, centre, half) / (2 * half + 1));
        }
        if (!(d_power[peak] > contrast * level)) {
            break;
        }
        // Where the row was lengthened for its FFT, the line falls between bins and has a skirt.
        const int reach = size > d_length ? 2 * core : 0;
        each_run(peak, reach, size, [&](int first, int count) {
            notched += sum(&d_power[first], count);
            std::fill_n(&d_spectrum[first], count, 0);
            std::fill_n(&d_power[first], count, 0);
        });
    }
    return notched;
}

// Fills the spectrum, and returns the samples as they were transformed.
const cf32* RangeDopplerMap::transform(const cf32* samples) {
    const int size = d_forward.size();
    if (size > d_length) {
        unroll(samples, d_length, 0, size, d_samples.data());
        samples = d_samples.data();
    }
    d_forward(samples, d_spectrum.data());
    return samples;
}

void RangeDopplerMap::filter(cf32* out) {
    const int half = std::min<int>(d_forward.size() / 2, d_band.size() / (2 * cell) + 1);
    filter_band(d_spectrum, d_filter, d_centre, half, d_band);
    d_inverse(d_band.data(), out);
}

void RangeDopplerMap::compress(const cf32* samples, cf32* out) {
    transform(samples);
    notch_tones();
    filter(out);
}

void RangeDopplerMap::operator()(const DopplerRows& doppler) {
    for (Buffer<float>* sums : {&diffuse_spectrum, &coherent_spectrum}) {
        std::fill(sums->begin(), sums->end(), 0.f);
    }
    const int size = d_forward.size();
    int diffuse_rows = 0, next_look = 0;
    tones = 0;
    for (int index = 0; index < rows; ++index) {
        const cf32* samples = transform(doppler.row(index));
        if (!doppler.diffuse[index]) {
            add_power(d_spectrum.data(), coherent_spectrum.data(), size);
        } else if (index >= next_look) {
            add_power(d_spectrum.data(), diffuse_spectrum.data(), size);
            d_stft.add(samples, frames);
            ++diffuse_rows;
            // A taper makes a row so like the next that looking at both would add little.
            next_look = index + std::min(doppler.lobe, 2);
        }
        if (!doppler.diffuse[index] || rows < 8) { // among so few, even the quietest may hold one
            tones += notch_tones() / (float(size) * size * rows);
        }
        filter(row(index));
        cfar.measure(index, row(index));
    }
    d_stft.take(frames, spectrogram.data());
    cfar.settle(least_floor);
    scale(diffuse_spectrum.data(), 1.f / (float(size) * diffuse_rows), diffuse_spectrum.size());
    scale(coherent_spectrum.data(), 1.f / (float(size) * rows), coherent_spectrum.size());
    scale(spectrogram.data(), 1.f / (float(frame_size) * diffuse_rows), spectrogram.size());
    constexpr float rows_per_look[] = {1, 1.06f, 1.32f};
    looks = std::max(1.f, diffuse_rows / rows_per_look[doppler.lobe - 1]);
}

void RangeDopplerMap::combine(const Weights& weights, cf32* out) const {
    std::fill_n(out, columns, 0);
    for (int index = 0; index < rows; ++index) {
        if (weights[index] != cf32()) {
            add_scaled(row(index), std::conj(weights[index]), out, columns);
        }
    }
}

} // namespace gr::jamrec::dsp
