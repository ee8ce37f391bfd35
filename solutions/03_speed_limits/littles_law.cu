// littles_law: bytes in flight = bandwidth x latency.

#include "workbook.cuh"

void solve(int gb_per_s, int latency_ns, int sms, int threads_per_sm, int bytes_per_load,
           int* bytes_per_sm, int* loads_per_thread) {
  const int bytes_in_flight = gb_per_s * latency_ns;  // The giga and the nano cancel.
  *bytes_per_sm = cdiv(bytes_in_flight, sms);
  *loads_per_thread = cdiv(*bytes_per_sm, threads_per_sm * bytes_per_load);
}
