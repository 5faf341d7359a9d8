#include "dsp/fftw.h"

#include <fftw3.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>

namespace gr::jamrec::dsp {
namespace {

namespace fs = std::filesystem;

constexpr double planning_limit_s = 1.0;

std::mutex planner;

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

fftwf_plan make_plan(int size, Direction direction, Effort effort) {
    Buffer<cf32> in(size), out(size);
    const auto plan_with = [&](unsigned flags) {
        return fftwf_plan_dft_1d(size, fftw(in.data()), fftw(out.data()), int(direction), flags);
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

Fft::Kernel fftw_transform(int size, Direction direction, Effort effort) {
    const std::lock_guard lock(planner);
    const fftwf_plan plan = make_plan(size, direction, effort);
    return [plan, size](const cf32* in, cf32* out) {
        thread_local Buffer<cf32> aligned;
        if (fftwf_alignment_of(*fftw(in))) {
            aligned.assign(in, in + size);
            in = aligned.data();
        }
        fftwf_execute_dft(plan, fftw(in), fftw(out));
    };
}

std::function<void(float*)> fftw_across_lanes(int size, int lanes) {
    const fftwf_iodim along{size, 2 * lanes, 2 * lanes}, across{lanes, 1, 1};
    Buffer<float> points(std::size_t(size) * 2 * lanes);
    float *re = points.data(), *im = re + lanes;
    const auto destroy = [](fftwf_plan plan) {
        const std::lock_guard lock(planner);
        fftwf_destroy_plan(plan);
    };
    const std::lock_guard lock(planner);
    const std::shared_ptr<fftwf_plan_s> plan(
        fftwf_plan_guru_split_dft(1, &along, 1, &across, re, im, re, im, FFTW_ESTIMATE), destroy);
    return [plan, lanes](float* x) {
        fftwf_execute_split_dft(plan.get(), x, x + lanes, x, x + lanes);
    };
}

} // namespace gr::jamrec::dsp
