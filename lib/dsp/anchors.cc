#include "dsp/anchors.h"

#include "dsp/layout.h"
#include "dsp/returns.h"
#include "dsp/statistics.h"
#include "dsp/vector_ops.h"

namespace gr::jamrec::dsp {
namespace {

constexpr int windows_per_row = 4;
constexpr float longest_target = 0.1f;    // pulse widths
constexpr float point_sidelobes = 0.012f; // energy that a lone target has outside two cells

// Calls visit(first, count) for the one or two runs that a stretch of a circle of n falls into.
template <class Visit>
void each_run(int first, int count, int n, Visit visit) {
    first = wrap(first, n);
    count = std::min(count, n);
    const int head = std::min(count, n - first);
    visit(first, head);
    if (head < count) {
        visit(0, count - head);
    }
}

class Survey {
public:
    Survey(const RangeDopplerMap& map, const DopplerRows& doppler)
        : d_map(map), d_doppler(doppler), d_blocks(map.cfar.blocks()),
          d_half(std::min<int>(std::ceil(0.7 * map.pulse / Cfar::block), (d_blocks - 1) / 2)) {}

    //! The lower quartile of a row, in stretches of an eighth of a window or more.
    float row_level(int row) const {
        const int group = std::max({1, d_half / 4, d_blocks / 256});
        std::vector<float> levels;
        for (int b = 0; b + group <= d_blocks; b += group) {
            levels.push_back(sum(d_map.cfar.means(wrap(row, d_map.rows)) + b, group) / group);
        }
        return std::max(d_map.cfar.floor(), noise_mean(levels, group * Cfar::block / d_map.cell));
    }

    //! Scores the strongest windows of a row by their energy outside their one strongest target,
    //! against the row's own level: jamming has much of that, targets and even clutter little.
    void spread_anchors(int row, std::vector<Anchor>& out) const {
        const float level = row_level(row), samples = (2 * d_half + 1) * Cfar::block;
        const float noise = 4.5f * level * std::sqrt(1.3f * samples * d_map.cell);
        std::vector<float> left(d_map.cfar.means(row), d_map.cfar.means(row) + d_blocks);
        for (int i = 0; i < windows_per_row; ++i) {
            const int block = std::max_element(left.begin(), left.end()) - left.begin();
            if (left[block] < 0) {
                return;
            }
            each_run(block - 2 * d_half, 4 * d_half + 1, d_blocks,
                     [&](int first, int count) { std::fill_n(&left[first], count, -1.f); });
            if (!is_window_peak(row, block)) {
                continue;
            }
            const float whole = window(row, block);
            const float raised = std::log(level / d_map.cfar.floor());
            if (whole < window(row - 1, block) || whole < window(row + 1, block) ||
                (whole - level * samples < noise && (i > 0 || raised < 0.5f))) {
                continue;
            }
            const int column = strongest_column(row, block);
            // Energy within `half` columns of the peak, less what the row's level explains.
            const auto within = [&](float half) {
                const int columns = std::ceil(half);
                return energy_around(row, column, columns) - level * (2 * columns + 1);
            };
            const float point = within(1.5f * d_map.cell);
            const float body = within(longest_target * d_map.pulse + 2 * d_map.cell);
            const float excess = whole - level * samples;
            const float sidelobes = 0.002f + 0.3f * d_map.cell / d_map.pulse;
            const auto strength = [&](float energy, float least) {
                return energy > least ? std::log1p(energy / (level * samples)) : 0;
            };
            const float past_point = excess - (1 + point_sidelobes) * point;
            const float unlike_point = std::clamp(3 * past_point / (excess + noise), 0.f, 1.f);
            // A row that is raised all along may be noise that repeats.
            float score = strength(excess - (1 + sidelobes) * body, noise) +
                          0.4f * unlike_point * strength(past_point, noise) +
                          0.03f * strength(point, 0) + 0.15f * raised;
            const Line line = line_at(row, column);
            const float bin = d_doppler.signed_bin(row) + line.offset;
            const bool like_ground = d_map.rows >= 8 && std::abs(bin) < 0.3f;
            const bool like_weather = d_doppler.lobe > 1 && line.purity < 0.85f;
            score *= (like_ground ? 0.6f : 1) * (like_weather ? 0.4f : 1);
            out.push_back({Anchor::spread, float(column), bin, score, level});
        }
    }

private:
    float window(int row, int block) const {
        const float* means = d_map.cfar.means(wrap(row, d_map.rows));
        float total = 0;
        each_run(block - d_half, 2 * d_half + 1, d_blocks,
                 [&](int first, int count) { total += sum(means + first, count); });
        return total * Cfar::block;
    }

    bool is_window_peak(int row, int block) const {
        const float* means = d_map.cfar.means(row);
        float top = 0;
        each_run(block - d_half, 2 * d_half + 1, d_blocks,
                 [&](int first, int count) { top = std::max(top, largest(means + first, count)); });
        return top <= 2 * means[block];
    }

    int strongest_column(int row, int block) const {
        const cf32* x = d_map.row(row);
        const int first = block * Cfar::block, end = std::min(first + Cfar::block, d_map.columns);
        const auto weaker = [](cf32 a, cf32 b) { return std::norm(a) < std::norm(b); };
        return std::max_element(x + first, x + end, weaker) - x;
    }

    float energy_around(int row, int column, int half) const {
        float total = 0;
        each_run(column - half, 2 * half + 1, d_map.columns,
                 [&](int first, int count) { total += energy(d_map.row(row) + first, count); });
        return total;
    }

    struct Line {
        float offset; //!< of its Doppler from the row's
        float purity; //!< 1 where the next row holds a copy of this one, as for a single Doppler
    };

    Line line_at(int row, int column) const {
        if (d_map.rows < 3) {
            return {0, 1};
        }
        cf32 sums[3] = {};
        const int half = d_half * Cfar::block;
        each_run(column - half, 2 * half + 1, d_map.columns, [&](int first, int count) {
            for (int k = 0; k < 3; ++k) {
                sums[k] += inner(d_map.row(row + k - 1) + first, d_map.row(row) + first, count);
            }
        });
        const float own = sums[1].real() + 1e-30f;
        const float offset = doppler_offset(sums[0] / own, 1, sums[2] / own, d_doppler.lobe);
        const int side = offset > 0 ? 1 : -1;
        const float noise = d_map.cfar.floor() * 2 * half;
        const float next = std::max(energy_around(row + side, column, half) - noise, 1e-30f);
        return {offset, std::norm(sums[1 + side] / own) * own / next};
    }

    const RangeDopplerMap& d_map;
    const DopplerRows& d_doppler;
    int d_blocks, d_half;
};

} // namespace

std::vector<Anchor> choose_anchors(const RangeDopplerMap& map, const DopplerRows& doppler,
                                   const std::vector<Return>& returns,
                                   std::optional<double> diffuse_delay) {
    const Survey survey(map, doppler);
    std::vector<Anchor> chosen;
    const auto widths_apart = [&](const Anchor& a, float column) {
        return std::abs(circular(a.column, column, map.columns)) / map.pulse;
    };
    const auto same_row = [&](const Anchor& a, float bin) {
        return std::abs(circular(a.bin, bin, map.rows)) < 0.4f + 0.4f * doppler.lobe;
    };
    const auto in_view = [&](float column, float bin) {
        return std::any_of(chosen.begin(), chosen.end(), [&](const Anchor& a) {
            return same_row(a, bin) && widths_apart(a, column) < 0.9f;
        });
    };
    const auto add_point = [&](const Return& r) {
        chosen.push_back({Anchor::point, r.column, r.row, 0, survey.row_level(std::lround(r.row))});
    };
    if (!returns.empty()) {
        add_point(returns.front());
    }

    std::optional<Anchor> diffuse;
    if (diffuse_delay) {
        const float column = *diffuse_delay / map.decimation;
        const int row =
            std::find(doppler.diffuse.begin() + map.rows / 3, doppler.diffuse.end(), true) -
            doppler.diffuse.begin();
        if (chosen.empty() || widths_apart(chosen.front(), column) > 0.25f) {
            diffuse = {Anchor::diffuse, column, float(doppler.signed_bin(row % map.rows)), 0,
                       map.cfar.floor()};
        }
    }

    std::vector<Anchor> spread;
    const int top =
        std::max_element(doppler.powers.begin(), doppler.powers.end()) - doppler.powers.begin();
    for (int row = 0; row < map.rows; ++row) {
        const float peak = largest(map.cfar.maxima(row), map.cfar.blocks());
        if (row == top || !doppler.diffuse[row] || peak > 20 * map.cfar.floor()) {
            survey.spread_anchors(row, spread);
        }
    }
    while (!spread.empty() && chosen.size() + diffuse.has_value() < shape::anchors) {
        const auto best = std::max_element(spread.begin(), spread.end(),
                                           [](auto& a, auto& b) { return a.score < b.score; });
        const Anchor next = *best;
        spread.erase(best);
        if (!in_view(next.column, next.bin)) {
            chosen.push_back(next);
        }
        // One look is enough at a row of clutter, or at a target that is spread in Doppler.
        for (Anchor& other : spread) {
            if (map.rows >= 8 &&
                (same_row(other, next.bin) || widths_apart(other, next.column) < longest_target)) {
                other.score *= 0.5f;
            }
        }
    }
    if (diffuse) {
        chosen.push_back(*diffuse);
    }
    for (const Return& r : returns) {
        if (chosen.size() < shape::anchors && r.contrast() > detection_threshold(map) &&
            !in_view(r.column, r.row)) {
            add_point(r);
        }
    }
    if (chosen.empty()) {
        chosen.push_back({Anchor::diffuse, 0, 0, 0, map.cfar.floor()});
    }
    return chosen;
}

} // namespace gr::jamrec::dsp
