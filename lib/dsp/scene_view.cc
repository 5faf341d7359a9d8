#include "dsp/scene_view.h"

#include "dsp/returns.h"
#include "dsp/statistics.h"
#include "dsp/vector_ops.h"

namespace gr::jamrec::dsp {

constexpr int doppler_points = 32, listed_returns = 8;
constexpr int map_rows = 8, map_columns = 32;

SceneView::SceneView(const Analysis& analysis, const DiffuseView& diffuse,
                     const std::vector<float>& background_spectrum)
    : d_analysis(analysis), d_diffuse(diffuse), d_spectra(analysis, background_spectrum),
      d_quiet(analysis) {}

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
    float profile[doppler_points];
    resample_max(doppler.powers.data(), rows, Axis::centred(0, rows, doppler_points), profile);
    const std::vector<float> order = ranked(doppler.powers, 12);
    for (const float power : order) {
        out.put_soft(power / (order[3] + 1e-12f) - 1, 0.3f);
    }
    out.put_deviations(profile, doppler_points, order[3], order[3] / 4 + 1e-12f);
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

// Noise that goes on and off with no heed to the pulses shows in no spectrum.
void SceneView::write_bursts(Scalars& out) const {
    std::vector<float> bursts, within_bursts;
    for (const Moments& stretch : d_analysis.doppler.cancelled) {
        bursts.push_back(std::min(stretch.burstiness(), 8.f));
        within_bursts.push_back(stretch.kurtosis() / std::max(stretch.burstiness(), 0.5f));
    }
    const float mean = sum(bursts.data(), bursts.size()) / bursts.size();
    out.put_soft((mean - 1) * std::sqrt(float(d_analysis.radar.cpi_samples())), 4);
    for (const float value : ranked(bursts, 7)) {
        out.put_soft(value - 1, 0.05f);
    }
    for (const float value : ranked(within_bursts, 7)) {
        out.put_soft(value - 2, 0.1f);
    }
}

void SceneView::write(Scalars out) {
    write_radar(out);
    write_envelope(out);
    d_spectra.write(out);
    write_returns(out);
    write_bursts(out);
    d_quiet.write(out);
    d_spectra.write_between_pulses(out);
}

} // namespace gr::jamrec::dsp
