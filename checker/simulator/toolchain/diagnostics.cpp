#include "simulator/toolchain/diagnostics.hpp"

namespace sim {

BuildResult explain_compile_failure(const workbook::Outcome& outcome,
                                    const std::vector<RewrittenFile>&) {
  const bool unsupported = outcome.output.find(kUnsupportedMark) != std::string::npos;
  return {unsupported ? BuildStatus::kUnsupported : BuildStatus::kCompileError, outcome.output};
}

BuildResult explain_link_failure(const workbook::Outcome& outcome, const RewrittenFile&) {
  return {BuildStatus::kCompileError, outcome.output};
}

}  // namespace sim
