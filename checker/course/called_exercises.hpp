// The exercises whose kernels a program calls, as the last two lectures' programs do.
#pragma once

#include <string>
#include <vector>

#include "course/course.hpp"

namespace workbook {

// What a program includes to get the exercise: "11_transformer_kernels/gemv.cu".
std::string header_name(const Exercise& exercise);

// Those that the file includes, itself or through headers beside it, in the course's order.
// Throws Unavailable if it includes one that the workbook was laid out without.
std::vector<const Exercise*> exercises_called_by(const Course& course, const fs::path& file);

}  // namespace workbook
