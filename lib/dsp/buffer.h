#pragma once

#include <complex>
#include <cstddef>
#include <new>
#include <vector>

namespace gr::jamrec::dsp {

using cf32 = std::complex<float>;

inline constexpr double pi = 3.14159265358979323846;

template <class T>
struct AlignedAllocator {
    using value_type = T;
    static constexpr std::align_val_t alignment{64};

    AlignedAllocator() = default;
    template <class U>
    AlignedAllocator(const AlignedAllocator<U>&) {}

    T* allocate(std::size_t n) { return static_cast<T*>(::operator new(n * sizeof(T), alignment)); }
    void deallocate(T* p, std::size_t) { ::operator delete(p, alignment); }
    bool operator==(const AlignedAllocator&) const { return true; }
    bool operator!=(const AlignedAllocator&) const { return false; }
};

//! A vector that starts on a cache line, as FFTW and the vector loops want.
template <class T>
using Buffer = std::vector<T, AlignedAllocator<T>>;

inline int round_up(int n, int multiple) { return (n + multiple - 1) / multiple * multiple; }

//! An index on a circle of n points.
inline int wrap(int index, int n) {
    if (index >= 0 && index < n) { // mostly so, and a division is slow
        return index;
    }
    index %= n;
    return index < 0 ? index + n : index;
}

} // namespace gr::jamrec::dsp
