#include "dsp/survey.h"

#include "dsp/ranker.h"
#include "dsp/returns.h"
#include "dsp/statistics.h"
#include "dsp/vector_ops.h"

#include <numeric>

namespace gr::jamrec::dsp {
namespace {

constexpr int windows_per_row = 4;
constexpr float point_sidelobes = 0.012f; // energy that a lone target has outside its main lobe
constexpr float worth_a_search = 20, strong_return = 100; // a row's peak over the floor

} // namespace

Survey::Survey(const RangeDopplerMap& map, const DopplerRows& doppler, const Peeler& peeler)
    : d_map(map), d_doppler(doppler), d_peeler(peeler), d_blocks(map.cfar.blocks()),
      d_half(map.window_blocks()), d_window((2 * d_half + 1) * Cfar::block) {}

float Survey::row_level(const Anchor& anchor) const {
    return level(anchor.beam ? anchor.beam->means.data()
                             : d_peeler.blocks().means(wrap(std::lround(anchor.bin), d_map.rows)));
}

float Survey::level(const float* means) const {
    const int group = std::max({1, d_half / 4, d_blocks / 64});
    std::vector<float> levels(d_blocks / group);
    for (float& level : levels) {
        level = std::accumulate(means, means + group, 0.f) / group;
        means += group;
    }
    return std::max(d_map.cfar.floor(), noise_mean(levels, group * Cfar::block / d_map.cell));
}

float Survey::window(const float* means, int block) const {
    return sum_around(means, d_blocks, block, d_half) * Cfar::block;
}

float Survey::window_noise(float level) const {
    return 4.5f * level * std::sqrt(1.3f * d_window * d_map.cell);
}

// Whether a block is the best centre for its window, in range and in Doppler.
bool Survey::peaks_here(const Trace& trace, int block) const {
    float top = 0;
    each_run(block, d_half, d_blocks, [&](int first, int count) {
        top = std::max(top, largest(trace.means + first, count));
    });
    const auto beaten_by = [&](int side) {
        const float* other = d_peeler.blocks().means(wrap(trace.row + side, d_map.rows));
        return window(other, block) > window(trace.means, block);
    };
    return top <= 2 * trace.means[block] && (trace.beam || !(beaten_by(-1) || beaten_by(1)));
}

// What the skirts of returns on other Doppler lines add to an anchor's window.
float Survey::foreign_energy(const cf32* samples, const Anchor& at) const {
    const std::vector<Return>& returns = *d_returns;
    const int half = std::ceil(2 * d_map.cell);
    const auto columns_to = [&](const Return& r) {
        return std::abs(circular(r.column, at.column, d_map.columns));
    };
    const auto bins_to = [&](const Return& r, float bin) {
        return std::abs(circular(r.row, bin, d_map.rows));
    };
    const auto is_own = [&](const Return& r) {
        return columns_to(r) < half && bins_to(r, at.bin) < 0.8f;
    };
    const auto own = std::find_if(returns.begin(), returns.end(), is_own);
    const float line = own == returns.end() ? at.bin : own->row;
    const float tolerance = own == returns.end() ? 0.8f : 0.35f;
    float total = 0;
    for (const Return& r : returns) {
        const bool apart =
            bins_to(r, line) > tolerance && (own == returns.end() || columns_to(r) > 2 * half);
        if (apart && columns_to(r) < d_window / 2 && bins_to(r, at.bin) < d_doppler.lobe + 1 &&
            r.contrast() > strong_return) {
            total += energy_around(samples, d_map.columns, std::lround(r.column), half);
        }
    }
    return (1 + point_sidelobes) * total;
}

// Jamming has much energy beyond the longest target, or at least beyond a point.
void Survey::write_shape(const Trace& trace, const Anchor& at, float excess, Scalars& out) const {
    const int column = at.column, block = column / Cfar::block;
    const auto within = [&](float columns) {
        const int half = std::ceil(columns);
        return energy_around(trace.samples, d_map.columns, column, half) -
               at.row_level * (2 * half + 1);
    };
    const float noise = window_noise(at.row_level), whole = std::max(excess, 0.f) + noise;
    const float own = excess - foreign_energy(trace.samples, at);
    const float past_body = own - within(longest_target * d_map.pulse + 2 * d_map.cell);
    const float past_point = own - within(1.5f * d_map.cell);
    out.put_ratio(whole / noise);
    out.put_soft(past_body / noise, 1);
    out.put_soft(past_body / whole, 0.03f);
    out.put_soft(past_point / whole, 0.05f);
    out.put(std::clamp((excess - own) / whole, 0.f, 1.f));
    out.put_ratio(std::norm(trace.samples[column]) / whole + 1e-4f);
    out.put_ratio(largest(trace.means, d_blocks) / (trace.means[block] + at.row_level));
    out.put_ratio(at.row_level / d_map.cfar.floor());
    // Noise that repeats is even over range, as clutter seldom is.
    out.put_ratio(sum(trace.means, d_blocks) / (d_blocks * at.row_level));
}

// What is left of a strong source lies at its range, and clutter fills the rows around it.
void Survey::write_surroundings(const Anchor& at, float energy, Scalars& out) const {
    const int block = int(at.column) / Cfar::block, bin = std::lround(at.bin), rows = d_map.rows;
    const auto left_in = [&](int row) {
        return window(d_peeler.blocks().means(wrap(row, rows)), block) / energy;
    };
    const int apart = d_doppler.lobe + 1;
    const float below = left_in(bin - apart), above = left_in(bin + apart);
    out.put_ratio(std::min(below, above) + 1e-6f);
    out.put_ratio(std::max(below, above) + 1e-6f);
    out.put_ratio(std::min(left_in(bin + rows / 3), left_in(bin - rows / 3)) + 1e-6f);
    out.put_ratio(window(d_map.cfar.means(wrap(bin, rows)), block) / energy + 1e-6f);

    float greatest = 1e-2f * energy, bins = rows, widths = 2;
    for (int i = 0; i < d_peeler.count(); ++i) {
        const Beam& other = d_peeler.beam(i);
        const float there = window(other.means.data(), block);
        if (&other != at.beam && there > greatest) {
            greatest = there;
            bins = std::abs(circular(other.bin, at.bin, rows));
            widths = std::abs(circular(other.column, at.column, d_map.columns)) / d_map.pulse;
        }
    }
    out.put_ratio(greatest / energy);
    out.put_soft(bins, 1);
    out.put_soft(std::min(widths, 2.f), 0.03f);
}

// A target fills the band evenly, which sets how alike its neighbouring columns are; slices and
// teeth do not. False targets and lines stand out from their window, as clutter does not.
void Survey::write_texture(const Trace& trace, const Anchor& at, Scalars& out) const {
    const int columns = d_map.columns;
    const auto likeness = [&](int half, int lag) {
        cf32 lagged = 0;
        each_run(at.column, half, columns, [&](int first, int count) {
            const cf32* x = trace.samples + first;
            lagged += inner(x + lag, x, std::max(std::min(count, columns - first - lag), 0));
        });
        return lagged / (energy_around(trace.samples, columns, at.column, half) + 1e-30f);
    };
    const int near = std::ceil(5 * d_map.cell);
    for (const cf32 value : {likeness(near, 1), likeness(near, 2), likeness(d_window / 2, 1)}) {
        out.put(3 * value.real());
        out.put_soft(std::abs(value.imag()), 0.05f);
    }
    float tops[4] = {}, before = 0;
    const int block = int(at.column) / Cfar::block;
    for (int apart = -d_half; apart <= d_half; ++apart) {
        float mean = trace.means[wrap(block + apart, d_blocks)];
        before += apart < 0 ? mean : apart > 0 ? -mean : 0;
        for (float& top : tops) {
            if (mean > top) {
                std::swap(mean, top);
            }
        }
    }
    out.put_ratio((tops[1] + at.row_level) / (tops[0] + at.row_level));
    out.put_ratio((tops[3] + at.row_level) / (tops[0] + at.row_level));
    out.put_ratio(1 + tops[3] / at.row_level);
    out.put_soft(before / (tops[0] + at.row_level), 0.02f);
}

// What a canceller leaves of a pulse lies at that pulse's range, and far under it.
void Survey::write_cancelled(const Anchor& at, Scalars& out) const {
    if (!at.beam || !at.beam->is_remainder()) {
        return;
    }
    const float apart = circular(at.column, at.beam->column, d_map.columns);
    out.put(1);
    out.put_ratio(at.beam->left);
    out.put_soft(std::abs(apart) / d_map.cell, 4);
    out.put(std::clamp(apart / d_map.pulse, -1.5f, 1.5f));
}

Anchor Survey::describe(const Trace& trace, Anchor::Kind kind, int column, float level) const {
    const Beam* beam = trace.beam;
    const Line line = beam ? Line{beam->bin, beam->share} : line_at(trace.row, column);
    Anchor anchor{kind, float(column), line.bin, 0, level, beam};
    Scalars out(anchor.cues.data(), anchor.cues.size());
    out.put(kind == Anchor::diffuse);
    out.put(beam != nullptr);
    out.put(beam && beam->wide);
    out.put_soft(std::abs(line.bin), 0.2f);
    out.put(2 * std::abs(line.bin) / d_map.rows);
    out.put_ratio(std::max(1 - line.purity, 1e-3f));
    out.put(d_doppler.lobe - 2);
    out.put(std::log10(d_map.rows) - 1.5f);
    out.put(std::log10(d_map.pulse / d_map.cell) - 2.7f);
    out.put(2 * d_map.pulse / d_map.columns);
    out.put_soft(d_diffuse ? d_diffuse->excess : 0, 0.1f);
    const float from_diffuse =
        d_diffuse ? std::abs(circular(d_diffuse->column, column, d_map.columns)) : d_map.pulse;
    out.put(std::min(from_diffuse / d_map.pulse, 1.f));
    const float energy = window(trace.means, column / Cfar::block);
    write_shape(trace, anchor, energy - level * d_window, out);
    write_surroundings(anchor, energy + 0.1f * level * d_window, out);
    write_texture(trace, anchor, out);
    write_cancelled(anchor, out);
    anchor.score = odds_of_jamming(anchor.cues);
    return anchor;
}

Survey::Line Survey::line_at(int row, int column) const {
    const float bin = d_doppler.signed_bin(row);
    if (d_map.rows < 3) {
        return {bin, 1};
    }
    cf32 sums[3] = {};
    const int half = d_half * Cfar::block;
    each_run(column, half, d_map.columns, [&](int first, int count) {
        for (int k = 0; k < 3; ++k) {
            sums[k] += inner(d_peeler.row(row + k - 1) + first, d_peeler.row(row) + first, count);
        }
    });
    const float own = sums[1].real() + 1e-30f, noise = d_map.cfar.floor() * 2 * half;
    const auto likeness = [&](int side) {
        const float next = energy_around(d_peeler.row(row + side), d_map.columns, column, half);
        return std::norm(sums[1 + side] / own) * own / std::max(next - noise, 1e-30f);
    };
    const float offset = doppler_offset(sums[0] / own, 1, sums[2] / own, d_doppler.lobe);
    return {bin + std::clamp(offset, -0.49f, 0.49f), std::max(likeness(-1), likeness(1))};
}

void Survey::search(const Trace& trace, std::vector<Anchor>& out) {
    const float row_level = level(trace.means);
    // A row that is raised all along may be noise that repeats.
    const float raised = std::log(row_level / d_map.cfar.floor());
    d_left.assign(trace.means, trace.means + d_blocks);
    for (int i = 0; i < windows_per_row; ++i) {
        const int block = index_of_largest(d_left.data(), d_blocks);
        if (d_left[block] < 0) {
            return;
        }
        each_run(block, 2 * d_half, d_blocks,
                 [&](int first, int count) { std::fill_n(&d_left[first], count, -1.f); });
        const float excess = window(trace.means, block) - row_level * d_window;
        const bool stands_out = excess > window_noise(row_level) || (i == 0 && raised > 0.5f);
        if (stands_out && peaks_here(trace, block)) {
            const int column = strongest_column(trace.samples, d_map.columns, block);
            out.push_back(describe(trace, Anchor::spread, column, row_level));
        }
    }
}

Survey::Trace Survey::left_over(int row) const {
    return {nullptr, row, d_peeler.row(row), d_peeler.blocks().means(row)};
}

// Of the rows that hold no return, the one with most energy around a block.
int Survey::fullest_quiet_row(int block) const {
    std::vector<float> energies(d_map.rows, -1);
    for (int row = 0; row < d_map.rows; ++row) {
        if (d_doppler.diffuse[row]) {
            energies[row] = window(d_peeler.blocks().means(row), block);
        }
    }
    return index_of_largest(energies.data(), d_map.rows);
}

std::vector<Anchor> Survey::candidates(const std::vector<Return>& returns,
                                       const std::optional<DiffusePeak>& diffuse) {
    d_returns = &returns;
    d_diffuse = diffuse;
    std::vector<Anchor> found;
    for (int i = 0; i < d_peeler.count(); ++i) {
        const Beam& beam = d_peeler.beam(i);
        search({&beam, 0, beam.samples.data(), beam.means.data()}, found);
    }
    const int strongest = index_of_largest(d_doppler.powers.data(), d_map.rows);
    const Cfar& left = d_peeler.blocks();
    for (int row = 0; row < d_map.rows; ++row) {
        const float peak = largest(left.maxima(row), d_blocks) / left.floor();
        if (row == strongest || !d_doppler.diffuse[row] || peak > worth_a_search) {
            search(left_over(row), found);
        }
    }
    if (diffuse) {
        const Trace trace = left_over(fullest_quiet_row(diffuse->column / Cfar::block));
        found.push_back(describe(trace, Anchor::diffuse, diffuse->column, level(trace.means)));
    }
    float all = 1;
    for (const Anchor& anchor : found) {
        all += anchor.score;
    }
    for (Anchor& anchor : found) {
        anchor.score /= all;
    }
    return found;
}

} // namespace gr::jamrec::dsp
