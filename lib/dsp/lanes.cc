#include "dsp/lanes.h"

#include <algorithm>
#include <cstdlib>

namespace gr::jamrec::dsp {

int lane_count() {
    static const int count = [] {
        int widest = 4;
#ifdef JAMREC_WIDE_LANES
        __builtin_cpu_init();
        if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
            widest =
                __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") ? 16 : 8;
        }
#endif
        const char* text = std::getenv("JAMREC_LANES");
        const int asked = text ? std::atoi(text) : 0;
        return asked == 4 || asked == 8 ? std::min(asked, widest) : widest;
    }();
    return count;
}

} // namespace gr::jamrec::dsp
