#include "dsp/pulse.h"

#include "dsp/fft.h"
#include "dsp/vector_ops.h"

namespace gr::jamrec::dsp {
namespace {

// The band is weighted by 1 + 2 * shoulder * cos: sidelobes under -29 dB for 0.7 dB of loss.
constexpr float shoulder = 0.3f;

float sinc(float x) { return std::abs(x) < 1e-4f ? 1 : std::sin(float(pi) * x) / (float(pi) * x); }

} // namespace

Buffer<cf32> replica(const Radar& radar, Taper taper) {
    const int n = radar.pulse_samples();
    Buffer<cf32> pulse(radar.reference.begin(), radar.reference.end());
    if (pulse.empty()) {
        const double rate = radar.sweep * radar.bandwidth / radar.pulse_width;
        std::vector<double> cycles(n);
        for (int i = 0; i < n; ++i) {
            const double t = i / radar.sample_rate, centred = t - radar.pulse_width / 2;
            cycles[i] = 0.5 * rate * centred * centred + radar.offset * t;
        }
        pulse.resize(n);
        phasors(cycles.data(), pulse.data(), n);
    }
    if (taper != Taper::none) {
        multiply(pulse.data(), make_taper(taper, n).data(), pulse.data(), n);
    }
    return pulse;
}

PulseFilters::PulseFilters(const Radar& radar, int size) : tapered(size), phase_only(size) {
    Buffer<cf32> padded(size), spectrum(size), cosine(size);
    const Buffer<cf32> pulse = replica(radar);
    const float unit = 1 / std::sqrt(energy(pulse.data(), pulse.size()) * radar.cell_samples());
    for (std::size_t i = 0; i < pulse.size(); ++i) {
        padded[i % size] += pulse[i] * unit; // its spectrum is then about 1 in the band
    }
    Fft(size, Direction::forward)(padded.data(), spectrum.data());

    // The chirp's phase by stationary phase, which carries on smoothly outside its band.
    const double length = radar.pulse_width * radar.sample_rate;
    const double rate = radar.sweep / (radar.cell_samples() * length);
    const double centre_phase = radar.offset * radar.pulse_width / 2 + radar.sweep / 8.0;
    std::vector<double> cycles(size), across(size);
    for (int k = 0; k < size; ++k) {
        const double f = radar.from_centre(double(k) / size);
        cycles[k] =
            f * f / (2 * rate) + (f + radar.offset / radar.sample_rate) * length / 2 - centre_phase;
        across[k] = f * radar.cell_samples();
    }
    phasors(cycles.data(), phase_only.data(), size);
    phasors(across.data(), cosine.data(), size);

    for (int k = 0; k < size; ++k) {
        if (std::abs(across[k]) > 0.5) {
            continue;
        }
        const cf32 matched = std::conj(spectrum[k]);
        const float weight = 1 + 2 * shoulder * cosine[k].real();
        tapered[k] = matched * (weight / (std::norm(matched) + 0.1f));
        if (!radar.reference.empty()) {
            phase_only[k] = matched / std::sqrt(std::norm(matched) + 1e-20f);
        }
    }
    const float scale = 1 / std::sqrt(energy(tapered.data(), size) * size + 1e-30f);
    for (cf32& h : tapered) {
        h *= scale;
    }
}

float range_response(float cells) {
    return sinc(cells) + shoulder * (sinc(cells - 1) + sinc(cells + 1));
}

} // namespace gr::jamrec::dsp
