// A sparse matrix in compressed rows, times a vector.

#include "problems/problem.hpp"

namespace workbook {
namespace {

struct Pattern {
  std::vector<double> row_starts = {0};
  std::vector<double> columns;
};

struct Rows {
  int count;
  int shortest;
  int longest;
  int widest_gap;  // Between the columns of two entries that follow each other.

  int cols() const { return 2 * longest * widest_gap; }
};

Pattern random_pattern(Rows rows, Random& random) {
  Pattern pattern;
  for (int row = 0; row < rows.count; ++row) {
    const int length = row == 0 ? rows.longest : random.integer(rows.shortest, rows.longest);
    int column = random.integer(0, rows.cols() / 2);
    for (int entry = 0; entry < length; ++entry) {
      pattern.columns.push_back(column);
      column += random.integer(1, rows.widest_gap);
    }
    pattern.row_starts.push_back(double(pattern.columns.size()));
  }
  return pattern;
}

void spmv(Case& c, Rows rows) {
  const Pattern pattern = random_pattern(rows, c.random());
  const Index entries = std::ssize(pattern.columns);
  const auto row_starts = c.input("row_starts", kI32, {rows.count + 1}, pattern.row_starts);
  const auto columns = c.input("columns", kI32, {entries}, pattern.columns);
  const auto values = c.input("values", kF32, {entries}, uniform(-1, 1));
  const auto x = c.input("x", kF32, {rows.cols()}, uniform(-1, 1));
  const auto y = c.output("y", kF32, {rows.count});
  c.scalar("rows", rows.count);
  c.expect(y, [=](Index row) {
    Sum sum;
    for (auto k = Index(row_starts[row]); k < Index(row_starts[row + 1]); ++k) {
      sum += Approx(values[k]) * x[Index(columns[k])];
    }
    return sum.total();
  });
  if (rows.widest_gap == 1) c.measure();
}

void cases(Cases& cases) {
  cases.add(spmv, Rows{1, 1, 1, 3});
  cases.add(spmv, Rows{7, 0, 3, 3});
  cases.add(spmv, Rows{33, 30, 34, 3});
  cases.add(spmv, Rows{257, 0, 5, 9});
  cases.add(spmv, Rows{600, 0, 40, 9});
  cases.add(spmv, Rows{100, 80, 120, 1});
}

const Registration registration({.name = "spmv_csr", .cases = cases});

}  // namespace
}  // namespace workbook
