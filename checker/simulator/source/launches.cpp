#include <algorithm>

#include "simulator/source/passes.hpp"

namespace sim {
namespace {

// nvcc allows blanks between the three, and some editors put them there.
bool is_triple(const Code& code, int i, std::string_view angle) {
  return code[i] == angle && code[i + 1] == angle && code[i + 2] == angle;
}

// The token before the bracketed group or the template arguments that end at `i`.
int before_group(const Code& code, int i) {
  if (code[i] != ">") return std::min(i, code[i].partner) - 1;
  for (int depth = 0; i >= 0 && !code[i].is_any({";", "{", "}"}); --i) {
    if (code[i].closes() && code[i].partner != kNowhere) i = code[i].partner;
    depth += int{code[i] == ">"} - int{code[i] == "<"};
    if (depth == 0) return i - 1;
  }
  return kNowhere;
}

bool is_name(const Token& token) {
  return token.is_word() &&
         !token.is_any({"if", "constexpr", "else", "for", "while", "do", "switch", "return"});
}

// Where the expression starts that ends at `last`: ns::k<T>, table[i], (*pointer), name##_kernel.
int kernel_start(const Code& code, int last) {
  for (int i = last; i >= 0;) {
    if (code[i].is_any({">", "]"})) {
      i = before_group(code, i);
    } else if (code[i] == ")") {
      const int before = before_group(code, i);
      if (!is_name(code[before])) return code[i].partner;
      i = before;
    } else if (!is_name(code[i])) {
      break;
    } else if (code[i - 1] == "::" && !is_name(code[i - 2]) && code[i - 2] != ">") {
      return i - 1;
    } else if (code[i - 1].is_any({"::", ".", "->", "##"})) {
      i -= 2;
    } else {
      return i;
    }
  }
  return kNowhere;
}

// The last >>> of the statement, since a template in the configuration may end in one too.
int configuration_end(const Code& code, int begin) {
  int found = kNowhere;
  for (int i = begin; i < code.size(); i = code.after(i)) {
    if (code[i] == ";" || code[i].closes() || is_triple(code, i, "<")) break;
    if (is_triple(code, i, ">")) found = i;
  }
  return found;
}

// Once passed through a template, NULL would be a mere integer.
void replace_null_arguments(const Code& code, int open, Edits& edits) {
  for (int i = open + 1; i < code[open].partner; i = code.after(i)) {
    if (code[i] == "NULL" && code[i - 1].is_any({"(", ","}) && code[i + 1].is_any({",", ")"})) {
      edits.replace(code[i].text, "nullptr");
    }
  }
}

void replace_triple(const Code& code, int i, const char* with, Edits& edits) {
  edits.replace(code[i].text, with);
  edits.replace(code[i + 1].text, "");
  edits.replace(code[i + 2].text, "");
}

// The stand-ins need the kernel's type to unpack its arguments, and (void*)kernel throws it away.
void remove_cast_of_kernel(const Code& code, int start, Edits& edits) {
  const bool is_named = code[start].is_any({"reinterpret_cast", "static_cast"});
  int end = start + (is_named ? 2 : 1);
  if (code[end] == "const") ++end;
  if (code[end] != "void" || code[end + 1] != "*" || code[end + 2] != (is_named ? ">" : ")"))
    return;
  for (int i = start; i <= end + 2; ++i) edits.erase(code[i].text);
}

}  // namespace

void rewrite_launches(const Code& code, Edits& edits) {
  for (int open = 0; open < code.size(); ++open) {
    if (code[open] == "(" &&
        code[open - 1].is_any({"cudaLaunchKernel", "cudaLaunchCooperativeKernel"})) {
      remove_cast_of_kernel(code, open + 1, edits);
    }
    if (!is_triple(code, open, "<") || code[open - 1] == "operator") continue;
    const int start = kernel_start(code, open - 1);
    const int close = configuration_end(code, open + 3);
    if (start == kNowhere || close == kNowhere) {
      edits.refuse(code[open].text, "a launch is written kernel<<<blocks, threads>>>(arguments)");
      open += 2;
      continue;
    }
    if (code[close + 3] == ";") {
      edits.refuse(code[close + 3].text, "a launch needs its arguments, or (), after the >>>");
    }
    edits.insert_before(code[start].text, " SIM_KERNEL(");
    replace_triple(code, open, ").configure(", edits);
    replace_triple(code, close, ")", edits);
    replace_null_arguments(code, close + 3, edits);
    open = close;
  }
}

}  // namespace sim
