#include "dsp/sample_scan.h"

#include "dsp/simd.h"

#include <array>

namespace gr::jamrec::dsp {
namespace {

constexpr int longest_chunk = 2048;
constexpr float absurd = 1e15f; // larger values would overflow a sum of powers

JAMREC_SIMD void scan_chunk(const float* x, long floats, float* out) {
    constexpr int lanes = 32; // even lanes hold I and odd lanes Q
    float energy[lanes] = {}, total[lanes] = {}, least[lanes] = {}, most[lanes] = {};
    const auto take = [&](int lane, float value) {
        energy[lane] += value * value;
        total[lane] += value;
        least[lane] = value < least[lane] ? value : least[lane];
        most[lane] = value > most[lane] ? value : most[lane];
    };
    long i = 0;
    for (; i + lanes <= floats; i += lanes) {
#pragma omp simd
        for (int lane = 0; lane < lanes; ++lane) {
            take(lane, x[i + lane]);
        }
    }
    for (int lane = 0; i < floats; ++i, ++lane) {
        take(lane, x[i]);
    }
    float all = 0, re = 0, im = 0, low = 0, high = 0;
#pragma omp simd reduction(+ : all, re, im) reduction(min : low) reduction(max : high)
    for (int lane = 0; lane < lanes; ++lane) {
        all += energy[lane];
        re += lane % 2 ? 0 : total[lane];
        im += lane % 2 ? total[lane] : 0;
        low = least[lane] < low ? least[lane] : low;
        high = most[lane] > high ? most[lane] : high;
    }
    out[0] = all, out[1] = re, out[2] = im, out[3] = low, out[4] = high;
}

JAMREC_SIMD int count_at(const float* x, long floats, float least, float most) {
    int count = 0;
#pragma omp simd reduction(+ : count)
    for (long i = 0; i < floats; ++i) {
        count += (x[i] == least) | (x[i] == most);
    }
    return count;
}

int count_codes(const float* x, long floats) {
    std::array<float, 16> seen;
    auto end = seen.begin();
    for (long i = 0; i < floats && end != seen.end(); ++i) {
        if (std::find(seen.begin(), end, x[i]) == end) {
            *end++ = x[i];
        }
    }
    return end - seen.begin();
}

} // namespace

SampleScan::SampleScan(const Radar& radar)
    : pulse_powers(radar.pulses), d_samples(radar.cpi_samples()), d_pulses(radar.pulses) {
    const int per_pulse = (radar.row_length() - 1) / longest_chunk + 1;
    d_chunks.resize(std::size_t(per_pulse) * d_pulses);
    d_chunks_per_pulse = per_pulse;
}

bool SampleScan::scan(const cf32* cpi) {
    const auto* x = reinterpret_cast<const float*>(cpi);
    const auto edge = [&](std::size_t i) { return 2 * (i * d_samples / d_chunks.size()); };
    double energy = 0;
    float least = 0, most = 0;
    dc = 0;
    for (std::size_t i = 0; i < d_chunks.size(); ++i) {
        Chunk& chunk = d_chunks[i];
        scan_chunk(x + edge(i), edge(i + 1) - edge(i), &chunk.energy);
        energy += chunk.energy;
        dc += std::complex<double>(chunk.re, chunk.im) / double(d_samples);
        least = std::min(least, chunk.least);
        most = std::max(most, chunk.most);
    }
    if (!std::isfinite(energy) || most > absurd || least < -absurd) {
        return false;
    }
    power = energy / d_samples;
    std::fill(pulse_powers.begin(), pulse_powers.end(), 0.f);
    long at_extremes = -2; // any signal has one of each
    for (std::size_t i = 0; energy > 0 && i < d_chunks.size(); ++i) {
        pulse_powers[i / d_chunks_per_pulse] += d_chunks[i].energy * d_pulses / energy;
        if (d_chunks[i].least == least || d_chunks[i].most == most) {
            at_extremes += count_at(x + edge(i), edge(i + 1) - edge(i), least < 0 ? least : NAN,
                                    most > 0 ? most : NAN);
        }
    }
    clipped = std::max(at_extremes, 0L) / (2.0 * d_samples);
    const auto narrower = [](const Chunk& a, const Chunk& b) {
        return a.most - a.least < b.most - b.least;
    };
    const auto i = std::max_element(d_chunks.begin(), d_chunks.end(), narrower) - d_chunks.begin();
    codes = count_codes(x + edge(i), edge(i + 1) - edge(i));
    span = d_chunks[i].most - d_chunks[i].least;
    return true;
}

const cf32* SampleScan::operator()(const cf32* cpi) {
    non_finite = 0;
    if (scan(cpi)) {
        return cpi;
    }
    d_mended.assign(cpi, cpi + d_samples);
    for (cf32& sample : d_mended) {
        if (!(std::abs(sample.real()) <= absurd && std::abs(sample.imag()) <= absurd)) {
            sample = 0;
            ++non_finite;
        }
    }
    scan(d_mended.data());
    return d_mended.data();
}

} // namespace gr::jamrec::dsp
