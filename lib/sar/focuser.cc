#include "sar/focuser.h"

#include "dsp/pulse.h"
#include "dsp/vector_ops.h"
#include "sar/centroid.h"
#include "sar/geometry.h"
#include "sar/migration.h"

namespace gr::jamrec::sar {
namespace {

using dsp::Direction;

// Columns are transformed this many at a time, so that whole cache lines are read and written.
constexpr int tile = 16;
// Keeps the lines of a tile from falling on the same cache sets.
constexpr int line_gap = 8;
constexpr int migration_guard = 64;

cf32 finite_or_zero(cf32 x) { return std::isfinite(x.real() + x.imag()) ? x : cf32(); }

} // namespace

Focuser::Focuser(const dsp::Radar& radar, int pulses, int padding, double near_range_m)
    : d_radar(radar), d_pulses(pulses), d_columns(radar.row_length()),
      d_cell_m(light_mps / (2 * radar.sample_rate)),
      d_first_cells(near_range_m / d_cell_m - radar.pulse_samples() / 2),
      d_to_doppler(dsp::fast_size(pulses + padding), Direction::forward),
      d_from_doppler(d_to_doppler.size(), Direction::inverse),
      d_to_spectrum(dsp::fast_size(d_columns + radar.pulse_samples() / 2 + migration_guard),
                    Direction::forward),
      d_from_spectrum(d_to_spectrum.size(), Direction::inverse),
      d_spectra(std::size_t(d_to_doppler.size()) * d_columns),
      d_lines(std::size_t(tile) * (d_to_doppler.size() + line_gap)), d_transformed(d_lines.size()),
      d_padded(d_to_spectrum.size()), d_spectrum(d_padded.size()), d_compressed(d_padded.size()) {}

void Focuser::along_track(const dsp::Fft& fft, const cf32* in, int in_rows, cf32* out,
                          int out_rows) {
    const std::size_t line = fft.size() + line_gap;
    for (int first = 0; first < d_columns; first += tile) {
        const int width = std::min(tile, d_columns - first);
        for (std::size_t row = 0; row < std::size_t(in_rows); ++row) {
            for (int i = 0; i < width; ++i) {
                d_lines[i * line + row] = finite_or_zero(in[row * d_columns + first + i]);
            }
        }
        for (int i = 0; i < width; ++i) {
            std::fill_n(&d_lines[i * line + in_rows], fft.size() - in_rows, cf32());
            fft(&d_lines[i * line], &d_transformed[i * line]);
        }
        for (std::size_t row = 0; row < std::size_t(out_rows); ++row) {
            for (int i = 0; i < width; ++i) {
                out[row * d_columns + first + i] = d_transformed[i * line + row];
            }
        }
    }
}

//! `coupling_cycles` is secondary range compression: the phase at one cycle per sample.
dsp::Buffer<cf32> Focuser::matched_filter(double coupling_cycles) const {
    const int size = d_to_spectrum.size();
    dsp::Buffer<cf32> pulse = dsp::replica(d_radar), centred(size), filter(size);
    const int length = pulse.size();
    dsp::rotate(pulse.data(), 0, -d_radar.offset / d_radar.sample_rate, pulse.data(), length);
    for (int i = 0; i < length; ++i) {
        centred[dsp::wrap(i - length / 2, size)] = pulse[i];
    }
    d_to_spectrum(centred.data(), filter.data());
    // Unit gain in the middle of the band, through all four unscaled transforms.
    const double gain = 1 / std::sqrt(dsp::energy(pulse.data(), length) * d_radar.cell_samples()) /
                        size / d_to_doppler.size();
    for (int bin = 0; bin < size; ++bin) {
        const double frequency = std::remainder(double(bin) / size, 1);
        const double weight = gain * kaiser(2 * frequency * d_radar.cell_samples());
        const double angle = -2 * dsp::pi * coupling_cycles * frequency * frequency;
        filter[bin] = std::conj(filter[bin]) * cf32(std::polar(weight, angle));
    }
    return filter;
}

//! The row compressed in range, with what lay at `shift_cells` moved to 0.
const cf32* Focuser::compress(const cf32* row, const cf32* filter, double shift_cells) {
    const int size = d_to_spectrum.size(), half = size / 2;
    cf32* spectrum = d_spectrum.data();
    dsp::rotate(row, 0, -d_radar.offset / d_radar.sample_rate, d_padded.data(), d_columns);
    d_to_spectrum(d_padded.data(), spectrum);
    dsp::multiply(spectrum, filter, spectrum, size);
    dsp::rotate(spectrum, 0, shift_cells / size, spectrum, half);
    dsp::rotate(spectrum + half, -shift_cells / 2, shift_cells / size, spectrum + half, half);
    d_from_spectrum(spectrum, d_compressed.data());
    return d_compressed.data();
}

double Focuser::doppler_centroid(const cf32* echoes, double velocity_mps) {
    const int rows = d_to_doppler.size();
    along_track(d_to_doppler, echoes, d_pulses, d_spectra.data(), rows);
    const dsp::Buffer<cf32> filter = matched_filter(0);
    BandPower seen(d_to_spectrum.size());
    // Row 0 is left out: a receiver's DC offset would pull the estimate towards it.
    for (int row = 1; row < rows; ++row) {
        dsp::add_power(compress(doppler_row(row), filter.data(), 0),
                       seen.band(std::int64_t(row) * BandPower::bands / rows), seen.cells);
    }
    return sar::doppler_centroid(seen, d_radar, velocity_mps, d_first_cells + d_columns / 2);
}

void Focuser::focus(const cf32* echoes, double velocity_mps, double centroid_hz, cf32* image) {
    const Squint squint(d_radar, velocity_mps, centroid_hz);
    const int rows = d_to_doppler.size(), middle = d_columns / 2;
    const double middle_cells = d_first_cells + middle;
    const double cycles_per_cell = d_radar.carrier / d_radar.sample_rate;
    const double tangent = squint.sine() / squint.cosine();
    const auto filter = matched_filter(middle_cells * tangent * tangent / (2 * cycles_per_cell));
    dsp::Buffer<cf32> straight(d_columns);

    // Going to Doppler first lets every step in range work on one row while it is in the cache.
    along_track(d_to_doppler, echoes, d_pulses, d_spectra.data(), rows);
    for (int row = 0; row < rows; ++row) {
        const double doppler_hz = squint.from_centroid_hz(double(row) / rows);
        // Migration at mid-swath is an exact shift; only the rest is interpolated.
        const double stretch = squint.stretch(doppler_hz);
        const cf32* compressed = compress(doppler_row(row), filter.data(), stretch * middle_cells);
        resample(compressed, d_to_spectrum.size(), -stretch * middle, stretch, straight.data(),
                 d_columns);
        const double cycles = cycles_per_cell * squint.bend(doppler_hz);
        dsp::rotate(straight.data(), cycles * d_first_cells, cycles, straight.data(), d_columns);
        std::fill_n(doppler_row(row), d_columns, cf32());
        dsp::add_scaled(straight.data(), kaiser(2 * doppler_hz * d_radar.pri), doppler_row(row),
                        d_columns);
    }
    along_track(d_from_doppler, d_spectra.data(), rows, image, d_pulses);
}

} // namespace gr::jamrec::sar
