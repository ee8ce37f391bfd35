// The bytes on each SM, and the loads of each thread, that cover bandwidth × latency.

#include "problems/problem.hpp"

namespace workbook {
namespace {

void littles_law(Case& c, int gb_per_s, int latency_ns, int sms, int threads_per_sm,
                 int bytes_per_load) {
  c.scalar("gb_per_s", gb_per_s);
  c.scalar("latency_ns", latency_ns);
  c.scalar("sms", sms);
  c.scalar("threads_per_sm", threads_per_sm);
  c.scalar("bytes_per_load", bytes_per_load);
  const auto bytes_per_sm = c.output("bytes_per_sm", kI32, {1}, Place::kHost);
  const auto loads_per_thread = c.output("loads_per_thread", kI32, {1}, Place::kHost);

  const double bytes = std::ceil(1.0 * gb_per_s * latency_ns / sms);
  c.expect(bytes_per_sm, [=](Index) { return bytes; });
  c.expect(loads_per_thread,
           [=](Index) { return std::ceil(bytes / (threads_per_sm * bytes_per_load)); });
}

void cases(Cases& cases) {
  // Nothing divides exactly, so that an answer worked out in floating point cannot land on the
  // wrong side of a whole number.
  cases.add(littles_law, 1000, 500, 12, 250, 4);
  cases.add(littles_law, 320, 410, 42, 1024, 4);
  cases.add(littles_law, 3000, 700, 132, 2048, 4);
  cases.add(littles_law, 3000, 700, 132, 2048, 1);
  cases.add(littles_law, 4300, 650, 132, 256, 16);
}

const Registration registration({.name = "littles_law", .cases = cases, .launches_kernel = false});

}  // namespace
}  // namespace workbook
