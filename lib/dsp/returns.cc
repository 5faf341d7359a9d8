#include "dsp/returns.h"

#include "dsp/pulse.h"
#include "dsp/statistics.h"
#include "dsp/vector_ops.h"

#include <array>

namespace gr::jamrec::dsp {
namespace {

constexpr int taps = 12, phases = 8; // the interpolator between columns
constexpr int most_peaks = 96, most_cleaned = 10;
constexpr float clean_contrast = 100;  // weaker returns hide nothing
constexpr float clean_residue = 0.07f; // amplitude that an imperfect subtraction may leave
constexpr int patch_cells = 6, response_steps = 64;

const auto interpolator = [] {
    std::array<std::array<float, taps>, phases> table{};
    for (int phase = 0; phase < phases; ++phase) {
        for (int tap = 0; tap < taps; ++tap) {
            const double x = tap - (taps / 2 - 1) - double(phase) / phases + 1e-9;
            table[phase][tap] = std::sin(pi * x) / (pi * x) * std::cos(pi * x / (taps + 1));
        }
    }
    return table;
}();

const auto response_table = [] {
    std::array<float, (patch_cells + 2) * response_steps> table{};
    for (std::size_t i = 0; i < table.size(); ++i) {
        table[i] = range_response(float(i) / response_steps);
    }
    return table;
}();

struct Point {
    Return at;
    int bin;
    cf32 amplitude; //!< in that bin's row, were it centred there
};

class Fitter {
public:
    Fitter(RangeDopplerMap& map, const DopplerRows& doppler) : d_map(map), d_doppler(doppler) {}

    //! The point that best explains the map near a cell.
    Point fit(const Return& near) const {
        const int bin = nearest_bin(near.row), start = std::lround(near.column) * phases;
        // Climb in eighths of a column.
        const auto height = [&](int eighth) { return std::norm(between(bin, eighth)); };
        int eighth = start;
        float before = height(start - 1), at = height(start), after = height(start + 1);
        for (; after > at && eighth < start + phases; after = height(++eighth + 1)) {
            before = at, at = after;
        }
        for (; before > at && eighth > start - phases; before = height(--eighth - 1)) {
            after = at, at = before;
        }
        Point point{near, bin, between(bin, eighth)};
        point.at.column = (eighth + vertex(before, at, after)) / phases;
        point.at.row = bin;
        if (d_map.rows >= 3) {
            const cf32 below = between(bin - 1, eighth), above = between(bin + 1, eighth);
            const float offset = doppler_offset(below, point.amplitude, above, d_doppler.lobe);
            const float g[] = {weight(offset, -1), weight(offset, 0), weight(offset, 1)};
            point.amplitude = (g[0] * below + g[1] * point.amplitude + g[2] * above) /
                              (g[0] * g[0] + g[1] * g[1] + g[2] * g[2]);
            point.at.row += offset;
        }
        point.at.power = std::norm(point.amplitude);
        return point;
    }

    //! Adds `sign` times the point's response to the map.
    void add(const Point& point, float sign) {
        const int bin = point.bin;
        const auto [first, count] = columns_near(point.at, patch_cells);
        d_shape.resize(count);
        std::optional<float> shaped_at;
        for (int k = -rows_near(); k <= rows_near(); ++k) {
            const cf32 gain = sign * weight(point.at.row - bin, k) * point.amplitude *
                              std::conj(alias_phase(bin + k, point.at.column));
            const float peak = point.at.column + alias_shift(bin + k);
            for (int i = 0; shaped_at != peak && i < count; ++i) {
                const float cells = std::abs(first + i - peak) / d_map.cell;
                d_shape[i] = response_table[int(cells * response_steps + 0.5f)];
            }
            shaped_at = peak;
            cf32* row = d_map.row(bin + k);
            const int at = wrap(first, d_map.columns), head = std::min(count, d_map.columns - at);
            add_scaled(d_shape.data(), gain, row + at, head);
            if (head < count) {
                add_scaled(d_shape.data() + head, gain, row, count - head);
            }
        }
    }

    //! The clearest cell that is left within a subtracted point's main lobe and just beyond.
    Return residue(const Return& around) const {
        Return best{0, 0, 0, around.background};
        float best_claim = 0;
        const int bin = std::lround(around.row);
        const auto [first, count] = columns_near(around, 3);
        for (int k = -rows_near(); k <= rows_near(); ++k) {
            const cf32* row = d_map.row(bin + k);
            // A row nearby may hold clutter that the point's own does not.
            const float background = std::max(
                around.background, d_map.cfar.background(wrap(bin + k, d_map.rows),
                                                         wrap(first + count / 2, d_map.columns)));
            for (int column = first; column < first + count; ++column) {
                const float power = std::norm(row[wrap(column, d_map.columns)]);
                // A neighbour also spoils the fit, which leaves something at the point itself.
                const bool itself = std::abs(bin + k - around.row) < 1 &&
                                    std::abs(column - around.column) < 0.7f * d_map.cell;
                const float claim = (itself ? 0.3f : 1) * power / background;
                if (claim > best_claim) {
                    best_claim = claim;
                    best = {float(column), float(bin + k), power, background};
                }
            }
        }
        return best;
    }

private:
    int nearest_bin(float row) const {
        return d_doppler.signed_bin(wrap(std::lround(row), d_map.rows));
    }
    int rows_near() const { return std::min(d_doppler.lobe + 2, (d_map.rows - 1) / 2); }
    std::pair<int, int> columns_near(const Return& at, int cells) const {
        const int first = std::ceil(at.column - cells * d_map.cell);
        return {first, std::min(int(at.column + cells * d_map.cell) - first, d_map.columns)};
    }
    float weight(float offset, int k) const {
        return (k % 2 ? -1 : 1) * d_doppler.response(offset - k);
    }

    // The map holds a bin past half the PRF as its alias, which turns once more over the row. That
    // is a shift in frequency, and so in a chirp's range.
    int turns(int bin) const {
        return (bin - d_doppler.signed_bin(wrap(bin, d_map.rows))) / d_map.rows;
    }
    float alias_shift(int bin) const { return -turns(bin) * d_map.coupling; }
    cf32 alias_phase(int bin, float column) const {
        const float centre = (column + d_map.pulse / 2) / d_map.columns;
        return turns(bin) ? std::polar(1.f, float(-2 * pi * turns(bin) * centre)) : 1;
    }

    cf32 between(int bin, int eighth) const {
        const bool aliased = bin != d_doppler.signed_bin(wrap(bin, d_map.rows));
        eighth += aliased ? std::lround(phases * alias_shift(bin)) : 0;
        const int phase = eighth & (phases - 1);
        const cf32* row = d_map.row(bin);
        const int at = wrap((eighth - phase) / phases - (taps / 2 - 1), d_map.columns);
        cf32 sums[4] = {}; // one sum would wait on itself
#pragma GCC unroll 12
        for (int tap = 0; tap < taps; ++tap) {
            sums[tap % 4] += interpolator[phase][tap] * row[wrap(at + tap, d_map.columns)];
        }
        const cf32 value = (sums[0] + sums[1]) + (sums[2] + sums[3]);
        return aliased ? value * alias_phase(bin, float(eighth) / phases) : value;
    }

    RangeDopplerMap& d_map;
    const DopplerRows& d_doppler;
    std::vector<cf32> d_shape;
};

float log_cells(const RangeDopplerMap& map) { return std::log(map.rows * map.columns / map.cell); }

} // namespace

float detection_threshold(const RangeDopplerMap& map) { return log_cells(map) + 9; }

float doppler_offset(cf32 below, cf32 at, cf32 above, int lobe) {
    // Jacobsen's estimator, which is exact for this family of tapers once scaled by the lobe.
    const cf32 curve = 2.f * at - below - above;
    const float offset = lobe * ((below - above) * std::conj(curve)).real();
    return std::clamp(offset / (std::norm(curve) + 1e-30f), -0.7f, 0.7f);
}

std::vector<Return> find_returns(RangeDopplerMap& map, const DopplerRows& doppler) {
    std::vector<Return> peaks = map.peaks(std::max(log_cells(map) - 3.5f, 5.f), most_peaks);
    sort_by_power(peaks);

    Fitter fitter(map, doppler);
    std::vector<Point> cleaned;
    std::vector<Return> found;
    const auto subtract = [&](const Point& point) {
        fitter.add(point, -1);
        cleaned.push_back(point);
    };
    const auto refit = [&](Point& point) {
        fitter.add(point, 1);
        point = fitter.fit(point.at);
        fitter.add(point, -1);
    };
    for (const Return& peak : peaks) {
        Point point = fitter.fit(peak);
        if (point.at.contrast() < clean_contrast || cleaned.size() >= most_cleaned) {
            found.push_back(point.at);
            continue;
        }
        subtract(point);
        const Return left = fitter.residue(point.at);
        point.at.residue = cleaned.back().at.residue = left.power;
        if (left.contrast() > detection_threshold(map) &&
            left.power > clean_residue * clean_residue * point.at.power) {
            subtract(fitter.fit(left));
            Point &first = cleaned[cleaned.size() - 2], &second = cleaned.back();
            for (int turn = 0; turn < 6; ++turn) {
                refit(turn % 2 ? second : first);
            }
            // Two points too close to tell apart can grow without bound as they cancel.
            if (std::max(first.at.power, second.at.power) > 6 * point.at.power) {
                fitter.add(first, 1);
                fitter.add(second, 1);
                cleaned.resize(cleaned.size() - 2);
                subtract(point);
            }
        }
    }
    for (const Point& point : cleaned) {
        fitter.add(point, 1);
        found.push_back(point.at);
    }
    map.cfar.drop_sidelobes(found, doppler.lobe, clean_residue);
    keep_clearest(found, found.size());
    return found;
}

} // namespace gr::jamrec::dsp
