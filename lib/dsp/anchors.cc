#include "dsp/anchors.h"

#include "dsp/layout.h"
#include "dsp/returns.h"
#include "dsp/statistics.h"
#include "dsp/vector_ops.h"

namespace gr::jamrec::dsp {
namespace {

constexpr int windows_per_row = 4;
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

    //! Scores the strongest windows of a row by their energy outside their one strongest point,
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
            const float point = point_energy(row, column);
            const float spread = whole - level * samples - (1 + point_sidelobes) * point;
            const float contrast = (spread > noise ? spread : 0) + 0.002f * point;
            // A row that is raised all along may be noise that repeats; at zero Doppler, ground.
            const float score = contrast / (level * samples) + 0.3f * raised;
            const float bin = d_doppler.signed_bin(row) + offset(row, column);
            const bool still = d_map.rows >= 8 && std::abs(bin) < 0.3f;
            out.push_back({Anchor::spread, float(column), bin, still ? score / 4 : score, level});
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

    float point_energy(int row, int column) const {
        const int half = std::ceil(1.5f * d_map.cell);
        float total = 0;
        each_run(column - half, 2 * half + 1, d_map.columns,
                 [&](int first, int count) { total += energy(d_map.row(row) + first, count); });
        return total;
    }

    float offset(int row, int column) const {
        cf32 sums[3] = {};
        const int half = d_half * Cfar::block;
        each_run(column - half, 2 * half + 1, d_map.columns, [&](int first, int count) {
            for (int k = 0; k < 3; ++k) {
                sums[k] += inner(d_map.row(row + k - 1) + first, d_map.row(row) + first, count);
            }
        });
        const cf32 unit = 1 / (sums[1].real() + 1e-30f);
        return d_map.rows < 3 ? 0
                              : doppler_offset(sums[0] * unit, 1, sums[2] * unit, d_doppler.lobe);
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
        if (row == top || !doppler.diffuse[row]) {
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
        for (Anchor& other : spread) { // one look at a row of clutter is enough
            if (map.rows >= 8 && same_row(other, next.bin)) {
                other.score = std::min(other.score / 2, std::sqrt(other.score));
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
