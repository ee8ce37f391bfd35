#include <doctest/doctest.h>

#include <random>
#include <vector>

#include "invariants.hpp"
#include "simulator/source/tokens.hpp"

namespace {

using Strings = std::vector<std::string>;

Strings tokens_of(const std::string& text) {
  Strings tokens;
  for (const sim::Token& token : sim::tokenize(text).code.tokens) tokens.emplace_back(token.text);
  return tokens;
}

const std::string& pick(const Strings& choices, std::mt19937& random) {
  return choices[random() % choices.size()];
}

Strings program_tokens() {
  return tokens_of(R"(
    __constant__ float weights[4] = {1, 2}, bias;
    extern __shared__ int everywhere[];
    int on_host(int);
    template <typename T, int N> __global__ void __launch_bounds__(N) k(const T* in, T out[]) {
      alignas(16) __shared__ T tile[N][N + 1], flag;
      auto get = [=](int i) { return tile[0][i] + everywhere[i]; };
      asm volatile("bar.sync 0;");
      out[0] = in[0] < get(1) ? on_host(1) : "<<<"[0];
    }
    void solve() { if (ok) ns::k<float, 4><<<n >> 2, dim3(4, 4)>>>(NULL, p); else k(1); })");
}

}  // namespace

TEST_CASE("layout and comments change nothing but the layout") {
  const Strings gaps = {
      " ", "\n", "\t", " \\\n", " /* k<<<1, 1>>>(); \n \" */", " // __shared__ '\n"};
  const Strings tokens = program_tokens();
  std::string plain;
  for (const std::string& token : tokens) plain += token + " ";
  const Strings expected = tokens_of(sim::rewrite(plain));

  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    std::string text;
    for (const std::string& token : tokens) text += token + pick(gaps, random);
    CAPTURE(seed);
    REQUIRE(tokens_of(sim::rewrite(text)) == expected);
    REQUIRE(broken_invariant(text) == "");
  }
}

TEST_CASE("a damaged program keeps its lines") {
  const Strings junk = {"\n",         "\n#define M ",
                        "\n#if A\n",  "\n#else\n",
                        "\n#endif\n", "\"",
                        "'",          "R\"(",
                        "/*",         "\\\n",
                        "<<<",        ">>>",
                        "(",          ")",
                        "{",          "}",
                        "[",          "]",
                        ";",          "##",
                        "",           "__shared__",
                        "__device__", "__global__",
                        "operator",   "template"};
  for (unsigned seed = 0; seed < 2000; ++seed) {
    std::mt19937 random(seed);
    std::string text;
    for (const std::string& token : program_tokens()) {
      text += (random() % 12 == 0 ? pick(junk, random) : token) + " ";
    }
    CAPTURE(seed);
    REQUIRE(broken_invariant(text) == "");
  }
}
