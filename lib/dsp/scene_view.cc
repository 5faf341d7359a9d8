#include "dsp/scene_view.h"

#include "dsp/returns.h"
#include "dsp/statistics.h"
#include "dsp/vector_ops.h"

#include <array>
#include <stdexcept>
#include <utility>

namespace gr::jamrec::dsp {
namespace {

constexpr int band_points = 48, rate_points = 32, listed_returns = 8;
constexpr double band_span = 2.4; // bandwidths, which puts the band's edges between two points
constexpr int map_rows = 8, map_columns = 32;

//! `count` evenly spaced order statistics, from the least to the greatest.
std::vector<float> ranked(std::vector<float> values, int count) {
    const double step = std::max(1.0, values.size() / 256.0);
    const auto [least, most] = std::minmax_element(values.begin(), values.end());
    std::vector<float> some{*least, *most}, out(count);
    for (double i = 0; i < values.size(); i += step) {
        some.push_back(values[std::size_t(i)]);
    }
    std::sort(some.begin(), some.end());
    for (int i = 0; i < count; ++i) {
        out[i] = some[i * (some.size() - 1) / (count - 1)];
    }
    return out;
}

//! Writes powers as deviations from `level`, in `deviation`s, on a scale that takes any size.
void put_deviations(const float* powers, int count, float level, float deviation, Scalars& out) {
    float* values = out.take(count);
    for (int i = 0; i < count; ++i) {
        values[i] = powers[i] - level;
    }
    log_compress(values, 1 / (4 * deviation), 0.7f, count);
}

//! Writes the top 50 dB of powers, from 0 to 1.
void put_shape(const float* powers, int count, Scalars& out) {
    float* values = std::copy_n(powers, count, out.take(count)) - count;
    log_compress(values, 1e5f / (largest(values, count) + 1e-20f), 1 / std::log(1e5f), count);
}

} // namespace

SceneView::SceneView(const Analysis& analysis, const DiffuseView& diffuse,
                     const std::vector<float>& background_spectrum)
    : d_analysis(analysis), d_diffuse(diffuse),
      d_whitening(analysis.map.diffuse_spectrum.size(), 1), d_spectrum(d_whitening.size()) {
    if (background_spectrum.empty()) {
        return;
    }
    if (background_spectrum.size() != shape::spectrum_bins) {
        throw std::invalid_argument("a background spectrum has 256 bins");
    }
    std::vector<float> sorted = background_spectrum;
    const float typical = quantile(sorted, 0.5) + 1e-36f;
    const int size = d_whitening.size();
    const double step = double(shape::spectrum_bins) / size;
    resample_mean(background_spectrum.data(), shape::spectrum_bins, {-step / 2, step, size},
                  d_whitening.data());
    for (float& gain : d_whitening) {
        gain = 1 / std::max(gain / typical, 1e-3f);
    }
}

Axis SceneView::frequencies(double span, int count) const {
    const Radar& radar = d_analysis.radar;
    const double size = d_spectrum.size();
    return Axis::centred(radar.offset / radar.sample_rate * size, radar.sweep * span * size, count);
}

void SceneView::write_radar(Scalars& out) const {
    const Radar& radar = d_analysis.radar;
    const RangeDopplerMap& map = d_analysis.map;
    out.put(std::log10(radar.time_bandwidth()) - 2.7);
    out.put(1 / radar.cell_samples());
    out.put(std::log10(map.pulse / map.columns) + 1);
    out.put(map.pulse / map.columns);
    out.put(std::log10(radar.pulses));
    out.put(1.f / radar.pulses);
    out.put(radar.window > 0);
    out.put(radar.sweep * radar.offset / radar.sample_rate * 2);
    out.put(d_analysis.doppler.lobe - 2);
    out.put(map.looks / map.rows);
    out.put(std::log10(map.looks * radar.row_length()) - 4);
}

// Noise FM has a constant envelope, which compression and the Doppler FFT both erase.
void SceneView::write_envelope(Scalars& out) const {
    const DopplerRows& doppler = d_analysis.doppler;
    const float floor = d_analysis.map.cfar.floor();
    const float samples = d_analysis.radar.cpi_samples();
    out.put_ratio(1 / floor);
    out.put_ratio(d_diffuse.floor / floor);
    out.put_soft(d_analysis.scan.clipped, 1e-3f);
    out.put_ratio(1 + std::norm(d_analysis.scan.dc * double(d_analysis.gain)) / floor);
    for (const auto* stretches : {&doppler.envelope, &doppler.cancelled}) {
        std::vector<float> kurtoses, levels;
        float bounded = 0;
        for (const Moments& stretch : *stretches) {
            kurtoses.push_back(stretch.kurtosis());
            levels.push_back(stretch.second);
            bounded += std::min(stretch.kurtosis(), 4.f) / stretches->size();
        }
        out.put_soft(pooled_kurtosis(*stretches) - 2, 0.3f);
        out.put_soft((bounded - 2) * std::sqrt(samples) / 2, 4);
        out.put(bounded - 2);
        for (const float kurtosis : ranked(kurtoses, 7)) {
            out.put_soft(kurtosis - 2, 0.2f);
        }
        for (const float level : ranked(levels, 7)) {
            out.put_ratio(level / floor);
        }
    }
    for (const float power : ranked(d_analysis.scan.pulse_powers, 7)) {
        out.put_soft(power - 1, 0.1f);
    }
    for (const float power : ranked(d_diffuse.envelope, 12)) {
        out.put_soft(power / d_diffuse.floor - 1, 0.2f);
    }

    const int rows = d_analysis.map.rows;
    float profile[rate_points];
    resample_max(doppler.powers.data(), rows, Axis::centred(0, rows, rate_points), profile);
    const std::vector<float> order = ranked(doppler.powers, 12);
    for (const float power : order) {
        out.put_soft(power / (order[3] + 1e-12f) - 1, 0.3f);
    }
    put_deviations(profile, rate_points, order[3], order[3] / 4 + 1e-12f, out);
}

// The statistics that best tell weak noise in the chirp's band (NC) from a bell around it (SN).
void SceneView::write_spectral_tests(Scalars& out, float looks) const {
    constexpr int points = 128;
    float power[points];
    resample_mean(d_spectrum.data(), d_spectrum.size(), frequencies(1, points), power);
    const float mean = sum(power, points) / points + 1e-20f;
    const float band = 1 / d_analysis.radar.cell_samples();
    using Pattern = std::array<float, points>;
    const auto pattern = [&](auto height) {
        Pattern values;
        for (int i = 0; i < points; ++i) {
            values[i] = height((i + 0.5f) / points - 0.5f);
        }
        return values;
    };
    const auto dot = [](const float* a, const float* b) {
        float total = 0;
        for (int i = 0; i < points; ++i) {
            total += a[i] * b[i];
        }
        return total;
    };
    const auto without = [&](Pattern values, const Pattern& part) {
        const float share = dot(values.data(), part.data()) / dot(part.data(), part.data());
        for (int i = 0; i < points; ++i) {
            values[i] -= share * part[i];
        }
        return values;
    };
    const auto test = [&](const Pattern& values) {
        const float norm = std::sqrt(dot(values.data(), values.data())) + 1e-2f;
        const float contrast = dot(values.data(), power) / (mean * norm);
        out.put_soft(contrast * std::sqrt(looks / points), 4);
        out.put_soft(contrast, 0.5f);
    };
    static const Pattern flat = pattern([](float) { return 1; });
    static const Pattern waves[] = {pattern([](float f) { return std::cos(2 * pi * f); }),
                                    pattern([](float f) { return std::cos(4 * pi * f); }),
                                    pattern([](float f) { return std::cos(6 * pi * f); }),
                                    pattern([](float f) { return std::sin(2 * pi * f); })};
    const Pattern box =
        without(pattern([&](float f) {
                    return std::clamp((band / 2 - std::abs(f)) * points + 0.5f, 0.f, 1.f);
                }),
                flat);
    for (const Pattern& wave : waves) {
        test(wave);
    }
    test(box);
    test(without(box, waves[0]));
    test(without(without(box, waves[0]), waves[1]));
}

void SceneView::write_spectra(Scalars& out) {
    const RangeDopplerMap& map = d_analysis.map;
    const int size = d_spectrum.size();
    for (int k = 0; k < size; ++k) {
        d_spectrum[k] = map.diffuse_spectrum[k] * d_whitening[k];
    }
    const float mean = sum(d_spectrum.data(), size) / size + 1e-12f;
    const float looks = map.looks * d_analysis.radar.row_length();
    const double band = band_span / d_analysis.radar.cell_samples();
    write_spectral_tests(out, looks);
    out.put_ratio(mean / map.cfar.floor());

    float powers[band_points];
    for (const auto& [span, count] : {std::pair{band, band_points}, {1.0, rate_points}}) {
        resample_mean(d_spectrum.data(), size, frequencies(span, count), powers);
        put_deviations(powers, count, mean, mean / std::sqrt(looks * span / count), out);
        put_shape(powers, count, out);
        resample_mean(map.coherent_spectrum.data(), size, frequencies(span, count), powers);
        put_shape(powers, count, out);
    }
    // Tones and other lines, against the mean around them.
    for (const float* spectrum : {std::as_const(d_spectrum).data(), map.coherent_spectrum.data()}) {
        float means[rate_points];
        resample_mean(spectrum, size, frequencies(1, rate_points), means);
        resample_max(spectrum, size, frequencies(1, rate_points), powers);
        for (int i = 0; i < rate_points; ++i) {
            means[i] = powers[i] / (means[i] + 1e-12f);
        }
        for (const float peakiness : ranked({means, means + rate_points}, 6)) {
            out.put_ratio(1 + peakiness);
        }
        out.put_ratio(largest(powers, rate_points) / (size * map.cfar.floor()));
        out.put_ratio(sum(spectrum, size) / size);
    }
}

// Pull-off shows only in how the two clearest returns lie to each other.
void SceneView::write_returns(Scalars& out) const {
    const RangeDopplerMap& map = d_analysis.map;
    const std::vector<Return>& returns = d_analysis.returns;
    const float threshold = detection_threshold(map);
    const auto is_sure = [&](const Return& r) { return r.contrast() > threshold; };
    out.put_soft(std::count_if(returns.begin(), returns.end(), is_sure), 1);

    constexpr int each = 9;
    float* list = out.take((listed_returns + 2) * each);
    float* picture = out.take(map_rows * map_columns);
    const Return first = returns.empty() ? Return{} : returns.front();
    const auto cells = [&](const Return& r) {
        const Radar& radar = d_analysis.radar;
        return circular(d_analysis.delay(r), d_analysis.delay(first), radar.stride()) /
               float(radar.cell_samples());
    };
    const auto bins = [&](const Return& r) {
        return std::abs(circular(r.row, first.row, map.rows));
    };
    const auto describe = [&](const Return& r, int slot) {
        Scalars one(list + slot * each, each);
        const float precision = std::sqrt(std::min(r.contrast(), 1e4f));
        one.put_soft(r.contrast() - threshold, 4);
        one.put_ratio(r.power / first.power);
        one.put_ratio(r.background / map.cfar.floor());
        one.put_soft(std::abs(cells(r)), 0.3f);
        one.put_soft(cells(r) * map.cell / map.pulse, 0.3f);
        one.put_soft(bins(r), 0.1f);
        one.put(std::min(bins(r) * precision / 2, 2.f));
        one.put(2 * bins(r) / map.rows);
        one.put_soft(std::abs(r.row), 0.2f);
    };
    for (int i = 0; i < std::min<int>(listed_returns, returns.size()); ++i) {
        describe(returns[i], i);
    }
    // A weak echo in the same row or column as the first is likelier than its rank suggests.
    for (int i = int(returns.size()) - 1; i > 0; --i) {
        if (bins(returns[i]) < 0.35f) {
            describe(returns[i], listed_returns);
        } else if (std::abs(cells(returns[i])) < 0.6f) {
            describe(returns[i], listed_returns + 1);
        }
    }
    d_analysis.pool(first.row, first.column, map_rows, map_columns, picture);
    log_scale(picture, map_rows * map_columns, 8 * map.cfar.floor());
    // Two returns too close to part still fit a single point badly.
    out.put_soft(first.residue / (first.background + 1e-20f), 4);
    out.put_soft(first.residue / (first.power + 1e-20f), 2e-3f);
}

void SceneView::write(Scalars out) {
    write_radar(out);
    write_envelope(out);
    write_spectra(out);
    write_returns(out);
}

} // namespace gr::jamrec::dsp
