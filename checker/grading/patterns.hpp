// Names the shape of a wrong answer, which often tells what went wrong.
#pragma once

#include <string>

#include "grading/comparison.hpp"
#include "grading/verdict.hpp"

namespace workbook {

struct Diagnosis {
  Pattern pattern = Pattern::kNone;
  std::string observation;
  std::string advice;
};

// For a comparison with at least one wrong element.
Diagnosis diagnose(const Comparison& comparison);

}  // namespace workbook
