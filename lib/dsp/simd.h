#pragma once

// Marks a function whose loops are compiled once per vector width; the loader picks the widest
// that the processor has. ARM's baseline already includes NEON.
#if defined(__x86_64__) && defined(__linux__) && __GNUC__ >= 12
#define JAMREC_SIMD __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#elif defined(__x86_64__) && defined(__linux__) && !defined(__clang__)
#define JAMREC_SIMD __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define JAMREC_SIMD
#endif
