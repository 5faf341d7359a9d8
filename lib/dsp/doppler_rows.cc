#include "dsp/doppler_rows.h"

#include "dsp/statistics.h"
#include "dsp/vector_ops.h"

namespace gr::jamrec::dsp {

DopplerRows::DopplerRows(const Radar& radar)
    : powers(radar.pulses), diffuse(radar.pulses), d_pulses(radar.pulses),
      d_length(radar.row_length()), d_pulse_samples(radar.pulse_samples()),
      d_stretch(std::clamp(2048 / d_pulses / most_lanes * most_lanes, most_lanes, 128)),
      d_transform(d_pulses, d_length), d_turns(d_pulses, 1),
      d_within(round_up(d_length, most_lanes)), d_sums(std::size_t(d_pulses) * most_lanes),
      d_earlier(d_sums.size()) {
    // An odd number of cache lines, or the rows of a column would all fall in the same cache sets.
    d_pitch = d_within.size() + 8;
    d_rows.resize(std::size_t(d_pulses) * d_pitch);
    envelope.resize(std::max(d_length / d_stretch, 1));
    cancelled.resize(envelope.size());
    rotate(d_turns.data(), 0, 1.0 / d_pulses, d_turns.data(), d_pulses);
    std::fill_n(d_within.begin(), d_length, 1);
    rotate(d_within.data(), 0, 1.0 / d_pulses / d_length, d_within.data(), d_length);
    // A row lacks the PRI's last fraction of a sample, over which the chirp's centre turns.
    const double slip = radar.offset / radar.sample_rate * (radar.stride() - d_length);
    if (slip != 0) {
        d_slip.assign(d_length, 1);
        rotate(d_slip.data(), 0, slip / d_length, d_slip.data(), d_length);
    }
}

void DopplerRows::operator()(const cf32* rows, float gain) {
    sample(rows, gain);
    find_dc(gain);
    choose_taper();
    transform(rows, gain);
    find_diffuse();
}

// The rows' powers with no taper, from a few columns of every pulse width.
void DopplerRows::sample(const cf32* rows, float gain) {
    std::fill(d_sums.begin(), d_sums.end(), 0.f);
    d_still.clear();
    const int step = most_lanes * std::max(4, d_pulse_samples / (6 * most_lanes));
    with_lanes([&](auto width) {
        using L = typename decltype(width)::Lanes;
        auto* sums = reinterpret_cast<typename L::Real*>(d_sums.data());
        for (int first = 0; first < d_length; first += step) {
            const int end = std::min(first + most_lanes, d_length);
            for (int column = first; column < end; column += L::width) {
                const L* bins = d_transform.columns<L>(d_transform.at<L>(rows, column),
                                                       [gain](int, L x) { return x * gain; });
                for (int row = 0; row < d_pulses; ++row) {
                    sums[row] += bins[d_transform.places()[row]].power();
                }
                cf32 still[L::width];
                bins[0].store(still);
                d_still.insert(d_still.end(), still, still + std::min(L::width, end - column));
            }
        }
        for (int row = 0; row < d_pulses; ++row) {
            powers[row] = L::total(sums[row]);
        }
    });
}

// By the median over range, since a strong pulse would move the mean; and only where it is sure.
void DopplerRows::find_dc(float gain) {
    const int step = d_still.size() / 256 + 1;
    std::vector<float> values;
    const auto median = [&](auto part) {
        values.clear();
        for (std::size_t i = 0; i < d_still.size(); i += step) {
            values.push_back(part(d_still[i]));
        }
        return quantile(values, 0.5);
    };
    const cf32 middle(median([](cf32 x) { return x.real(); }),
                      median([](cf32 x) { return x.imag(); }));
    const float spread = median([&](cf32 x) { return std::norm(x - middle); });
    d_dc = 0;
    if (std::norm(middle) * values.size() > 30 * spread) {
        // The mean of those near the median is the more exact.
        cf32 total = 0;
        int count = 0;
        for (const cf32 x : d_still) {
            const bool near = std::norm(x - middle) <= 6 * spread;
            total += near ? x - middle : 0, count += near;
        }
        const cf32 offset = middle + total / float(count);
        d_dc = offset / (gain * d_pulses);
        powers[0] = 0;
        for (const cf32 x : d_still) {
            powers[0] += std::norm(x - offset);
        }
    }
}

// A taper halves the number of independent looks at weak noise jamming, so the lightest is taken
// under which the strongest line's sidelobes would not pass for such jamming.
void DopplerRows::choose_taper() {
    const float top = largest(powers.data(), d_pulses), quiet = quantile(powers, 0.25) + 1e-20f;
    const float excess = (top / quiet - 1 - 2 / std::sqrt(float(d_still.size()))) * d_length;
    if (d_pulses < 6 || excess < 15 * std::sqrt(float(d_pulses) * d_pulse_samples)) {
        lobe = 1;
    } else {
        // With no taper, `quiet` is itself made of sidelobes once the line is strong.
        lobe = d_pulses >= 12 && top > quiet * std::min(4.f * d_pulses, 400.f) ? 3 : 2;
    }
}

// Transforms one stretch of columns, and measures their envelope on the way.
template <class L, int half_lobe>
void DopplerRows::transform_stretch(const cf32* rows, float gain, int stretch) {
    using Real = typename L::Real;
    const int pulses = d_pulses, first = stretch * d_stretch;
    const int end = stretch + 1 < int(envelope.size()) ? first + d_stretch : d_length;
    const cf32* turns = d_turns.data();
    Real second = {}, fourth = {}, second_c = {}, fourth_c = {}, lagged_c = {};
    for (int column = first; column < end; column += L::width) {
        const L within = L::load(&d_within[column]);
        const Real gains = within.power() > 0 ? Real{} + gain : Real{}; // none past the end
        const L offset{gains * d_dc.real(), gains * d_dc.imag()}, half_within = within * 0.5f;
        Real* earlier = reinterpret_cast<Real*>(&d_earlier[column % most_lanes * pulses]);
        const DopplerTransform::Columns samples = d_transform.at<L>(rows, column);
        L before = L::load(samples.first) * gains - offset;
        const L* bins = d_transform.columns<L>(samples, [&](long pulse, L x) {
            x = x * gains - offset;
            const Real power = x.power(), change = (x - before).power();
            before = x;
            second += power, fourth += power * power;
            second_c += change, fourth_c += change * change;
            lagged_c += change * earlier[pulse];
            earlier[pulse] = change;
            const Real hann =
                0.5f - half_within.re * turns[pulse].real() + half_within.im * turns[pulse].imag();
            return half_lobe == 1 ? x : x * (half_lobe == 2 ? hann : hann * hann);
        });
        put(bins, within, column);
    }
    const float count = float(pulses) * (end - first), pairs = std::max(pulses - 1, 1);
    const float lags = pairs * std::max(end - std::max(first, most_lanes), 1);
    envelope[stretch] = {L::total(second) / count, L::total(fourth) / count};
    cancelled[stretch] = {L::total(second_c) / (2 * pairs * (end - first)),
                          L::total(fourth_c) / (4 * pairs * (end - first)),
                          L::total(lagged_c) / (4 * lags)};
}

// Bins k and -k turn opposite ways along the row.
template <class L>
void DopplerRows::put(const L* bins, L within, int column) {
    using Real = typename L::Real;
    constexpr float mean_squares[] = {1, 3.f / 8, 35.f / 128};
    auto* sums = reinterpret_cast<Real*>(d_sums.data());
    const int* places = d_transform.places();
    const long pitch = d_pitch;
    const auto put_row = [&](long row, L value, cf32* out) {
        sums[row] = sums[row] + value.re * value.re + value.im * value.im;
        L::template prefetch<true>(out + 2 * L::width);
        value.store(out);
    };
    L turn{Real{} + 1 / std::sqrt(d_pulses * mean_squares[lobe - 1]), Real{}};
    long up = 0, down = d_pulses;
    cf32 *out_up = &d_rows[column], *out_down = out_up + down * pitch;
    put_row(0, bins[0] * turn.re, out_up);
    while (++up < --down) {
        turn = turn * within;
        put_row(up, bins[places[up]] * turn.conjugate(), out_up += pitch);
        put_row(down, bins[places[down]] * turn, out_down -= pitch);
    }
    if (up == down) {
        put_row(down, bins[places[down]] * (turn * within), out_down - pitch);
    }
}

void DopplerRows::transform(const cf32* rows, float gain) {
    std::fill(d_sums.begin(), d_sums.end(), 0.f);
    std::fill(d_earlier.begin(), d_earlier.end(), 0.f);
    with_lanes([&](auto width) {
        using L = typename decltype(width)::Lanes;
        for (int stretch = 0; stretch < int(envelope.size()); ++stretch) {
            lobe == 1   ? transform_stretch<L, 1>(rows, gain, stretch)
            : lobe == 2 ? transform_stretch<L, 2>(rows, gain, stretch)
                        : transform_stretch<L, 3>(rows, gain, stretch);
        }
        for (int row = 0; row < d_pulses; ++row) {
            powers[row] = L::total(L::read(&d_sums[row * L::width])) / d_length;
        }
    });
    for (std::size_t at = 0; !d_slip.empty() && at < d_rows.size(); at += d_pitch) {
        multiply(&d_rows[at], d_slip.data(), &d_rows[at], d_length);
    }
}

void DopplerRows::find_diffuse() {
    const float base = quantile(powers, 0.25), lowest = quantile(powers, 0.05);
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

void DopplerRows::combine(const Weights& weights, int start, int count, cf32* out) const {
    std::fill_n(out, count, 0);
    each_turn(start, count, d_length, [&](int at, int run, int done) {
        for (int index = 0; index < d_pulses; ++index) {
            if (weights[index] != cf32()) {
                add_scaled(row(index) + at, std::conj(weights[index]), out + done, run);
            }
        }
    });
}

float DopplerRows::correlation(int bins) const {
    float value = 1;
    for (int k = 0, order = 2 * (lobe - 1); k < bins; ++k) {
        value *= float(k - order) / (order + k + 1);
    }
    return value;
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
