#include "dsp/range_doppler_map.h"

#include "dsp/pulse.h"
#include "dsp/vector_ops.h"

namespace gr::jamrec::dsp {
namespace {

// The input is scaled to unit power, and float arithmetic leaves noise of its own near this level.
constexpr float least_floor = 1e-8f;

// A row is periodic, so it is compressed as it is where FFTW likes its length, and otherwise with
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

void scale(Buffer<float>& values, float factor) {
    for (float& value : values) {
        value *= factor;
    }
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
      d_stft(frame_size, frame_size, Taper::none, 0, effort),
      d_filter(PulseFilters(radar, d_forward.size()).tapered), d_samples(d_forward.size()),
      d_spectrum(d_forward.size()), d_band(d_inverse.size()), d_power(columns) {
    d_centre = std::lround(radar.offset / radar.sample_rate * d_forward.size());
    d_pitch = round_up(columns, 8);
    // Each inverse FFT spills its padding into the next row, which is written after it.
    d_map.resize(std::size_t(rows) * d_pitch + d_inverse.size());
    spectrogram.resize(std::size_t(frames) * frame_size);
}

void RangeDopplerMap::operator()(const DopplerRows& doppler) {
    for (Buffer<float>* sums : {&diffuse_spectrum, &coherent_spectrum, &spectrogram}) {
        std::fill(sums->begin(), sums->end(), 0.f);
    }
    const int size = d_forward.size();
    const int half = std::min<int>(size / 2, d_band.size() / (2 * cell) + 1);
    int diffuse_rows = 0, next_look = 0;
    for (int index = 0; index < rows; ++index) {
        doppler.read(doppler.signed_bin(index), 0, size, d_samples.data());
        d_forward(d_samples.data(), d_spectrum.data());
        if (!doppler.diffuse[index]) {
            add_power(d_spectrum.data(), coherent_spectrum.data(), size);
        } else if (index >= next_look) {
            add_power(d_spectrum.data(), diffuse_spectrum.data(), size);
            d_stft.accumulate(d_samples.data(), frames, spectrogram.data());
            ++diffuse_rows;
            // A taper makes a row so like the next that looking at both would add little.
            next_look = index + std::min(doppler.lobe, 2);
        }
        filter_band(d_spectrum, d_filter, d_centre, half, d_band);
        d_inverse(d_band.data(), row(index));
        power(row(index), d_power.data(), columns);
        cfar.measure(index, d_power.data());
    }
    cfar.settle(least_floor);
    scale(diffuse_spectrum, 1.f / (float(size) * diffuse_rows));
    scale(coherent_spectrum, 1.f / (float(size) * rows));
    scale(spectrogram, 1.f / (float(frame_size) * diffuse_rows));
    constexpr float rows_per_look[] = {1, 1.06f, 1.32f};
    looks = std::max(1.f, diffuse_rows / rows_per_look[doppler.lobe - 1]);
}

} // namespace gr::jamrec::dsp
