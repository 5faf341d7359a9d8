#include "dsp/analysis.h"

#include "dsp/resample.h"
#include "dsp/returns.h"
#include "dsp/statistics.h"
#include "dsp/vector_ops.h"

namespace gr::jamrec::dsp {

constexpr double silence = 1e-30; // a power below this is not scaled up

Analysis::Analysis(const Radar& profile, Effort effort)
    : radar(profile), scan(radar), doppler(radar), map(radar, effort), d_aligner(radar, effort) {}

double Analysis::delay(const Return& r) const {
    // The rows had their Doppler taken out, and a shifted chirp compresses at another delay.
    const double samples = (r.column - map.coupling * r.row / map.rows) * map.decimation;
    return samples - radar.stride() * std::floor(samples / radar.stride());
}

void Analysis::pool(float bin, float column, int rows, int columns, float* out) const {
    const int blocks = map.cfar.blocks();
    const std::vector<Share> range =
        shares(blocks, Axis::centred(column / Cfar::block - 0.5, blocks, columns));
    const auto edge = [&](int i) {
        return int(std::floor(bin + 0.5 + double(i - rows / 2) * map.rows / rows));
    };
    std::vector<float> greatest(blocks);
    std::pair<int, int> pooled;
    for (int pixel = 0; pixel < rows; ++pixel, out += columns) {
        const std::pair span{edge(pixel), std::max(edge(pixel + 1), edge(pixel) + 1)};
        if (std::exchange(pooled, span) == span) {
            std::copy_n(out - columns, columns, out);
            continue;
        }
        std::copy_n(map.cfar.maxima(wrap(span.first, map.rows)), blocks, greatest.begin());
        for (int row = span.first + 1; row < span.second; ++row) {
            const float* tops = map.cfar.maxima(wrap(row, map.rows));
            for (int block = 0; block < blocks; ++block) {
                greatest[block] = std::max(greatest[block], tops[block]);
            }
        }
        std::fill_n(out, columns, 0.f);
        for (const auto [at, block, weight] : range) {
            out[at] = std::max(out[at], greatest[block]);
        }
    }
}

void Analysis::write_returns(float* out) const {
    std::vector<Return> sure;
    for (const Return& r : returns) {
        if (r.contrast() > detection_threshold(map) && sure.size() < shape::returns) {
            sure.push_back(r);
        }
    }
    sort_by_power(sure);
    for (const Return& r : sure) {
        *out++ = delay(r);
        *out++ = circular(r.row, 0, map.rows) / map.rows;
        *out++ = decibels(r.contrast());
        *out++ = decibels(r.power / map.cfar.floor());
    }
}

void Analysis::run(const cf32* cpi, const Layout& layout, float* item) {
    pulses = d_aligner(scan(cpi));
    const double unit = scan.power > silence ? scan.power : 1;
    gain = 1 / std::sqrt(unit);
    doppler(pulses, gain);
    map(doppler);
    returns = find_returns(map, doppler);

    std::fill_n(item, layout.size, 0.f);
    write_returns(item + layout.offset("returns"));

    const int size = map.diffuse_spectrum.size();
    const double levels[] = {double(scan.non_finite),
                             scan.clipped,
                             scan.power,
                             map.cfar.floor() * scan.power,
                             sum(map.diffuse_spectrum.data(), size) / size * scan.power,
                             pooled_kurtosis(doppler.envelope),
                             std::abs(scan.dc),
                             double(doppler.lobe),
                             map.tones * scan.power,
                             double(has_background),
                             double(scan.codes),
                             scan.span};
    std::copy(std::begin(levels), std::end(levels), item + layout.offset("levels"));

    float* spectrum = item + layout.offset("spectrum");
    const double step = double(size) / shape::spectrum_bins;
    resample_mean(map.diffuse_spectrum.data(), size, {-step / 2, step, shape::spectrum_bins},
                  spectrum);
    float* profile = item + layout.offset("doppler_profile");
    const double bins = double(map.rows) / shape::doppler_bins;
    resample_mean(doppler.powers.data(), map.rows,
                  Axis::centred(-bins / 2, map.rows, shape::doppler_bins), profile);
    const auto in_input_units = [&](float& power) { power *= scan.power; };
    std::for_each_n(spectrum, shape::spectrum_bins, in_input_units);
    std::for_each_n(profile, shape::doppler_bins, in_input_units);

    float* picture = item + layout.offset("rd_map");
    pool(0, map.cfar.blocks() * Cfar::block / 2.f, shape::map_rows, shape::map_columns, picture);
    log_compress(picture, 1 / map.cfar.floor(), 10 / std::log(10.f),
                 shape::map_rows * shape::map_columns);
}

float pooled_kurtosis(const std::vector<Moments>& stretches) {
    Moments all;
    for (const Moments& stretch : stretches) {
        all.second += stretch.second / stretches.size();
        all.fourth += stretch.fourth / stretches.size();
    }
    return all.kurtosis();
}

} // namespace gr::jamrec::dsp
