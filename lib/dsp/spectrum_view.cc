#include "dsp/spectrum_view.h"

#include "dsp/statistics.h"
#include "dsp/vector_ops.h"

#include <array>
#include <stdexcept>
#include <utility>

namespace gr::jamrec::dsp {

constexpr int band_points = 48, rate_points = 32;
constexpr double band_span = 2.4; // bandwidths, which puts the band's edges between two points

SpectrumView::SpectrumView(const Analysis& analysis, const std::vector<float>& background_spectrum)
    : d_analysis(analysis), d_whitening(analysis.map.diffuse_spectrum.size(), 1),
      d_spectrum(d_whitening.size()) {
    if (background_spectrum.empty()) {
        return;
    }
    if (background_spectrum.size() != shape::spectrum_bins) {
        throw std::invalid_argument("a background spectrum has 256 bins");
    }
    const float typical = quantile(background_spectrum, 0.5) + 1e-36f;
    const int size = d_whitening.size();
    const double step = double(shape::spectrum_bins) / size;
    resample_mean(background_spectrum.data(), shape::spectrum_bins, {-step / 2, step, size},
                  d_whitening.data());
    for (float& gain : d_whitening) {
        gain = 1 / std::max(gain / typical, 1e-3f);
    }
}

Axis SpectrumView::frequencies(double span, int count, double size) const {
    const Radar& radar = d_analysis.radar;
    return Axis::centred(radar.offset / radar.sample_rate * size, radar.sweep * span * size, count);
}

// The statistics that best tell weak noise in the chirp's band (NC) from a bell around it (SN).
void SpectrumView::write_tests(Scalars& out, float looks) const {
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

void SpectrumView::write(Scalars& out) {
    const RangeDopplerMap& map = d_analysis.map;
    const int size = d_spectrum.size();
    for (int k = 0; k < size; ++k) {
        d_spectrum[k] = map.diffuse_spectrum[k] * d_whitening[k];
    }
    const float mean = sum(d_spectrum.data(), size) / size + 1e-12f;
    const float looks = map.looks * d_analysis.radar.row_length();
    const double band = band_span / d_analysis.radar.cell_samples();
    write_tests(out, looks);
    out.put_ratio(mean / map.cfar.floor());

    float powers[band_points];
    for (const auto& [span, count] : {std::pair{band, band_points}, {1.0, rate_points}}) {
        resample_mean(d_spectrum.data(), size, frequencies(span, count), powers);
        out.put_deviations(powers, count, mean, mean / std::sqrt(looks * span / count));
        out.put_shape(powers, count);
        resample_mean(map.coherent_spectrum.data(), size, frequencies(span, count), powers);
        out.put_shape(powers, count);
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

void SpectrumView::write_between_pulses(Scalars& out) const {
    constexpr int points = 16, most_frames = 96;
    const RangeDopplerMap& map = d_analysis.map;
    const int size = map.frame_size, step = (map.frames - 1) / most_frames + 1;
    std::vector<float> totals, spectrum(size);
    for (int frame = 0; frame < map.frames; frame += step) {
        totals.push_back(sum(&map.spectrogram[std::size_t(frame) * size], size));
    }
    const float median = quantile(totals, 0.5);
    int frames = 0;
    for (std::size_t i = 0; i < totals.size(); ++i) {
        if (totals[i] <= median) {
            add(&map.spectrogram[i * step * size], spectrum.data(), size);
            ++frames;
        }
    }
    const float mean = sum(spectrum.data(), size) / size + 1e-12f;
    out.put_ratio(mean / (std::max(frames, 1) * map.cfar.floor()));
    float powers[points];
    for (const double span : {band_span / d_analysis.radar.cell_samples(), 1.0}) {
        resample_mean(spectrum.data(), size, frequencies(span, points, size), powers);
        for (const float power : powers) {
            out.put(std::max(decibels(power / mean), -30.f) / 5);
        }
    }
}

} // namespace gr::jamrec::dsp
