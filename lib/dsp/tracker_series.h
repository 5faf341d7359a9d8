#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace gr::jamrec::dsp::tracking {

//! A least-squares line through some measurements.
struct Line {
    double time = 0;  //!< of their centre
    double value = 0; //!< at that time
    double slope = 0;
    double slope_error = 0; //!< one standard deviation
    double rms = 0;         //!< of the measurements about the line
    double span = 0;        //!< from the first measurement to the last

    double at(double when) const { return value + slope * (when - time); }
    double travel() const { return std::abs(slope) * span; }
    //! Whether a slope that differs by `change` would have shown. Glint does not average out as
    //! noise does, so `slope_error` is too hopeful for a short line.
    bool excludes(double change) const { return std::abs(change) * span > 0.08 + 5 * rms; }
};

//! The recent history of one quantity. Running sums give the line through any stretch of it in
//! constant time, so a slow pull-off costs no more to test for than a fast one.
class Series {
public:
    static constexpr int capacity = 2048;

    void push(double time, double value) {
        if (size() == capacity) {
            // Starting the sums afresh also keeps their rounding error bounded.
            const std::vector<Point> kept(d_points.begin() + capacity / 4, d_points.end());
            d_points.clear();
            for (const Point& point : kept) {
                push(point.time, point.value);
            }
        }
        Point point{time, value};
        if (!d_points.empty()) {
            const double t = time - d_points.front().time, y = value - d_points.front().value;
            const Point& sum = d_points.back();
            point = {time,           value,          sum.t + t,     sum.y + y,
                     sum.tt + t * t, sum.ty + t * y, sum.yy + y * y};
        }
        d_points.push_back(point);
    }

    int size() const { return static_cast<int>(d_points.size()); }
    double earliest() const { return d_points.front().value; }
    double latest() const { return d_points.back().value; }

    //! How many measurements were made at `when` or later.
    int count_since(double when) const {
        const auto earlier = [when](const Point& point) { return point.time < when; };
        return static_cast<int>(d_points.end() -
                                std::partition_point(d_points.begin(), d_points.end(), earlier));
    }

    //! Through measurements `first` to `end` - 1, of which there must be one at least.
    Line fit(int first, int end) const {
        const Point& a = d_points[std::max(first - 1, 0)]; // the first point's sums are zero
        const Point& b = d_points[end - 1];
        const double n = end - first, t = (b.t - a.t) / n, y = (b.y - a.y) / n;
        const double tt = std::max(b.tt - a.tt - n * t * t, 1e-6), ty = b.ty - a.ty - n * t * y;
        const double slope = n > 1 ? ty / tt : 0;
        const double squares = std::max(b.yy - a.yy - n * y * y - slope * ty, 0.0);
        const double rms = std::sqrt(squares / std::max(n - 2, 1.0));
        return {t + d_points.front().time,
                y + d_points.front().value,
                slope,
                std::max(rms, min_rms) / std::sqrt(tt),
                rms,
                b.time - d_points[first].time};
    }

    //! Through the last `count` measurements, or all if there are fewer.
    Line recent(int count) const { return fit(std::max(size() - count, 0), size()); }

    //! Whether the last `count` measurements leave a line of slope `reference` steadily, rather
    //! than by noise or in one jump, as when a track hops between the scatterers of one target.
    bool ramps(int count, double reference = 0) const {
        const Line whole = recent(count);
        const double slope = whole.slope - reference;
        if (std::abs(slope) < 6 * whole.slope_error ||
            whole.rms > 0.15 + 0.05 * std::abs(slope) * whole.span) {
            return false;
        }
        const int first = size() - count, parts = std::clamp(count / 5, 3, 6);
        for (int index = 0; index < parts; ++index) {
            const Line part =
                fit(first + index * count / parts, first + (index + 1) * count / parts);
            const double share = (part.slope - reference) / slope;
            const double noise = std::min(part.slope_error / std::abs(slope), 0.4);
            if (share < 0.3 - noise || share > 2 + noise) {
                return false;
            }
        }
        return true;
    }

    //! Whether the last `count` measurements are plateaus, with three jumps or more of one sign.
    bool is_staircase(int count) const {
        constexpr double least_jump = 0.2, plateau_rms = 0.07;
        std::vector<double> changes;
        for (int index = std::max(size() - count, 0) + 1; index < size(); ++index) {
            changes.push_back(d_points[index].value - d_points[index - 1].value);
        }
        const auto middle = changes.begin() + changes.size() / 2;
        std::nth_element(changes.begin(), middle, changes.end());
        int up = 0, down = 0;
        double squares = 0;
        for (const double change : changes) {
            const double jump = change - *middle;
            up += jump > least_jump;
            down += jump < -least_jump;
            squares += std::abs(jump) > least_jump ? 0 : jump * jump;
        }
        return std::max(up, down) >= 3 + 3 * std::min(up, down) &&
               squares < plateau_rms * plateau_rms * changes.size();
    }

private:
    //! Interpolation bias, in cells, which no averaging removes.
    static constexpr double min_rms = 0.02;

    struct Point {
        double time, value;
        double t = 0, y = 0, tt = 0, ty = 0, yy = 0;
    };
    std::vector<Point> d_points;
};

} // namespace gr::jamrec::dsp::tracking
