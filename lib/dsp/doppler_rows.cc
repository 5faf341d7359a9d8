#include "dsp/doppler_rows.h"

#include "dsp/simd.h"
#include "dsp/statistics.h"
#include "dsp/vector_ops.h"

namespace gr::jamrec::dsp {
namespace {

constexpr int lanes = 16;

// `columns` is a multiple of `lanes`.
JAMREC_SIMD void take_moments(const cf32* rows, long length, int pulses, int columns, float gain,
                              Moments& raw, Moments& cancelled) {
    const float scale = gain * gain;
    float sums[4][lanes] = {};
    for (int column = 0; column < columns; column += lanes) {
        const float *x = reinterpret_cast<const float*>(rows + column), *before = x;
        for (int pulse = 0; pulse < pulses; ++pulse, before = x, x += 2 * length) {
#pragma omp simd simdlen(lanes)
            for (long i = 0; i < lanes; ++i) {
                const float re = x[2 * i], im = x[2 * i + 1];
                const float re_c = re - before[2 * i], im_c = im - before[2 * i + 1];
                const float p = (re * re + im * im) * scale;
                const float p_c = (re_c * re_c + im_c * im_c) * scale;
                sums[0][i] += p, sums[1][i] += p * p, sums[2][i] += p_c, sums[3][i] += p_c * p_c;
            }
        }
    }
    float second = 0, fourth = 0, second_c = 0, fourth_c = 0;
#pragma omp simd reduction(+ : second, fourth, second_c, fourth_c)
    for (int i = 0; i < lanes; ++i) {
        second += sums[0][i], fourth += sums[1][i], second_c += sums[2][i], fourth_c += sums[3][i];
    }
    const float count = float(pulses) * columns, count_c = std::max(count - columns, 1.f);
    raw = {second / count, fourth / count};
    cancelled = {second_c / (2 * count_c), fourth_c / (4 * count_c)};
}

// Copies a tile's bins to their rows, and adds their power to sums[row][lanes].
JAMREC_SIMD void scatter(const cf32* bins, int pulses, int width, cf32* rows, long pitch,
                         float* sums) {
    for (int row = 0; row < pulses; ++row, sums += lanes) {
        const auto* from = reinterpret_cast<const float*>(bins + row * width);
        auto* to = reinterpret_cast<float*>(rows + row * pitch);
        for (int i = 0; i < 2 * width; i += lanes) {
            __builtin_prefetch(to + 2 * width + i, 1, 2);
#pragma omp simd
            for (int lane = 0; lane < lanes; ++lane) {
                to[i + lane] = from[i + lane];
                sums[lane] += from[i + lane] * from[i + lane];
            }
        }
    }
}

} // namespace

DopplerRows::DopplerRows(const Radar& radar, Effort effort)
    : powers(radar.pulses), diffuse(radar.pulses), d_pulses(radar.pulses),
      d_length(radar.row_length()), d_pulse_samples(radar.pulse_samples()),
      d_slip(radar.offset / radar.sample_rate * (radar.stride() - d_length)),
      d_transform(d_pulses, d_length, effort), d_turns(d_pulses, 1), d_weights(d_pulses),
      d_lanes(std::size_t(d_pulses) * lanes) {
    // An odd number of cache lines, or the rows of a tile would all fall in the same cache sets.
    d_pitch = round_up(d_length, d_transform.width()) + 8;
    d_rows.resize(std::size_t(d_pulses) * d_pitch);
    envelope.resize((d_length - 1) / d_transform.width() + 1);
    cancelled.resize(envelope.size());
    rotate(d_turns.data(), 0, 1.0 / d_pulses, d_turns.data(), d_pulses);
}

// A taper halves the number of independent looks at weak noise jamming, so the lightest is taken
// under which the strongest line's sidelobes would not pass for such jamming.
void DopplerRows::choose_taper(const cf32* rows, float gain) {
    const int width = d_transform.width();
    const int step = width * std::max(1, d_pulse_samples / (3 * width));
    std::fill(d_weights.begin(), d_weights.end(), gain);
    std::fill(d_lanes.begin(), d_lanes.end(), 0.f);
    for (int column = 0; d_pulses >= 6 && column < d_length; column += step) {
        scatter(d_transform.tile(rows, column, d_weights.data()), d_pulses, width, &d_rows[column],
                d_pitch, d_lanes.data());
    }
    for (int row = 0; row < d_pulses; ++row) {
        powers[row] = sum(&d_lanes[row * lanes], lanes);
    }
    const float top = largest(powers.data(), d_pulses), quiet = quantile(powers, 0.25) + 1e-20f;
    const float excess = (top / quiet - 1) * d_length;
    if (excess < 16 * std::sqrt(float(d_pulses) * d_pulse_samples)) {
        lobe = 1;
    } else {
        // With no taper, `quiet` is itself made of sidelobes once the line is strong.
        lobe = d_pulses >= 12 && top > quiet * std::min(4.f * d_pulses, 400.f) ? 3 : 2;
    }
}

void DopplerRows::set_weights(int column, float gain) {
    constexpr float mean_squares[] = {1, 3.f / 8, 35.f / 128};
    const float scale = gain / std::sqrt(d_pulses * mean_squares[lobe - 1]);
    const double within = (column + 0.5 * d_transform.width()) / d_length;
    const cf32 turn = std::polar(1.f, float(2 * pi * within / d_pulses));
    for (int pulse = 0; pulse < d_pulses; ++pulse) {
        const cf32 at = d_turns[pulse];
        const float hann = 0.5f - 0.5f * (at.real() * turn.real() - at.imag() * turn.imag());
        d_weights[pulse] = scale * (lobe > 1 ? hann : 1) * (lobe > 2 ? hann : 1);
    }
}

void DopplerRows::operator()(const cf32* rows, float gain) {
    choose_taper(rows, gain);
    std::fill(d_lanes.begin(), d_lanes.end(), 0.f);
    const int width = d_transform.width();
    for (int column = 0, tile = 0; column < d_length; column += width, ++tile) {
        set_weights(column, gain);
        const cf32* bins = d_transform.tile(rows, column, d_weights.data());
        const int columns = std::min(width, d_length / lanes * lanes);
        take_moments(rows + std::min(column, d_length - columns), d_length, d_pulses, columns, gain,
                     envelope[tile], cancelled[tile]);
        scatter(bins, d_pulses, width, &d_rows[column], d_pitch, d_lanes.data());
    }
    for (int row = 0; row < d_pulses; ++row) {
        powers[row] = sum(&d_lanes[row * lanes], lanes) / d_length;
    }
    find_diffuse();
}

void DopplerRows::find_diffuse() {
    std::vector<float> sorted = powers;
    const float base = quantile(sorted, 0.25), lowest = quantile(sorted, 0.05);
    const float spread = std::clamp(base - lowest, base / std::sqrt(float(d_length)), base / 4);
    std::fill(diffuse.begin(), diffuse.end(), true);
    for (int row = 0; row < d_pulses; ++row) {
        const float excess = powers[row] - base;
        const int guard = (excess > 5 * spread) + (excess > 8 * spread) + (excess > 24 * spread);
        for (int near = 1 - guard; near < guard; ++near) {
            // Under a taper the skirt ends where it no longer shows.
            const int other = wrap(row + near, d_pulses);
            diffuse[other] = diffuse[other] && lobe > 1 && powers[other] < base + 2 * spread;
        }
    }
    diffuse[std::min_element(powers.begin(), powers.end()) - powers.begin()] = true;
}

void DopplerRows::read(int bin, int start, int count, cf32* out) const {
    const cf32* row = &d_rows[std::size_t(wrap(bin, d_pulses)) * d_pitch];
    // A row lacks the PRI's last fraction of a sample, over which the chirp's centre turns d_slip.
    const double frequency = (d_slip - double(bin) / d_pulses) / d_length;
    for (int at = wrap(start, d_length); count > 0; at = 0) {
        const int run = std::min(count, d_length - at);
        rotate(row + at, frequency * at, frequency, out, run);
        out += run;
        count -= run;
    }
}

float DopplerRows::response(float bins) const {
    // The transform of sin^(2 lobe - 2): a sinc over a polynomial that cancels its first zeros.
    const double x = bins + 1.234e-5;
    double value = std::sin(pi * x) / (pi * x);
    for (int zero = 1; zero < lobe; ++zero) {
        value /= 1 - x * x / (zero * zero);
    }
    return value;
}

} // namespace gr::jamrec::dsp
