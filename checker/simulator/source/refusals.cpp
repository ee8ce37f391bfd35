#include "simulator/source/refusals.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace sim {
namespace {

// A macro in capitals may hide a __device__, and a constexpr function may run in the compiler.
bool head_is_plain(const Code& code, const Function& function) {
  for (int i = function.head.begin; i < function.head.end; i = code.after(i)) {
    const std::string_view word = code[i].text;
    const bool in_capitals = std::none_of(word.begin(), word.end(),
                                          [](unsigned char c) { return std::islower(c) != 0; });
    if (word == "constexpr" || (code[i].is_word() && word.size() > 1 && in_capitals)) return false;
  }
  return true;
}

Callee callee_of(const Code& code, const Function& function) {
  if (function.is_kernel) return Callee::kKernel;
  if (function.is_member || !head_is_plain(code, function)) return Callee::kUnknown;
  if (!function.runs_on_device) return Callee::kHostOnly;
  return function.runs_on_host ? Callee::kUnknown : Callee::kDeviceOnly;
}

// Programs overload these for their own types, while CUDA's or C's serve the other side.
bool is_library_name(const Token& name) {
  return name.text.starts_with("__") || name.text.starts_with("atomic") ||
         name.text.starts_with("make_") ||
         name.is_any({"abs",   "ceil",   "cos",    "erf",     "erfinv", "exp",   "fabs",
                      "fabsf", "floor",  "floorf", "fma",     "fmax",   "fmaxf", "fmin",
                      "fminf", "fmod",   "fmodf",  "isinf",   "isnan",  "log",   "log2",
                      "max",   "min",    "norm",   "normcdf", "pow",    "rand",  "round",
                      "rsqrt", "rsqrtf", "sin",    "sqrt",    "swap",   "tanh"});
}

// Whether the name at `i` is called, perhaps with template arguments.
bool is_call(const Code& code, int i) {
  int next = i + 1;
  if (code[next] == "<") {
    for (int depth = 0; next == i + 1 || depth > 0; next = code.after(next)) {
      if (next >= code.size() || code[next] == ";" || code[next].closes()) return false;
      if (code[next] == "<" && code[next + 1] == "<") return false;
      depth += int{code[next] == "<"} - int{code[next] == ">"};
    }
  }
  return code[next] == "(" && !code[i - 1].is_any({".", "->", "::"});
}

// Whether a parameter or a local variable, such as a lambda, may have taken the name.
bool is_shadowed(const Code& code, const Function& caller, std::string_view name) {
  for (int i = caller.head.begin; i < caller.body.end; ++i) {
    if (code[i] != name) continue;
    const Token& before = code[i - 1];
    if (before.is_word() && !before.is_any({"return", "else", "do"})) return true;
    if (before.is_any({"*", "&", ">"}) && code[i + 1].is_any({"=", ",", ")", "{"})) return true;
  }
  return false;
}

// Whether the token may never run: it is in a constant, or in the operand of sizeof or decltype.
bool may_be_unevaluated(const Code& code, int i) {
  for (; i >= 0 && !code[i].is_any({";", "{", "}"}); --i) {
    if (code[i].is_any({"constexpr", "decltype", "sizeof", "static_assert", "__shared__"})) {
      return true;
    }
  }
  return false;
}

// Empty if the call is allowed.
std::string wrong_call(const Function& caller, Callee callee, std::string_view name) {
  if (callee == Callee::kKernel) {
    return fmt::format("{0} is a kernel, so it must be launched: {0}<<<blocks, threads>>>(...)",
                       name);
  }
  if (callee == Callee::kHostOnly && !caller.runs_on_host) {
    return fmt::format(
        "device code cannot call the host function {}: mark it __device__, or "
        "__host__ __device__",
        name);
  }
  if (callee == Callee::kDeviceOnly && !caller.runs_on_device) {
    return fmt::format(
        "host code cannot call the __device__ function {}: mark it "
        "__host__ __device__",
        name);
  }
  return "";
}

// Empty if device code may use the name at `i`.
std::string wrong_on_device(const Code& code, int i) {
  const Token& name = code[i];
  if (code[i - 1] == "::" && code[i - 2] == "std") {
    if (name.is_any({"min", "max"})) {
      return fmt::format("device code cannot call std::{0}: use {0}, with no std::", name.text);
    }
    if (name.is_any({"cout", "cerr"})) {
      return fmt::format("device code cannot use std::{}: use printf", name.text);
    }
    if (name.is_any({"clamp", "sort", "string", "swap", "vector"})) {
      return fmt::format("device code cannot use std::{}, which is for the host", name.text);
    }
  }
  return "";
}

void check_calls(const Code& code, const Function& caller, const FunctionIndex& functions,
                 Edits& edits) {
  // A host function may hold a __device__ lambda, or get its qualifiers from a macro.
  const bool side_is_known =
      caller.runs_on_device ||
      (head_is_plain(code, caller) && code.find(caller.body, "__device__") == kNowhere);

  for (int i = caller.body.begin; i < caller.body.end; ++i) {
    if (!code[i].is_word()) continue;
    const Callee callee = functions.callee(code[i].text);
    std::string mistake = caller.runs_on_host ? "" : wrong_on_device(code, i);
    if (callee != Callee::kUnknown && (side_is_known || callee == Callee::kKernel) &&
        is_call(code, i) && !is_library_name(code[i]) && !is_shadowed(code, caller, code[i].text)) {
      mistake = wrong_call(caller, callee, code[i].text);
    }
    if (!mistake.empty() && !may_be_unevaluated(code, i)) edits.refuse(code[i].text, mistake);
  }
}

void check_return_type(const Code& code, const Function& kernel, Edits& edits) {
  int type = kernel.head.end - 2;
  while (code[type] == "__global__") --type;
  if (code[type].is_any({"*", "bool", "double", "float", "int", "long", "size_t", "unsigned"})) {
    edits.refuse(code[type].text,
                 "a __global__ function must return void: write its result through a pointer");
  }
}

}  // namespace

void FunctionIndex::add(const Tokens& tokens, const Outline& outline) {
  for (const Function& function : outline.functions) {
    note(function.name, callee_of(tokens.code, function));
  }
  for (const Code& macro : tokens.macros) {
    note(macro.macro, Callee::kUnknown);
    for (const Function& function : outline_of(macro).functions) {
      if (!function.body.empty()) note(function.name, Callee::kUnknown);
    }
  }
}

void FunctionIndex::note(std::string_view name, Callee callee) {
  const auto [entry, is_new] = callees_.emplace(name, callee);
  if (entry->second != callee) entry->second = Callee::kUnknown;
}

Callee FunctionIndex::callee(std::string_view name) const {
  const auto entry = callees_.find(name);
  return entry == callees_.end() ? Callee::kUnknown : entry->second;
}

void refuse_what_nvcc_refuses(const Code& code, const Outline& outline,
                              const FunctionIndex& functions, Edits& edits) {
  for (const Function& function : outline.functions) {
    if (function.is_kernel) check_return_type(code, function, edits);
    if (!function.body.empty()) check_calls(code, function, functions, edits);
  }
}

}  // namespace sim
