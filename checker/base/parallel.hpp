#pragma once

#include <cstddef>
#include <functional>

namespace workbook {

// Calls work(0) to work(count - 1) on all cores, or on WORKBOOK_JOBS of them. On this thread it
// calls done(0), done(1) and so on in order, each once its work has ended. The first exception
// stops what has not begun, and is thrown from here.
void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work,
                 const std::function<void(std::size_t)>& done = nullptr);

}  // namespace workbook
