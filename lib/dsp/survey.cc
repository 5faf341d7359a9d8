#include "dsp/survey.h"

#include "dsp/returns.h"
#include "dsp/statistics.h"
#include "dsp/vector_ops.h"

namespace gr::jamrec::dsp {
namespace {

constexpr int windows_per_row = 4;
constexpr float point_sidelobes = 0.012f; // energy that a lone target has outside its main lobe
constexpr float worth_a_search = 20, worth_a_null = 100; // a row's peak over the floor

// Calls visit(first, count) for the one or two runs that centre +- half make on a circle of n.
template <class Visit>
void each_run(int centre, int half, int n, Visit visit) {
    const int first = wrap(centre - half, n), count = std::min(2 * half + 1, n);
    const int head = std::min(count, n - first);
    visit(first, head);
    if (head < count) {
        visit(0, count - head);
    }
}

float energy_around(const cf32* row, int columns, int column, int half) {
    float total = 0;
    each_run(column, half, columns,
             [&](int first, int count) { total += energy(row + first, count); });
    return total;
}

int strongest_column(const cf32* row, int columns, int block) {
    const int first = block * Cfar::block, end = std::min(first + Cfar::block, columns);
    const auto weaker = [](cf32 a, cf32 b) { return std::norm(a) < std::norm(b); };
    return std::max_element(row + first, row + end, weaker) - row;
}

int index_of_largest(const float* x, int n) { return std::find(x, x + n, largest(x, n)) - x; }

} // namespace

Survey::Survey(const RangeDopplerMap& map, const DopplerRows& doppler)
    : d_map(map), d_doppler(doppler), d_blocks(map.cfar.blocks()),
      d_half(std::min<int>(std::ceil(0.7 * map.pulse / Cfar::block), (d_blocks - 1) / 2)),
      d_window((2 * d_half + 1) * Cfar::block), d_rows(map.rows),
      d_nulled_means(std::size_t(map.rows) * d_blocks), d_samples(d_blocks * Cfar::block) {}

float Survey::level(const float* means) const {
    const int group = std::max({1, d_half / 4, d_blocks / 64});
    std::vector<float> levels;
    for (int b = 0; b + group <= d_blocks; b += group) {
        levels.push_back(sum(means + b, group) / group);
    }
    return std::max(d_map.cfar.floor(), noise_mean(levels, group * Cfar::block / d_map.cell));
}

float Survey::window(const float* means, int block) const {
    float total = 0;
    each_run(block, d_half, d_blocks,
             [&](int first, int count) { total += sum(means + first, count); });
    return total * Cfar::block;
}

float Survey::window_noise(float level) const {
    return 4.5f * level * std::sqrt(1.3f * d_window * d_map.cell);
}

// Where a row's peak is the skirt of a line in the next row, that row cancels it at every range.
Null Survey::null_for(int row) const {
    const int block = index_of_largest(d_map.cfar.maxima(row), d_blocks);
    const int column = strongest_column(d_map.row(row), d_map.columns, block);
    const auto at = [&](int side) { return d_map.row(row + side)[column]; };
    const int side = std::norm(at(1)) > std::norm(at(-1)) ? 1 : -1;
    if (d_map.rows < 8 || std::norm(at(0)) < worth_a_null * d_map.cfar.floor() ||
        std::norm(at(side)) <= std::norm(at(0))) {
        return {};
    }
    return {side, -at(0) / at(side), column};
}

void Survey::prepare(int row, bool strongest) {
    const float peak = largest(d_map.cfar.maxima(row), d_blocks) / d_map.cfar.floor();
    Row& own = d_rows[row];
    own = {
        strongest || !d_doppler.diffuse[row] || peak > worth_a_search, {}, d_map.cfar.means(row)};
    if (own.searched) {
        own.null = null_for(row);
    }
    if (own.null.side) {
        const cf32* samples = nulled_row(d_map, row, own.null, d_samples);
        float* means = &d_nulled_means[std::size_t(row) * d_blocks];
        for (int b = 0; b < d_blocks; ++b) {
            means[b] = energy(samples + b * Cfar::block, Cfar::block) / Cfar::block;
        }
        own.means = means;
    }
}

// Whether a block is the best centre for its window, in range and in Doppler.
bool Survey::peaks_here(int row, int block) const {
    const Row& own = d_rows[row];
    float top = 0;
    each_run(block, d_half, d_blocks,
             [&](int first, int count) { top = std::max(top, largest(own.means + first, count)); });
    const auto beaten_by = [&](int side) {
        const Row& other = d_rows[wrap(row + side, d_map.rows)];
        const bool holds_the_line = side == own.null.side && other.null.side != side;
        return !holds_the_line && window(other.means, block) > window(own.means, block);
    };
    return top <= 2 * own.means[block] && !beaten_by(-1) && !beaten_by(1);
}

// What the skirts of returns on other Doppler lines add to an anchor's window.
float Survey::foreign_energy(const cf32* samples, const Anchor& at,
                             const std::vector<Return>& returns) const {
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
            r.contrast() > worth_a_null) {
            total += energy_around(samples, d_map.columns, std::lround(r.column), half);
        }
    }
    return (1 + point_sidelobes) * total;
}

// Jamming has much energy beyond the longest target, or at least beyond a point.
float Survey::score(const cf32* samples, int column, float excess, float level) const {
    const auto within = [&](float columns) {
        const int half = std::ceil(columns);
        return energy_around(samples, d_map.columns, column, half) - level * (2 * half + 1);
    };
    // Shape counts, and strength only until the shape is plain: strong targets are imperfect too.
    const auto weight = [&](float energy, float telling_share) {
        const float strength = std::log1p(std::min(energy / (level * d_window), 10.f));
        return std::min(energy, excess) > window_noise(level)
                   ? strength * std::min(energy / excess / telling_share, 1.f)
                   : 0;
    };
    const float point = within(1.5f * d_map.cell);
    const float body = within(longest_target * d_map.pulse + 2 * d_map.cell);
    const float past_body = excess - (1.002f + 0.3f * d_map.cell / d_map.pulse) * body;
    const float past_point = excess - (1 + point_sidelobes) * point;
    return weight(past_body, 0.1f) + 0.5f * weight(past_point, 0.3f) +
           0.03f * std::log1p(std::max(point, 0.f) / (level * d_window));
}

Survey::Line Survey::line_at(int row, int column) const {
    if (d_map.rows < 3 || d_rows[row].null.side) {
        return {0, 1};
    }
    cf32 sums[3] = {};
    const int half = d_half * Cfar::block;
    each_run(column, half, d_map.columns, [&](int first, int count) {
        for (int k = 0; k < 3; ++k) {
            sums[k] += inner(d_map.row(row + k - 1) + first, d_map.row(row) + first, count);
        }
    });
    const float own = sums[1].real() + 1e-30f, noise = d_map.cfar.floor() * 2 * half;
    const auto likeness = [&](int side) {
        const float next = energy_around(d_map.row(row + side), d_map.columns, column, half);
        return std::norm(sums[1 + side] / own) * own / std::max(next - noise, 1e-30f);
    };
    const float offset = doppler_offset(sums[0] / own, 1, sums[2] / own, d_doppler.lobe);
    return {std::clamp(offset, -0.49f, 0.49f), std::max(likeness(-1), likeness(1))};
}

void Survey::search(int row, const std::vector<Return>& returns, std::vector<Anchor>& out) {
    const Row& own = d_rows[row];
    const float row_level = level(own.means);
    // A row that is raised all along may be noise that repeats.
    const float raised = own.null.side ? 0 : std::log(row_level / d_map.cfar.floor());
    d_left.assign(own.means, own.means + d_blocks);
    for (int i = 0; i < windows_per_row; ++i) {
        const int block = index_of_largest(d_left.data(), d_blocks);
        if (d_left[block] < 0) {
            return;
        }
        each_run(block, 2 * d_half, d_blocks,
                 [&](int first, int count) { std::fill_n(&d_left[first], count, -1.f); });
        const float excess = window(own.means, block) - row_level * d_window;
        const bool stands_out = excess > window_noise(row_level) || (i == 0 && raised > 0.5f);
        if (!stands_out || !peaks_here(row, block)) {
            continue;
        }
        const cf32* samples = nulled_row(d_map, row, own.null, d_samples);
        const int column = strongest_column(samples, d_map.columns, block);
        const float from_null = std::abs(circular(column, own.null.column, d_map.columns));
        if (own.null.side && from_null < longest_target * d_map.pulse + 2 * d_map.cell) {
            continue; // what is left of the cancelled line itself
        }
        const Line line = line_at(row, column);
        const float bin = d_doppler.signed_bin(row) + line.offset;
        const bool like_ground = d_map.rows >= 8 && std::abs(bin) < 0.3f;
        const bool like_weather = d_doppler.lobe > 1 && line.purity < 0.85f;
        const float weight =
            (like_ground ? 0.6f : 1) * (like_weather ? 0.4f : 1) * (own.null.side ? 0.7f : 1);
        Anchor anchor{Anchor::spread, float(column), bin, 0, row_level, own.null};
        const float own_excess = excess - foreign_energy(samples, anchor, returns);
        anchor.score = weight * (score(samples, column, own_excess, row_level) + 0.15f * raised);
        out.push_back(anchor);
    }
}

std::vector<Anchor> Survey::candidates(const std::vector<Return>& returns) {
    const int strongest = index_of_largest(d_doppler.powers.data(), d_map.rows);
    for (int row = 0; row < d_map.rows; ++row) {
        prepare(row, row == strongest);
    }
    std::vector<Anchor> found;
    for (int row = 0; row < d_map.rows; ++row) {
        if (d_rows[row].searched) {
            search(row, returns, found);
        }
    }
    return found;
}

} // namespace gr::jamrec::dsp
