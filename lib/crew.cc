#include "crew.h"

#include <algorithm>
#include <sched.h>
#include <utility>

namespace gr::jamrec {
namespace {

// Beyond this the source or the classifier sets the pace.
constexpr int most_useful_members = 4;

int usable_cores() {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

} // namespace

crew::crew(int size) {
    const int members = size > 0 ? size : std::min(usable_cores(), most_useful_members);
    for (int member = 1; member < members; ++member) {
        d_helpers.emplace_back(&crew::help, this, member);
    }
}

crew::~crew() {
    {
        const std::lock_guard lock(d_mutex);
        d_dismissed = true;
    }
    d_posted.notify_all();
    for (auto& helper : d_helpers) {
        helper.join();
    }
}

void crew::run(int jobs, const task& work) {
    std::unique_lock lock(d_mutex);
    d_work = &work;
    d_jobs = jobs;
    d_taken = d_done = 0;
    if (jobs > 1) {
        d_posted.notify_all();
    }
    take_jobs(0, lock);
    d_finished.wait(lock, [this] { return d_done == d_jobs; });
    if (d_error) {
        std::rethrow_exception(std::exchange(d_error, nullptr));
    }
}

void crew::help(int member) {
    std::unique_lock lock(d_mutex);
    while (!d_dismissed) {
        take_jobs(member, lock);
        d_posted.wait(lock, [this] { return d_dismissed || d_taken < d_jobs; });
    }
}

void crew::take_jobs(int member, std::unique_lock<std::mutex>& lock) {
    while (d_taken < d_jobs) {
        const int job = d_taken++;
        std::exception_ptr error;
        lock.unlock();
        try {
            (*d_work)(member, job);
        } catch (...) {
            error = std::current_exception();
        }
        lock.lock();
        if (error) {
            d_error = error;
        }
        if (++d_done == d_jobs) {
            d_finished.notify_one();
        }
    }
}

} // namespace gr::jamrec
