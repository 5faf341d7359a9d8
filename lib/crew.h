#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace gr::jamrec {

//! A few threads that share a list of jobs with the thread that calls them.
class crew {
public:
    //! Called with a member's number, below size(), and a job's number.
    using task = std::function<void(int member, int job)>;

    //! \param size members, the caller among them; 0 suits the cores that this process may use
    explicit crew(int size);
    ~crew();

    int size() const { return d_helpers.size() + 1; }

    //! Returns when all jobs are done, and rethrows if one of them threw.
    void run(int jobs, const task& work);

private:
    void help(int member);
    void take_jobs(int member, std::unique_lock<std::mutex>& lock);

    std::mutex d_mutex;
    std::condition_variable d_posted;
    std::condition_variable d_finished;
    const task* d_work = nullptr;
    int d_jobs = 0;
    int d_taken = 0;
    int d_done = 0;
    bool d_dismissed = false;
    std::exception_ptr d_error;
    std::vector<std::thread> d_helpers;
};

} // namespace gr::jamrec
