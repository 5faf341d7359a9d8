#include "dsp/cfar.h"

#include "dsp/lanes.h"
#include "dsp/simd.h"
#include "dsp/statistics.h"
#include "dsp/vector_ops.h"

namespace gr::jamrec::dsp {
namespace {

constexpr int zone_cells = 128;       // the stretch of a row that shares one background
constexpr int floor_blocks = 768;     // enough for the floor to 2%
constexpr float clutter_onset = 1.4f; // a zone under this many floors is taken to be noise

// Reduces `width` vectors to one, whose lane i is what vector i reduces to.
template <class L, class Combine>
typename L::Real across(typename L::Real (&x)[L::width], Combine combine) {
#pragma GCC unroll 4
    for (int count = L::width / 2; count; count /= 2) {
#pragma GCC unroll 8
        for (int i = 0; i < count; ++i) {
            x[i] = combine(L::template alternate<0>(x[2 * i], x[2 * i + 1]),
                           L::template alternate<1>(x[2 * i], x[2 * i + 1]));
        }
    }
    return x[0];
}

template <class L>
typename L::Real powers_at(const float* x) {
    return L::read(x);
}
template <class L>
typename L::Real powers_at(const cf32* x) {
    return L::load(x).power();
}
float power_of(float x) { return x; }
float power_of(cf32 x) { return std::norm(x); }

// `blocks` is no less than `most_lanes`.
template <class Cell>
void summarise_blocks(const Cell* row, int blocks, float* means, float* maxima) {
    with_lanes([&](auto width) {
        using L = typename decltype(width)::Lanes;
        using Real = typename L::Real;
        constexpr int W = L::width;
        for (int next = 0; next < blocks; next += W) {
            const int first = std::min(next, blocks - W);
            Real sums[W], tops[W];
#pragma GCC unroll 16
            for (int i = 0; i < W; ++i) {
                const Cell* cells = row + (first + i) * Cfar::block;
                sums[i] = tops[i] = powers_at<L>(cells);
                for (int more = W; more < Cfar::block; more += W) {
                    const Real part = powers_at<L>(cells + more);
                    sums[i] += part, tops[i] = greater(tops[i], part);
                }
            }
            const Real total = across<L>(sums, [](Real a, Real b) { return a + b; });
            L::write(total / float(Cfar::block), means + first);
            L::write(across<L>(tops, greater), maxima + first);
        }
    });
}

struct Skirt {
    float rows, columns, cell, reach, worst;
    int lobe;

    //! The greatest amplitude that any of `count` stronger returns may have at a place.
    JAMREC_SIMD float height(const Return& at, const float* strong_columns,
                             const float* strong_rows, const float* amplitudes, int count) const {
        const Skirt s = *this;
        const float column = at.column, row = at.row, second = lobe > 1, third = lobe > 2;
        float top = -INFINITY;
#pragma omp simd reduction(max : top)
        for (int i = 0; i < count; ++i) {
            const float apart = std::abs(circular(column, strong_columns[i], s.columns));
            const float bins = std::abs(circular(row, strong_rows[i], s.rows)),
                        cells = apart / s.cell;
            const float in_range = 0.4f / (cells + 1e-3f) + 2 * s.cell / s.reach;
            const float fall = bins * bins + 1e-3f;
            const float falls = (1 - second + second * fall) * (1 - third + third * fall);
            const float in_doppler = 0.5f * s.lobe * s.lobe / ((bins + 1e-3f) * falls) + 1e-3f;
            const float share = (in_range < 1 ? in_range : 1) * (in_doppler < 1 ? in_doppler : 1);
            float height = (share < s.worst ? share : s.worst) * amplitudes[i];
            height = (cells < 0.7f) & (bins < 0.7f) ? INFINITY : height;
            height = apart > s.reach ? -INFINITY : height;
            top = height > top ? height : top;
        }
        return top;
    }
};

} // namespace

Cfar::Cfar(int rows, int columns, double cell, double reach)
    : d_rows(rows), d_columns(columns), d_blocks((columns + block - 1) / block),
      d_zones(std::max(1, int(columns / (zone_cells * cell)))), d_cell(cell), d_reach(reach),
      d_zones_a_column(double(d_zones) / columns), d_means(std::size_t(rows) * d_blocks),
      d_maxima(d_means.size()), d_zone_levels(std::size_t(rows) * d_zones) {}

template <class Cell>
void Cfar::summarise(const Cell* row, float* means, float* maxima) const {
    int done = d_columns / block;
    if (done >= most_lanes) {
        summarise_blocks(row, done, means, maxima);
    } else {
        done = 0;
    }
    for (; done < d_blocks; ++done) {
        const int count = std::min(block, d_columns - done * block);
        float total = 0, top = 0;
        for (int i = 0; i < count; ++i) {
            const float power = power_of(row[done * block + i]);
            total += power, top = std::max(top, power);
        }
        means[done] = total / count, maxima[done] = top;
    }
}

template void Cfar::summarise(const float*, float*, float*) const;
template void Cfar::summarise(const cf32*, float*, float*) const;

void Cfar::settle(float least) {
    d_scratch.clear();
    const double step = std::max(1.0, double(d_means.size()) / floor_blocks + 0.382);
    for (double i = 0; i < d_means.size(); i += step) {
        d_scratch.push_back(d_means[std::size_t(i)]);
    }
    d_floor = std::max(least, noise_mean(d_scratch, block / (1.2 * d_cell)));
}

float Cfar::zone_level(int row, int zone) const {
    float& level = d_zone_levels[std::size_t(row) * d_zones + zone];
    if (level == unmeasured) {
        const auto edge = [&](long z) { return means(row) + z * d_blocks / d_zones; };
        // A median takes far longer than a mean, and only that of a raised zone is ever used.
        const int count = edge(zone + 1) - edge(zone);
        level = sum(edge(zone), count) / count;
        if (level > 0.9f * clutter_onset * d_floor) {
            d_scratch.assign(edge(zone), edge(zone + 1));
            level = quantile(d_scratch, 0.5);
        }
    }
    return level;
}

float Cfar::background(int row, int column) const {
    // The greater of the two nearest zones, so that the edge of a patch of clutter is no return.
    const int before = int((column + 0.5) * d_zones_a_column + 0.5) - 1;
    const float level = std::max(zone_level(row, wrap(before, d_zones)),
                                 zone_level(row, wrap(before + 1, d_zones)));
    return level > clutter_onset * d_floor ? level : d_floor;
}

template <class Cell>
std::vector<Return> Cfar::peaks(const Cell* map, long pitch, float threshold,
                                std::size_t limit) const {
    std::vector<Return> found;
    float bar = threshold; // rises once the list is full
    for (int row = 0; row < d_rows; ++row) {
        const Cell *own = map + row * pitch, *below = map + wrap(row - 1, d_rows) * pitch,
                   *above = map + wrap(row + 1, d_rows) * pitch;
        const float* tops = maxima(row);
        for (int b = 0; (b = first_reaching(tops, b, d_blocks, bar * d_floor)) < d_blocks; ++b) {
            const float around = background(row, b * block), least = bar * around;
            const int end = tops[b] < least ? 0 : std::min((b + 1) * block, d_columns);
            for (int column = b * block; column < end; ++column) {
                const float value = power_of(own[column]);
                if (value >= least && value >= power_of(below[column]) &&
                    value >= power_of(above[column]) &&
                    value > power_of(own[column ? column - 1 : d_columns - 1]) &&
                    value >= power_of(own[column + 1 < d_columns ? column + 1 : 0])) {
                    found.push_back({float(column), float(row), value, around});
                }
            }
            if (found.size() >= 2 * limit) {
                keep_clearest(found, limit);
                bar = found.back().contrast();
            }
        }
    }
    keep_clearest(found, limit);
    return found;
}

template std::vector<Return> Cfar::peaks(const cf32*, long, float, std::size_t) const;

void Cfar::drop_sidelobes(std::vector<Return>& returns, int lobe, float worst) const {
    sort_by_power(returns);
    const Skirt skirt{float(d_rows), float(d_columns), float(d_cell), float(d_reach), worst, lobe};
    std::vector<float> columns, rows, amplitudes;
    std::vector<Return> kept;
    for (const Return& weak : returns) {
        const float amplitude = std::sqrt(weak.power);
        if (amplitude - 2.5f * std::sqrt(weak.background) >=
            skirt.height(weak, columns.data(), rows.data(), amplitudes.data(), kept.size())) {
            kept.push_back(weak);
            columns.push_back(weak.column), rows.push_back(weak.row),
                amplitudes.push_back(amplitude);
        }
    }
    returns = std::move(kept);
}

std::vector<Return> Cfar::detect(const float* map, float threshold, std::size_t limit) {
    for (int row = 0; row < d_rows; ++row) {
        measure(row, map + std::size_t(row) * d_columns);
    }
    settle(1e-12f * largest(d_maxima.data(), d_maxima.size()) + 1e-36f);
    const auto power = [&](int row, int column) {
        return map[std::size_t(wrap(row, d_rows)) * d_columns + wrap(column, d_columns)];
    };
    std::vector<Return> found = peaks(map, d_columns, threshold, 8 * limit);
    for (Return& peak : found) {
        const auto at = [&, row = int(peak.row), column = int(peak.column)](int down, int along) {
            return decibels(power(row + down, column + along) / peak.power);
        };
        peak.column += vertex(at(0, -1), 0, at(0, 1));
        peak.row += vertex(at(-1, 0), 0, at(1, 0));
    }
    drop_sidelobes(found, 1, 0.3f); // the map's tapers are unknown: allow for none
    found.resize(std::min(found.size(), limit));
    return found;
}

int strongest_column(const cf32* row, int columns, int block) {
    const int first = block * Cfar::block, end = std::min(first + Cfar::block, columns);
    const auto weaker = [](cf32 a, cf32 b) { return std::norm(a) < std::norm(b); };
    return std::max_element(row + first, row + end, weaker) - row;
}

void keep_clearest(std::vector<Return>& returns, std::size_t limit) {
    std::sort(returns.begin(), returns.end(), [](const Return& a, const Return& b) {
        return double(a.power) * b.background > double(b.power) * a.background;
    });
    returns.resize(std::min(limit, returns.size()));
}

void sort_by_power(std::vector<Return>& returns) {
    std::sort(returns.begin(), returns.end(),
              [](const Return& a, const Return& b) { return a.power > b.power; });
}

} // namespace gr::jamrec::dsp
