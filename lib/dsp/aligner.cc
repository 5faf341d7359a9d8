#include "dsp/aligner.h"

#include "dsp/vector_ops.h"

namespace gr::jamrec::dsp {

constexpr int margin = 48; // samples either side of a piece that take the FFT's wrap-round
constexpr int longest_piece = 2048;

PulseAligner::PulseAligner(const Radar& radar, Effort effort) : d_radar(radar) {
    if (radar.stride() == radar.row_length() || radar.pulses == 1) {
        return;
    }
    const int pieces = (radar.row_length() - 1) / (longest_piece - 2 * margin) + 1;
    const int size = fast_size(radar.row_length() / pieces + 1 + 2 * margin);
    d_forward.emplace(size, Direction::forward, effort);
    d_inverse.emplace(size, Direction::inverse, effort);
    d_rows.resize(std::size_t(radar.pulses) * radar.row_length());
    d_piece.resize(size);
    d_spectrum.resize(size);
    d_ramp.resize(size);
    d_gains.assign(size, 1.f / size);
}

const cf32* PulseAligner::operator()(const cf32* cpi) {
    if (!d_forward) {
        return cpi;
    }
    const int size = d_forward->size(), length = d_radar.row_length(), step = size - 2 * margin;
    const int total = d_radar.cpi_samples();
    // The spectrum is cut opposite the chirp, so that one across Nyquist stays whole.
    const int lowest = int(std::ceil((d_radar.offset / d_radar.sample_rate - 0.5) * size));
    const int cut = wrap(lowest, size);
    for (int pulse = 0; pulse < d_radar.pulses; ++pulse) {
        const double start = pulse * d_radar.stride();
        const int whole = int(std::lround(start));
        const double slope = (start - whole) / size;
        rotate(d_gains.data(), slope * lowest, slope, &d_ramp[cut], size - cut);
        rotate(d_gains.data(), slope * (lowest + size - cut), slope, &d_ramp[0], cut);
        for (int done = 0; done < length; done += step) {
            const int first = whole + done - margin;
            const int from = std::max(first, 0), to = std::min(first + size, total);
            const cf32* piece = cpi + from;
            if (to - from < size) {
                std::fill(d_piece.begin(), d_piece.end(), cf32());
                std::copy(cpi + from, cpi + to, &d_piece[from - first]);
                piece = d_piece.data();
            }
            (*d_forward)(piece, d_spectrum.data());
            multiply(d_spectrum.data(), d_ramp.data(), d_spectrum.data(), size);
            (*d_inverse)(d_spectrum.data(), d_piece.data());
            std::copy_n(&d_piece[margin], std::min(step, length - done),
                        &d_rows[std::size_t(pulse) * length + done]);
        }
    }
    return d_rows.data();
}

} // namespace gr::jamrec::dsp
