// Branch-free sine, cosine and logarithm, good to about 1e-6, that the compiler can vectorise.
#pragma once

#include <cstdint>
#include <cstring>

namespace gr::jamrec::dsp {

//! A phase as a fraction of a turn, so that wrapping is integer overflow.
using turns_t = std::uint32_t;

//! sin(2 pi turns / 2^32).
inline float sine(turns_t turns) {
    const float x = static_cast<float>(static_cast<std::int32_t>(turns)) * 0x1p-32f;
    const float size = __builtin_fabsf(x);
    const float folded = size < 0.25f ? size : 0.5f - size;
    const float y = __builtin_copysignf(folded, x);
    const float z = y * y;
    return y *
           (6.2831852f + z * (-41.341655f + z * (81.601004f + z * (-76.549782f + z * 39.536705f))));
}

inline float cosine(turns_t turns) { return sine(turns + 0x40000000u); }

//! The fraction of a number of cycles (of size under 2^51) as turns.
inline turns_t to_turns(double cycles) {
    constexpr double rounder = 0x1.8p52; // adding it leaves no bits for a fraction
    const double fraction = cycles - ((cycles + rounder) - rounder);
    return static_cast<turns_t>(static_cast<std::int32_t>(fraction * 0x1p31)) << 1;
}

//! The natural logarithm of a positive, normal number.
inline float logarithm(float x) {
    constexpr std::int32_t root_half = 0x3f3504f3;
    std::int32_t bits;
    std::memcpy(&bits, &x, sizeof bits);
    const std::int32_t exponent = (bits - root_half) >> 23;
    bits -= exponent * (1 << 23);
    float mantissa;
    std::memcpy(&mantissa, &bits, sizeof bits);
    const float s = (mantissa - 1.0f) / (mantissa + 1.0f);
    const float z = s * s;
    return static_cast<float>(exponent) * 0.69314718f +
           s * (2.0f + z * (0.66666667f + z * (0.4f + z * 0.28571429f)));
}

} // namespace gr::jamrec::dsp
