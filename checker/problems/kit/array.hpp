// An array that solve() receives, as a reference sees it: row-major, and read as doubles.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "problems/kit/values.hpp"

namespace workbook {

using Shape = std::vector<Index>;

// Copies share their contents, so a reference can capture arrays by value.
class Array {
 public:
  Array() = default;
  Array(Element type, Shape shape);  // With no contents, as an output starts.
  Array(Element type, Shape shape, const Values& values, std::uint64_t seed);

  Element type() const { return type_; }
  const Shape& shape() const { return shape_; }
  Index size() const { return size_; }
  std::size_t bytes() const { return size_ * size_of(type_); }

  // The contents before solve() runs, rounded to the array's type.
  double operator[](Index i) const;
  double operator()(Index row, Index col) const { return (*this)[row * shape_.back() + col]; }

  // What the contents were drawn from, or null if they came about another way.
  const Distribution* distribution() const { return drawn_ ? &distribution_ : nullptr; }

  // The contents as they lie in memory.
  std::string encoded() const;

 private:
  Element type_ = Element::kU8;
  Shape shape_;
  Index size_ = 0;
  bool drawn_ = false;
  Distribution distribution_;
  std::uint64_t seed_ = 0;
  std::shared_ptr<const std::vector<double>> table_;  // Null for a large drawn array.
};

}  // namespace workbook
