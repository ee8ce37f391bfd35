// From tensors to pointers. Each operator checks its inputs, asks PyTorch for its outputs, and
// calls an exercise's `solve` on the inputs' device, in PyTorch's current stream.

#include <ATen/ops/empty.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/library.h>

#include <algorithm>
#include <tuple>
#include <vector>

#include "checks.h"
#include "kernels.h"

namespace {

using at::Tensor;
using Shape = at::IntArrayRef;

// Makes the tensor's GPU the current one for as long as it lives, and lends what a launch needs.
struct Launch {
  explicit Launch(const Tensor& x) : guard(x.device()), options(x.options()) {}
  Tensor empty(Shape shape) const { return at::empty(shape, options); }

  const c10::cuda::CUDAGuard guard;
  const at::TensorOptions options;
  const cudaStream_t stream = c10::cuda::getCurrentCUDAStream();
};

const float* in(const Tensor& x) { return x.const_data_ptr<float>(); }
float* out(const Tensor& x) { return x.mutable_data_ptr<float>(); }

// A row is the last dimension. All the others together count the rows.
int cols(const Tensor& x) { return x.size(-1); }
int rows(const Tensor& x) { return x.numel() / x.size(-1); }
Shape one_row(const Tensor& x) { return x.sizes().slice(x.dim() - 1); }
Shape one_for_each_row(const Tensor& x) { return x.sizes().slice(0, x.dim() - 1); }

// A gradient comes as autograd made it, which may be as a view. The user could not mend that.
Tensor tidied(Tensor gradient, Shape shape, const Tensor& first) {
  CHECK_SHAPE(gradient, shape);
  gradient = gradient.contiguous().view(-1);
  if (!is_aligned(gradient)) gradient = gradient.clone();
  CHECK_INPUT(gradient, first);
  return gradient;
}

Tensor add(const Tensor& a, const Tensor& b) {
  CHECK_INPUT(a, a);
  CHECK_INPUT(b, a);
  const Launch launch(a);
  if (a.sizes() == b.sizes()) {
    Tensor sum = launch.empty(a.sizes()).copy_(b);
    kKernels.saxpy(1, in(a), out(sum), a.numel(), launch.stream);
    return sum;
  }
  CHECK_RULE(b.sizes() == one_row(a), "b must have shape ", a.sizes(), " or ", one_row(a), ", not ",
             b.sizes());
  CHECK_RULE(std::max(rows(a), cols(a)) <= kMaxGridSide, "to add a bias, a may have at most ",
             kMaxGridSide, " rows or columns");
  Tensor sum = launch.empty(a.sizes());
  kKernels.add_bias(in(a), in(b), out(sum), rows(a), cols(a), launch.stream);
  return sum;
}

Tensor bias_backward(const Tensor& d_sum) {
  const Tensor d = tidied(d_sum, d_sum.sizes(), d_sum);
  const Launch launch(d);
  Tensor d_bias = launch.empty({d_sum.size(-1)});
  kKernels.column_sums(in(d), out(d_bias), rows(d_sum), cols(d_sum), launch.stream);
  return d_bias;
}

Tensor row_sum(const Tensor& x) {
  CHECK_INPUT(x, x);
  const Launch launch(x);
  Tensor sums = launch.empty(one_for_each_row(x));
  kKernels.row_sums(in(x), out(sums), rows(x), cols(x), launch.stream);
  return sums;
}

Tensor row_sum_backward(const Tensor& d_sums, int64_t length) {
  const Tensor d = tidied(d_sums, d_sums.sizes(), d_sums);
  CHECK_RULE(length > 0 && length <= kMaxElements / d.numel(), "rows cannot have length ", length);
  const Launch launch(d);
  std::vector<int64_t> shape = d_sums.sizes().vec();
  shape.push_back(length);
  Tensor d_x = launch.empty(shape);
  kKernels.row_sums_backward(in(d), out(d_x), rows(d_x), cols(d_x), launch.stream);
  return d_x;
}

void check_factors(const Tensor& a, const Tensor& b) {
  CHECK_INPUT(a, a);
  CHECK_INPUT(b, a);
  CHECK_RULE(a.dim() == 2 && b.dim() == 2 && cols(a) == rows(b),
             "the shapes must be [m, k] and [k, n], not ", a.sizes(), " and ", b.sizes());
  CHECK_RULE(std::max({rows(a), cols(a), cols(b)}) <= kMaxGridSide, "m, n and k may be at most ",
             kMaxGridSide);
  CHECK_RULE(a.size(0) * b.size(1) <= kMaxElements,
             "the product is too large to index with an int");
}

Tensor matmul(const Tensor& a, const Tensor& b) {
  check_factors(a, b);
  const Launch launch(a);
  Tensor c = launch.empty({rows(a), cols(b)});
  kKernels.matmul(in(a), in(b), out(c), rows(a), cols(b), cols(a), launch.stream);
  return c;
}

std::tuple<Tensor, Tensor> matmul_backward(const Tensor& a, const Tensor& b, const Tensor& d_c) {
  check_factors(a, b);
  const Tensor d = tidied(d_c, {rows(a), cols(b)}, a);
  const Launch launch(a);
  const Tensor d_a = launch.empty(a.sizes()), d_b = launch.empty(b.sizes());
  kKernels.matmul_backward(in(a), in(b), in(d), out(d_a), out(d_b), rows(a), cols(b), cols(a),
                           launch.stream);
  return {d_a, d_b};
}

Tensor softmax(const Tensor& x) {
  CHECK_INPUT(x, x);
  const Launch launch(x);
  Tensor p = launch.empty(x.sizes());
  kKernels.softmax(in(x), out(p), rows(x), cols(x), launch.stream);
  return p;
}

Tensor softmax_backward(const Tensor& p, const Tensor& d_p) {
  CHECK_INPUT(p, p);
  const Tensor d = tidied(d_p, p.sizes(), p);
  const Launch launch(p);
  Tensor d_x = launch.empty(p.sizes());
  kKernels.softmax_backward(in(p), in(d), out(d_x), rows(p), cols(p), launch.stream);
  return d_x;
}

std::tuple<Tensor, Tensor, Tensor> norm_forward(const Tensor& x, const Tensor& residual,
                                                const Tensor& weight, double epsilon) {
  CHECK_INPUT(x, x);
  CHECK_INPUT(residual, x);
  CHECK_INPUT(weight, x);
  CHECK_SHAPE(residual, x.sizes());
  CHECK_SHAPE(weight, one_row(x));
  const Launch launch(x);
  const Tensor sum = launch.empty(x.sizes()), normed = launch.empty(x.sizes());
  const Tensor scales = launch.empty({rows(x)});
  kKernels.norm(in(x), in(residual), in(weight), out(sum), out(normed), out(scales), rows(x),
                cols(x), epsilon, launch.stream);
  return {sum, normed, scales};
}

std::tuple<Tensor, Tensor> norm_backward(const Tensor& sum, const Tensor& scales,
                                         const Tensor& weight, const Tensor& d_sum,
                                         const Tensor& d_normed) {
  CHECK_INPUT(sum, sum);
  CHECK_INPUT(scales, sum);
  CHECK_INPUT(weight, sum);
  CHECK_RULE(scales.numel() == rows(sum), "scales must have one element for each row of sum");
  CHECK_SHAPE(weight, one_row(sum));
  const Tensor d1 = tidied(d_sum, sum.sizes(), sum), d2 = tidied(d_normed, sum.sizes(), sum);
  const Launch launch(sum);
  const Tensor d_x = launch.empty(sum.sizes()), d_weight = launch.empty(weight.sizes());
  kKernels.norm_backward(in(sum), in(scales), in(weight), in(d1), in(d2), out(d_x), out(d_weight),
                         rows(sum), cols(sum), launch.stream);
  return {d_x, d_weight};
}

}  // namespace

// This key means every kind of device. A CPU tensor then meets our checks, and not PyTorch's long
// list of the devices that it has tried. operators.py declares the names.
TORCH_LIBRARY_IMPL(workbook, CompositeExplicitAutograd, library) {
  library.impl("add", &add);
  library.impl("bias_backward", &bias_backward);
  library.impl("row_sum", &row_sum);
  library.impl("row_sum_backward", &row_sum_backward);
  library.impl("matmul", &matmul);
  library.impl("matmul_backward", &matmul_backward);
  library.impl("softmax", &softmax);
  library.impl("softmax_backward", &softmax_backward);
  library.impl("residual_rmsnorm_forward", &norm_forward);
  library.impl("residual_rmsnorm_backward", &norm_backward);
}
