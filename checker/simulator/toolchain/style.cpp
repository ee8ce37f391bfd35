#include "simulator/toolchain/style.hpp"

#include <algorithm>

#include "simulator/source/tokens.hpp"

namespace sim {
namespace {

// CUDA's own atomics call the engine anyway. A volatile read, or an atomic of C++, does not.
bool may_spin_unseen(const Code& code, int i) {
  if (code[i] == "volatile") {
    return !code[i - 1].is_any({"asm", "__asm__"}) && code[i + 1] != "sig_atomic_t" &&
           code[i + 3] != "sig_atomic_t";
  }
  return code[i].is_any({"atomic", "atomic_ref"}) &&
         (code[i - 2] == "cuda" || code[i - 4] == "cuda");
}

Style fastest_style_for(const Code& code) {
  Style style = Style::kFast;
  for (int i = 0; i < code.size(); ++i) {
    if (code[i].is_any({"__activemask", "coalesced_threads"})) return Style::kFastAsWritten;
    if (may_spin_unseen(code, i)) style = Style::kFastTakingTurns;
  }
  return style;
}

}  // namespace

Style style_for(Mode mode, const std::vector<RewrittenFile>& files) {
  if (mode != Mode::kFast) return Style::kChecked;
  Style style = Style::kFast;
  for (const RewrittenFile& file : files) {
    const Tokens tokens = tokenize(file.source);
    style = std::max(style, fastest_style_for(tokens.code));
    for (const Code& macro : tokens.macros) style = std::max(style, fastest_style_for(macro));
  }
  return style;
}

}  // namespace sim
