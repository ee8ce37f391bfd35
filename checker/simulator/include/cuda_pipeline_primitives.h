// Asynchronous copies from global to shared memory. A copy reads its source and spoils its target
// at once, but delivers only when the thread waits for it. So a missing wait gives NaN.
#pragma once

#include <cstddef>

// Copies `bytes`, which is 4, 8 or 16. The last `zeros` of them are not read, but set to zero.
void __pipeline_memcpy_async(void* shared, const void* global, std::size_t bytes,
                             std::size_t zeros = 0);

// Closes the thread's current batch of copies.
void __pipeline_commit();

// Waits for all of the thread's batches but the latest `pending`.
void __pipeline_wait_prior(std::size_t pending);
