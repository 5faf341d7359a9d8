#include "dsp/compressor.h"

#include "dsp/pulse.h"
#include "dsp/vector_ops.h"

namespace gr::jamrec::dsp {
namespace {

int fft_size(const Radar& radar) {
    // At four pulses' length, three quarters of each transform is output.
    int size = 512;
    while (size < 4 * radar.pulse_samples()) {
        size *= 2;
    }
    return radar.window ? std::min(size, fast_size(radar.window + radar.pulse_samples())) : size;
}

} // namespace

Compressor::Compressor(const Radar& radar, Taper taper, Effort effort)
    : d_window(radar.window), d_forward(fft_size(radar), Direction::forward, effort),
      d_inverse(d_forward.size(), Direction::inverse, effort),
      // Even, so that every piece of a stream is as well aligned as the first.
      d_fft_step((d_forward.size() - radar.pulse_samples() + 1) / 2 * 2),
      d_filter(d_forward.size()), d_piece(replica(radar, taper)), d_spectrum(d_forward.size()) {
    d_piece.resize(d_forward.size());
    d_forward(d_piece.data(), d_filter.data());
    for (cf32& weight : d_filter) {
        weight = std::conj(weight) / float(d_filter.size());
    }
}

void Compressor::operator()(const cf32* x, int available, cf32* out) {
    const int size = d_forward.size();
    available = std::min(available, span());
    const int outputs = std::min(available, step());
    for (int done = 0; done < outputs; done += d_fft_step) {
        const cf32* in = x + done;
        const int present = std::min(available - done, size);
        if (present < size) {
            std::fill(std::copy_n(in, present, d_piece.begin()), d_piece.end(), cf32());
            in = d_piece.data();
        }
        d_forward(in, d_spectrum.data());
        multiply(d_spectrum.data(), d_filter.data(), d_spectrum.data(), size);
        d_inverse(d_spectrum.data(), d_piece.data());
        std::copy_n(d_piece.data(), std::min(d_fft_step, outputs - done), out + done);
    }
}

} // namespace gr::jamrec::dsp
