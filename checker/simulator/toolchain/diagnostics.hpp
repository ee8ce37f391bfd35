// Says why a build failed, in terms of the files as they were written.
#pragma once

#include <vector>

#include "simulator/source/rewrite.hpp"
#include "simulator/toolchain/build.hpp"

namespace sim {

// Both throw workbook::Unavailable if the tool failed for a reason that is not in the program.
BuildResult explain_compile_failure(const workbook::Outcome& outcome,
                                    const std::vector<RewrittenFile>& files);
BuildResult explain_link_failure(const workbook::Outcome& outcome,
                                 const std::filesystem::path& source);

}  // namespace sim
