#include "dsp/fft.h"

#include <fftw3.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <mutex>
#include <string>

namespace gr::jamrec::dsp {
namespace {

namespace fs = std::filesystem;

constexpr double planning_limit_s = 1.0;

fs::path wisdom_path() {
    const char* cache = std::getenv("XDG_CACHE_HOME");
    const char* home = std::getenv("HOME");
    if (cache && *cache) {
        return fs::path(cache) / "jamrec" / "fftw-wisdom";
    }
    return home ? fs::path(home) / ".cache" / "jamrec" / "fftw-wisdom" : fs::path();
}

// Wisdom only saves time, so a cache that cannot be written is no error.
void save_wisdom(const fs::path& path) {
    std::error_code ignored;
    fs::create_directories(path.parent_path(), ignored);
    const fs::path draft = path.string() + "." + std::to_string(getpid());
    if (!path.empty() && fftwf_export_wisdom_to_filename(draft.c_str())) {
        fs::rename(draft, path, ignored);
    }
}

fftwf_complex* fftw(const cf32* x) {
    return reinterpret_cast<fftwf_complex*>(const_cast<cf32*>(x));
}

fftwf_plan make_plan(int size, Direction direction, Effort effort, Batch batch) {
    const auto extent =
        std::size_t(size) * batch.stride + std::size_t(batch.count) * batch.distance;
    Buffer<cf32> in(extent), out(extent);
    const auto plan_with = [&](unsigned flags) {
        return fftwf_plan_many_dft(1, &size, batch.count, fftw(in.data()), nullptr, batch.stride,
                                   batch.distance, fftw(out.data()), nullptr, batch.stride,
                                   batch.distance, static_cast<int>(direction), flags);
    };
    if (effort == Effort::estimate) {
        return plan_with(FFTW_ESTIMATE);
    }
    const fs::path path = wisdom_path();
    fftwf_import_wisdom_from_filename(path.c_str());
    fftwf_set_timelimit(planning_limit_s);
    fftwf_plan plan = plan_with(FFTW_MEASURE | FFTW_WISDOM_ONLY);
    if (!plan) {
        plan = plan_with(FFTW_MEASURE);
        save_wisdom(path);
    }
    fftwf_set_timelimit(FFTW_NO_TIMELIMIT);
    return plan;
}

} // namespace

Fft::Fft(int size, Direction direction, Effort effort, Batch batch) : d_size(size) {
    static std::mutex planner;
    static std::map<std::array<int, 6>, fftwf_plan> plans;
    const std::lock_guard lock(planner);
    fftwf_plan& plan =
        plans[{size, int(direction), int(effort), batch.count, batch.stride, batch.distance}];
    if (!plan) {
        plan = make_plan(size, direction, effort, batch);
    }
    d_plan = plan;
}

void Fft::operator()(const cf32* in, cf32* out) const {
    fftwf_execute_dft(d_plan, fftw(in), fftw(out));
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
