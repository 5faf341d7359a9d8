#include "dsp/resample.h"

#include "dsp/statistics.h"
#include "dsp/vector_ops.h"

#include <stdexcept>

namespace gr::jamrec::dsp {
namespace {

constexpr int short_run = 12; // the vector loops do not pay below this

// Calls visit(pixel, first sample, samples, share of the first, share of the last).
template <class Visit>
void each_pixel(int n, Axis axis, Visit visit) {
    const double width = std::abs(axis.step);
    double low = std::min(axis.start, axis.start + axis.step * axis.count) + 0.5;
    low -= n * std::floor(low / n);
    for (int i = 0; i < axis.count; ++i) {
        const double high = low + width;
        const int first = int(low), last = std::max(first, int(high - 1e-9));
        visit(axis.step > 0 ? i : axis.count - 1 - i, first < n ? first : 0, last - first + 1,
              float(std::min<double>(first + 1, high) - low), float(high - last));
        low = high < n ? high : std::fmod(high, n);
    }
}

} // namespace

void resample_mean(const float* x, int n, Axis axis, float* out) {
    const float scale = 1 / std::abs(axis.step);
    each_pixel(n, axis, [&](int pixel, int at, int count, float head, float tail) {
        float total = head * x[at];
        if (count > short_run && at + count <= n) {
            total += sum(x + at + 1, count - 2) + tail * x[at + count - 1];
        } else {
            for (int i = 1; i < count; ++i) {
                at = at + 1 == n ? 0 : at + 1;
                total += (i + 1 < count ? 1 : tail) * x[at];
            }
        }
        out[pixel] = total * scale;
    });
}

void resample_max(const float* x, int n, Axis axis, float* out) {
    each_pixel(n, axis, [&](int pixel, int at, int count, float, float) {
        float top = x[at];
        if (count > short_run && at + count <= n) {
            top = largest(x + at, count);
        } else {
            for (int i = 1; i < count; ++i) {
                at = at + 1 == n ? 0 : at + 1;
                top = std::max(top, x[at]);
            }
        }
        out[pixel] = top;
    });
}

std::vector<Share> shares(int n, Axis axis) {
    std::vector<Share> all;
    all.reserve(axis.count * (std::abs(axis.step) + 2));
    each_pixel(n, axis, [&](int pixel, int at, int count, float head, float tail) {
        for (int i = 0; i < count; ++i) {
            const float part = i == 0 ? head : i + 1 < count ? 1 : tail;
            all.push_back({pixel, wrap(at + i, n), float(part / std::abs(axis.step))});
        }
    });
    return all;
}

float log_scale(float* x, int n, float noise) {
    const float peak = largest(x, n), top = std::max(peak, 16 * noise);
    const float bottom = std::max(noise, top * 1e-4f);
    log_compress(x, 1 / bottom, 1 / std::log1p(top / bottom), n);
    return decibels(peak / noise);
}

void amplitude_scale(float* x, int n) {
    const float scale = 1 / (largest(x, n) + 1e-30f);
    for (int i = 0; i < n; ++i) {
        x[i] = std::sqrt(x[i] * scale);
    }
}

float* Scalars::take(int count) {
    if (count > d_end - d_at) {
        throw std::logic_error("more scalars than the layout has room for");
    }
    return (d_at += count) - count;
}

void Scalars::put_ratio(float ratio) { put(std::clamp(decibels(ratio) / 30, -2.f, 4.f)); }

void Scalars::put_soft(float value, float knee) {
    put(std::copysign(0.5f * std::log1p(std::abs(value) / knee), value));
}

void Scalars::put_deviations(const float* powers, int count, float level, float deviation) {
    float* values = take(count);
    for (int i = 0; i < count; ++i) {
        values[i] = powers[i] - level;
    }
    log_compress(values, 1 / (4 * deviation), 0.7f, count);
}

void Scalars::put_shape(const float* powers, int count) {
    float* values = take(count);
    std::copy_n(powers, count, values);
    log_compress(values, 1e5f / (largest(values, count) + 1e-20f), 1 / std::log(1e5f), count);
}

} // namespace gr::jamrec::dsp
