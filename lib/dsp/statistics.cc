#include "dsp/statistics.h"

#include "dsp/simd.h"
#include "dsp/vector_ops.h"

#include <cstdint>
#include <cstring>

namespace gr::jamrec::dsp {
namespace {

// Counting the lesser values takes no branches, and for a few hundred is quicker than sorting.
JAMREC_SIMD void count_lesser(const float* __restrict x, int n, int* __restrict counts) {
    constexpr int run = 64;
    for (int first = 0; first < n; first += run) {
        int lesser[run] = {};
        for (int other = 0; other < n; ++other) {
#pragma omp simd
            for (int i = 0; i < run; ++i) {
                lesser[i] += x[other] < x[first + i];
            }
        }
        std::copy_n(lesser, run, counts + first);
    }
}

// Integers in the same order as the floats. Doing it again gives the float's bits back.
std::int32_t ordered(std::int32_t bits) { return bits ^ ((bits >> 31) & INT32_MAX); }

// Bisection by counting takes no branches, and is several times as quick as std::nth_element on
// many values.
JAMREC_SIMD float value_of_rank(const float* x, int n, int rank) {
    std::int64_t low = INT32_MIN;
    for (std::int64_t step = std::int64_t(1) << 31; step; step /= 2) {
        const std::int32_t bar = low + step;
        int lesser = 0;
        for (int i = 0; i < n; ++i) {
            std::int32_t bits;
            std::memcpy(&bits, x + i, sizeof bits);
            lesser += ordered(bits) < bar;
        }
        low += lesser <= rank ? step : 0;
    }
    const std::int32_t bits = ordered(low);
    float value;
    std::memcpy(&value, &bits, sizeof value);
    return value;
}

} // namespace

float quantile(const std::vector<float>& values, double fraction) {
    constexpr int few = 64;
    const int size = values.size(), rank = fraction * (size - 1) + 0.5;
    if (size > few) {
        return value_of_rank(values.data(), size, rank);
    }
    float some[few];
    std::copy(values.begin(), values.end(), some);
    std::nth_element(some, some + rank, some + size);
    return some[rank];
}

std::vector<float> ranked(const std::vector<float>& values, int count) {
    constexpr int most = 256, room = most + 128;
    const double step = std::max(1.0, double(values.size()) / most);
    float some[room] = {}, sorted[room];
    float least = values[0];
#pragma omp simd reduction(min : least)
    for (std::size_t i = 0; i < values.size(); ++i) {
        least = values[i] < least ? values[i] : least;
    }
    some[0] = least, some[1] = largest(values.data(), values.size());
    int size = 2, ranks[room];
    for (double i = 0; i < values.size(); i += step) {
        some[size++] = values[std::size_t(i)];
    }
    count_lesser(some, size, ranks);
    std::fill_n(sorted, size, NAN);
    for (int i = 0; i < size; ++i) {
        sorted[ranks[i]] = some[i];
    }
    std::vector<float> out(count);
    for (int i = 0; i < count; ++i) {
        int rank = i * (size - 1) / (count - 1);
        while (rank && std::isnan(sorted[rank])) { // equal values share their first place
            --rank;
        }
        out[i] = sorted[rank];
    }
    return out;
}

} // namespace gr::jamrec::dsp
