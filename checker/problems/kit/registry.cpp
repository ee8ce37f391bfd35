#include "problems/kit/registry.hpp"

#include <map>
#include <stdexcept>

namespace workbook {
namespace {

// Built on first use, since problems register during static initialisation.
std::map<std::string, Problem>& registry() {
  static std::map<std::string, Problem> problems;
  return problems;
}

Cases listed_by(void (*list)(Cases&)) {
  Cases cases;
  if (list != nullptr) list(cases);
  return cases;
}

Case described(const Cases& cases, std::size_t index, std::uint64_t seed, int round) {
  Case result(random_bits(seed, index), round);
  cases.descriptions.at(index)(result);
  for (const Argument& argument : result.arguments()) {
    if (is_result(argument.role) && !argument.reference) {
      throw std::logic_error("a problem expects nothing of its output " + argument.name);
    }
  }
  return result;
}

}  // namespace

Registration::Registration(Problem problem) {
  const std::string name = problem.name;
  if (!registry().emplace(name, std::move(problem)).second) {
    throw std::logic_error("two problems are named " + name);
  }
}

const Problem* find_problem(const std::string& name) {
  const auto found = registry().find(name);
  return found == registry().end() ? nullptr : &found->second;
}

std::vector<std::string> problem_names() {
  std::vector<std::string> names;
  for (const auto& entry : registry()) names.push_back(entry.first);
  return names;
}

std::vector<Case> make_cases(const Problem& problem, std::uint64_t seed) {
  const Cases cases = listed_by(problem.cases);
  std::vector<Case> made;
  made.reserve(cases.descriptions.size());
  for (std::size_t i = 0; i < cases.descriptions.size(); ++i) {
    made.push_back(described(cases, i, seed, 0));
  }
  return made;
}

std::size_t count_benchmarks(const Problem& problem) {
  return listed_by(problem.benchmarks).descriptions.size();
}

Case make_benchmark(const Problem& problem, std::size_t index, std::uint64_t seed, int round) {
  return described(listed_by(problem.benchmarks), index, seed, round);
}

}  // namespace workbook
