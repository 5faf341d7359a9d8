#include "dsp/peeler.h"

#include "dsp/returns.h"
#include "dsp/statistics.h"
#include "dsp/vector_ops.h"

namespace gr::jamrec::dsp {
namespace {

constexpr int most_beams = 20, most_of_clutter = 5, most_remainders = 6;
constexpr int most_passes = 5;       // over the map, in rows: this bounds a busy scene's cost
constexpr float worth_peeling = 300; // a peak over the floor
constexpr float clutter_contrast = 30;
constexpr float worth_cancelling = 100; // a raw pulse over the floor

} // namespace

Peeler::Peeler(const Radar& radar, RangeDopplerMap& map, const DopplerRows& doppler)
    : d_map(map), d_doppler(doppler), d_canceller(radar), d_length(radar.row_length()),
      d_blocks(map.cfar), d_pitch(d_blocks.blocks() * Cfar::block),
      d_beams(most_beams + most_remainders), d_maxima(d_blocks.blocks()) {}

const cf32* Peeler::row(int index) const {
    index = wrap(index, d_map.rows);
    return d_changed[index] ? &d_left[std::size_t(index) * d_pitch] : d_map.row(index);
}

// The rows around a line; or, if it shows in most rows, all of those.
Weights Peeler::pattern_at(int peak_row, Beam& beam) const {
    const int rows = d_map.rows, bin = d_doppler.signed_bin(peak_row), reach = d_doppler.lobe + 1;
    Weights column(rows), pattern(rows);
    int raised = 0;
    for (int k = 0; k < rows; ++k) {
        column[k] = row(k)[beam.column];
        raised += std::norm(column[k]) > 8 * d_map.cfar.floor() &&
                  std::norm(column[k]) > 1e-3f * d_tops[peak_row];
    }
    beam.wide = raised > std::max(0.6f * rows, 2.f * reach + 2);
    for (int k = 0; k < rows; ++k) {
        // Past half the PRF the map holds a line's alias, which has another shape in range.
        const bool near = std::abs(d_doppler.signed_bin(k) - bin) <= reach;
        const float least = beam.wide && !near ? d_blocks.background(k, beam.column) : 0;
        if ((near || beam.wide) && std::norm(column[k]) > std::max(least, 3 * d_blocks.floor())) {
            pattern[k] = column[k];
        }
    }
    const auto at = [&](int side) { return column[wrap(peak_row + side, rows)]; };
    beam.bin = bin + (rows < 3 ? 0 : doppler_offset(at(-1), at(0), at(1), d_doppler.lobe));
    const float length = std::sqrt(energy(pattern.data(), rows));
    for (cf32& value : pattern) {
        value /= length;
    }
    return pattern;
}

float Peeler::noise_gain(const Weights& weights) const {
    float gain = 0;
    const int rows = d_map.rows;
    for (int apart = 0; apart < std::min(2 * d_doppler.lobe - 1, rows); ++apart) {
        const cf32 overlap = inner(weights.data(), weights.data() + apart, rows - apart) +
                             inner(weights.data() + rows - apart, weights.data(), apart);
        gain += (apart ? 2 : 1) * d_doppler.correlation(apart) * overlap.real();
    }
    // A filter that passes next to no noise still passes the errors of arithmetic.
    return std::max(gain, 1e-3f * energy(weights.data(), rows)) + 1e-12f;
}

Weights Peeler::on_the_map(Weights weights) const {
    for (auto pattern = d_removed.rbegin(); pattern != d_removed.rend(); ++pattern) {
        const cf32 along = inner(weights.data(), pattern->data(), d_map.rows);
        add_scaled(pattern->data(), -along, weights.data(), d_map.rows);
    }
    return weights;
}

Weights Peeler::steer(float bin) const {
    const int nearest = std::lround(bin);
    Weights weights(d_map.rows);
    const float offset = d_doppler.lobe == 1 && std::abs(bin - nearest) > 0.15f ? bin - nearest : 0;
    const int next = nearest + (offset > 0 ? 1 : -1);
    weights[wrap(nearest, d_map.rows)] = 1 - std::abs(offset);
    // With no taper, a line between two rows loses up to 4 dB in either alone.
    if (d_doppler.signed_bin(wrap(next, d_map.rows)) == next) {
        weights[wrap(next, d_map.rows)] -= std::abs(offset);
    }
    weights = on_the_map(std::move(weights));
    const float scale = 1 / std::sqrt(noise_gain(weights));
    for (cf32& weight : weights) {
        weight *= scale;
    }
    return weights;
}

void Peeler::form(const Weights& pattern, Beam& beam) {
    beam.samples.assign(d_pitch, 0);
    beam.raw.clear();
    const int block = beam.column / Cfar::block, half = d_map.window_blocks();
    float all = 0;
    for (int k = 0; k < d_map.rows; ++k) {
        if (pattern[k] != cf32()) {
            add_scaled(row(k), std::conj(pattern[k]), beam.samples.data(), d_map.columns);
            all += sum_around(d_blocks.means(k), d_blocks.blocks(), block, half);
        }
    }
    beam.means.resize(d_blocks.blocks());
    d_blocks.summarise(beam.samples.data(), beam.means.data(), d_maxima.data());
    beam.share = sum_around(beam.means.data(), d_blocks.blocks(), block, half) / all;
    beam.weights = on_the_map(pattern);
}

void Peeler::subtract(const Weights& pattern, const Beam& beam) {
    d_left.resize(std::size_t(d_map.rows) * d_pitch);
    for (int k = 0; k < d_map.rows; ++k) {
        if (pattern[k] == cf32()) {
            continue;
        }
        cf32* left = &d_left[std::size_t(k) * d_pitch];
        if (!d_changed[k]) {
            std::copy_n(d_map.row(k), d_map.columns, left);
            d_changed[k] = true;
        }
        add_scaled(beam.samples.data(), -pattern[k], left, d_map.columns);
        d_blocks.measure(k, left);
        d_tops[k] = largest_product(d_blocks.maxima(k), d_open.data(), d_blocks.blocks());
    }
    d_removed.push_back(pattern);
}

// Whether most rows hold about as much there as this one does.
bool Peeler::is_diffuse(int peak_row, int block) const {
    const auto window = [&](int k) {
        return sum_around(d_blocks.means(k), d_blocks.blocks(), block, d_map.window_blocks());
    };
    const float own = window(peak_row);
    int alike = 0;
    for (int k = 0; k < d_map.rows; ++k) {
        alike += window(k) > 0.03f * own;
    }
    return alike > 0.7f * d_map.rows;
}

void Peeler::pass_over(int block) {
    each_run(block, 2 * d_map.window_blocks(), d_blocks.blocks(),
             [&](int first, int count) { std::fill_n(&d_open[first], count, 0.f); });
    for (int k = 0; k < d_map.rows; ++k) {
        d_tops[k] = largest_product(d_blocks.maxima(k), d_open.data(), d_blocks.blocks());
    }
}

// Whether a beam is mostly one strong point.
bool Peeler::hides_much(const Beam& beam) const {
    const auto within = [&](float columns) {
        return energy_around(beam.samples.data(), d_map.columns, beam.column, std::ceil(columns));
    };
    const float point = within(2.5f * d_map.cell);
    return point >
               worth_cancelling * d_blocks.floor() * d_map.pulse * d_map.cell * d_map.decimation &&
           point > 0.8f * within(0.7f * d_map.pulse);
}

bool Peeler::make_remainder(const Beam& whole, Beam& rest) {
    const auto size = [&](int side) {
        return std::abs(whole.samples[wrap(whole.column + side, d_map.columns)]);
    };
    const float column = whole.column + vertex(size(-1), size(0), size(1));
    rest.raw.resize(d_length);
    d_doppler.combine(whole.weights, 0, d_length, rest.raw.data());
    rest.left = d_canceller(rest.raw.data(), std::lround(column * d_map.decimation));
    if (rest.left > 0.25f) {
        return false;
    }
    rest.weights = whole.weights;
    rest.column = whole.column, rest.bin = whole.bin;
    rest.share = whole.share, rest.wide = whole.wide;
    rest.samples.resize(std::max(d_map.padded_columns(), d_pitch));
    d_map.compress(rest.raw.data(), rest.samples.data());
    rest.means.resize(d_blocks.blocks());
    d_blocks.summarise(rest.samples.data(), rest.means.data(), d_maxima.data());
    return true;
}

void Peeler::update() {
    const int rows = d_map.rows, blocks = d_blocks.blocks();
    d_blocks = d_map.cfar;
    d_removed.clear();
    d_changed.assign(rows, false);
    d_open.assign(blocks, 1);
    d_tops.resize(rows);
    for (int k = 0; k < rows; ++k) {
        d_tops[k] = largest(d_blocks.maxima(k), blocks);
    }
    d_count = 0;
    int of_clutter = 0, rows_left = std::max(most_passes * rows, 160);
    // With few pulses, little would be left of anything.
    const int limit = rows < 8 ? 0 : std::min(most_beams, rows * 2 / 3);
    while (d_count < limit && rows_left > 0) {
        const int peak_row = index_of_largest(d_tops.data(), rows);
        const float top = d_tops[peak_row];
        if (top < worth_peeling * d_blocks.floor()) {
            break;
        }
        const float* tops = d_blocks.maxima(peak_row);
        const int block = std::find(tops, tops + blocks, top) - tops;
        Beam& beam = d_beams[d_count];
        beam.column = strongest_column(row(peak_row), d_map.columns, block);
        const bool like_clutter =
            top < clutter_contrast * d_map.cfar.background(peak_row, beam.column);
        if (like_clutter && of_clutter++ >= most_of_clutter) {
            d_tops[peak_row] = 0;
            continue;
        }
        const Weights pattern = pattern_at(peak_row, beam);
        form(pattern, beam);
        if (beam.share < 0.5f && is_diffuse(peak_row, block)) {
            pass_over(block); // noise has a new pattern in every cell
        } else {
            subtract(pattern, beam);
        }
        rows_left -= rows - std::count(pattern.begin(), pattern.end(), cf32());
        const float gain = 1 / noise_gain(beam.weights);
        scale(beam.means.data(), gain, blocks);
        scale(beam.samples.data(), std::sqrt(gain), d_map.columns);
        scale(beam.weights.data(), std::sqrt(gain), rows);
        ++d_count;
    }
    for (int i = 0, wholes = d_count; i < wholes && d_count < wholes + most_remainders; ++i) {
        d_count += hides_much(d_beams[i]) && make_remainder(d_beams[i], d_beams[d_count]);
    }
}

} // namespace gr::jamrec::dsp
