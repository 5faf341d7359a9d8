#include "dsp/cfar.h"

#include "dsp/simd.h"
#include "dsp/statistics.h"
#include "dsp/vector_ops.h"

namespace gr::jamrec::dsp {
namespace {

constexpr int zone_cells = 128;       // the stretch of a row that shares one background
constexpr int floor_blocks = 768;     // enough for the floor to 2%
constexpr float clutter_onset = 1.4f; // a zone under this many floors is taken to be noise
constexpr float unmeasured = -1;

// Halves the arrays four times over, which vectorises where a sum within each block would not.
JAMREC_SIMD void summarise(const float* power, int blocks, float* means, float* maxima) {
    constexpr int run = 32;
    float sums[2][run * Cfar::block / 2], tops[2][run * Cfar::block / 2];
    for (int first = 0; first < blocks; first += run) {
        const int count = std::min(run, blocks - first);
        const float *sum_in = power + first * Cfar::block, *top_in = sum_in;
        for (int width = Cfar::block / 2, turn = 0; width; width /= 2, turn ^= 1) {
            float* sum_out = width > 1 ? sums[turn] : means + first;
            float* top_out = width > 1 ? tops[turn] : maxima + first;
#pragma omp simd
            for (long i = 0; i < count * width; ++i) {
                const float a = top_in[2 * i], b = top_in[2 * i + 1];
                sum_out[i] = 0.5f * (sum_in[2 * i] + sum_in[2 * i + 1]);
                top_out[i] = a > b ? a : b;
            }
            sum_in = sum_out;
            top_in = top_out;
        }
    }
}

} // namespace

Cfar::Cfar(int rows, int columns, double cell, double reach)
    : d_rows(rows), d_columns(columns), d_blocks((columns + block - 1) / block),
      d_zones(std::max(1, int(columns / (zone_cells * cell)))), d_cell(cell), d_reach(reach),
      d_means(std::size_t(rows) * d_blocks), d_maxima(d_means.size()),
      d_zone_levels(std::size_t(rows) * d_zones) {}

void Cfar::measure(int row, const float* power) {
    const std::size_t first = std::size_t(row) * d_blocks;
    const int whole = d_columns / block, rest = d_columns % block;
    summarise(power, whole, &d_means[first], &d_maxima[first]);
    if (rest) {
        d_means[first + whole] = sum(power + whole * block, rest) / rest;
        d_maxima[first + whole] = largest(power + whole * block, rest);
    }
}

void Cfar::settle(float least) {
    d_scratch.clear();
    const double step = std::max(1.0, double(d_means.size()) / floor_blocks + 0.382);
    for (double i = 0; i < d_means.size(); i += step) {
        d_scratch.push_back(d_means[std::size_t(i)]);
    }
    d_floor = std::max(least, noise_mean(d_scratch, block / (1.2 * d_cell)));
    std::fill(d_zone_levels.begin(), d_zone_levels.end(), unmeasured);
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
    const int before = int(std::floor((column + 0.5) * d_zones / d_columns - 0.5));
    const float level = std::max(zone_level(row, wrap(before, d_zones)),
                                 zone_level(row, wrap(before + 1, d_zones)));
    return level > clutter_onset * d_floor ? level : d_floor;
}

std::vector<Return> Cfar::peaks(const Lookup& power, float threshold, std::size_t limit) const {
    std::vector<Return> found;
    const auto is_peak = [&](int row, int column, float value) {
        return value > power(row, wrap(column - 1, d_columns)) &&
               value >= power(row, wrap(column + 1, d_columns)) &&
               (d_rows == 1 || (value >= power(wrap(row - 1, d_rows), column) &&
                                value >= power(wrap(row + 1, d_rows), column)));
    };
    for (int row = 0; row < d_rows; ++row) {
        const float* tops = maxima(row);
        for (int b = 0; b < d_blocks; ++b) {
            if (tops[b] < threshold * d_floor) {
                continue;
            }
            const float around = background(row, b * block), least = threshold * around;
            const int end = tops[b] < least ? 0 : std::min((b + 1) * block, d_columns);
            for (int column = b * block; column < end; ++column) {
                const float value = power(row, column);
                if (value >= least && is_peak(row, column, value)) {
                    found.push_back({float(column), float(row), value, around});
                }
            }
        }
    }
    keep_clearest(found, limit);
    return found;
}

void Cfar::drop_sidelobes(std::vector<Return>& returns, int lobe, float worst) const {
    sort_by_power(returns);
    std::vector<Return> kept;
    for (const Return& weak : returns) {
        const auto explains = [&](const Return& strong) {
            const float apart = std::abs(circular(weak.column, strong.column, d_columns));
            if (apart > d_reach) {
                return false;
            }
            const float cells = apart / d_cell;
            const float bins = std::abs(circular(weak.row, strong.row, d_rows));
            if (cells < 0.7f && bins < 0.7f) {
                return true;
            }
            const float in_range = 0.4f / (cells + 1e-3f) + 2 * d_cell / d_reach;
            float in_doppler = 0.5f * lobe * lobe / (bins + 1e-3f);
            for (int order = 1; order < lobe; ++order) {
                in_doppler /= bins * bins + 1e-3f;
            }
            const float share = std::min(in_range, 1.f) * std::min(in_doppler + 1e-3f, 1.f);
            const float sidelobe = std::min(share, worst) * std::sqrt(strong.power);
            return std::sqrt(weak.power) < sidelobe + 2.5f * std::sqrt(weak.background);
        };
        if (std::none_of(kept.begin(), kept.end(), explains)) {
            kept.push_back(weak);
        }
    }
    returns = std::move(kept);
}

std::vector<Return> Cfar::detect(const float* map, float threshold, std::size_t limit) {
    for (int row = 0; row < d_rows; ++row) {
        measure(row, map + std::size_t(row) * d_columns);
    }
    settle(1e-12f * largest(d_maxima.data(), d_maxima.size()) + 1e-36f);
    const Lookup power = [&](int row, int column) {
        return map[std::size_t(wrap(row, d_rows)) * d_columns + wrap(column, d_columns)];
    };
    std::vector<Return> found = peaks(power, threshold, 8 * limit);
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

void keep_clearest(std::vector<Return>& returns, std::size_t limit) {
    const auto end = returns.begin() + std::min(limit, returns.size());
    std::partial_sort(returns.begin(), end, returns.end(),
                      [](const Return& a, const Return& b) { return a.contrast() > b.contrast(); });
    returns.erase(end, returns.end());
}

void sort_by_power(std::vector<Return>& returns) {
    std::sort(returns.begin(), returns.end(),
              [](const Return& a, const Return& b) { return a.power > b.power; });
}

} // namespace gr::jamrec::dsp
