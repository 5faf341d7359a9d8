#include "dsp/fft.h"

#include "dsp/fftw.h"
#include "dsp/long_fft.h"

#include <array>
#include <map>
#include <mutex>

namespace gr::jamrec::dsp {

Fft::Fft(int size, Direction direction, Effort effort) : d_size(size) {
    static std::mutex mutex;
    static auto& kernels = *new std::map<std::array<int, 3>, Kernel>; // threads may outlive main
    const std::lock_guard lock(mutex);
    Kernel& kernel = kernels[{size, int(direction), int(effort)}];
    if (!kernel) {
        kernel = suits_long_transform(size) ? long_transform(size, direction)
                                            : fftw_transform(size, direction, effort);
    }
    d_kernel = &kernel;
}

int fast_size(int points) {
    int power = 16;
    while (power < points) {
        power *= 2;
    }
    for (const int size : {power / 8 * 5, power / 4 * 3}) {
        if (size >= points && size >= 16) {
            return size;
        }
    }
    return power;
}

bool is_fast_size(int points) {
    if (points % 8) {
        return false;
    }
    for (const int factor : {2, 3, 5}) {
        while (points % factor == 0) {
            points /= factor;
        }
    }
    return points == 1;
}

} // namespace gr::jamrec::dsp
