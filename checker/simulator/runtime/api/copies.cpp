// Copies and memsets. One that a card would refuse is reported even if its error code is ignored.

#include <fmt/core.h>

#include <cstring>

#include "simulator/runtime/api/calls.hpp"
#include "simulator/runtime/api/streams.hpp"
#include "simulator/runtime/observers/initialisation.hpp"
#include "simulator/runtime/observers/overlap.hpp"
#include "simulator/runtime/observers/races.hpp"
#include "simulator/runtime/report/crashes.hpp"
#include "simulator/runtime/report/faults.hpp"
#include "simulator/runtime/report/words.hpp"

using namespace sim;

namespace {

// What the call says of one of its pointers.
enum class Claim { kHost, kDevice, kSymbol, kEither };

// The source or the destination.
struct End {
  const char* role;
  Address address;
  std::size_t pitch;
  Claim claim;

  Buffer* buffer() const { return buffer_near(address); }
  std::size_t offset() const { return buffer() != nullptr ? address - buffer()->begin : 0; }
  bool is_host_visible() const { return buffer() == nullptr || buffer()->host_may_touch(); }
};

struct Call {
  const char* name;
  std::size_t row_bytes;
  std::size_t rows = 1;
  std::optional<cudaStream_t> stream;  // Empty unless the call is asynchronous.
  Site site = current_site();

  Rows rows_at(const End& end) const { return {end.offset(), row_bytes, rows, end.pitch}; }
};

cudaError_t refuse(const Call& call, Report refusal, cudaError_t error = cudaErrorInvalidValue) {
  refusal.site = call.site;
  refusal.title = fmt::format("{} fails", call.name);
  report(refusal);
  return error;
}

cudaError_t refuse(const Call& call, const std::string& message, const std::string& advice,
                   cudaError_t error = cudaErrorInvalidValue) {
  return refuse(call, {.kind = FaultKind::kCopy, .message = message, .advice = advice}, error);
}

cudaError_t check_claim(const Call& call, const End& end) {
  const Buffer* const buffer = end.buffer();
  constexpr const char* kOrder =
      "The destination comes first and the source second. Do they agree with the direction?";
  if (buffer == nullptr && end.claim == Claim::kDevice) {
    return refuse(
        call, fmt::format("the {} should be device memory, but is the host's", end.role),
        call.name == std::string_view("cudaMemset") ? "For host memory, use memset." : kOrder);
  }
  if (!end.is_host_visible() && end.claim == Claim::kHost) {
    return refuse(call,
                  fmt::format("the {} should be host memory, but {} is on the device", end.role,
                              name_of(*buffer)),
                  kOrder);
  }
  if (!end.is_host_visible() && buffer->origin == Origin::kVariable &&
      end.claim != Claim::kSymbol && !buffer->address_given) {
    return refuse(call,
                  fmt::format("the {} is {}, whose name in host code is not an address on the GPU",
                              end.role, name_of(*buffer)),
                  "Use cudaMemcpyToSymbol or cudaMemcpyFromSymbol, or cudaGetSymbolAddress.");
  }
  return cudaSuccess;
}

cudaError_t check(const Call& call, const End& end) {
  if (end.address == 0) {
    return refuse(call, fmt::format("the {} is a null pointer", end.role),
                  "Was it allocated, and did that succeed?");
  }
  if (call.row_bytes > end.pitch) {
    return refuse(call,
                  fmt::format("a row has {} bytes, but the pitch of the {} is only {}",
                              call.row_bytes, end.role, end.pitch),
                  "Widths and pitches are both in bytes.", cudaErrorInvalidPitchValue);
  }
  const Buffer* const buffer = end.buffer();
  if (buffer != nullptr && buffer->freed) {
    return refuse(call, {.kind = FaultKind::kUseAfterFree,
                         .related = {buffer->freed_at},
                         .message = fmt::format("the {}, {}, was freed on {}", end.role,
                                                name_of(*buffer), line_of(buffer->freed_at)),
                         .advice = "Free a buffer only after the last code that uses it."});
  }
  if (const cudaError_t error = check_claim(call, end)) return error;
  if (buffer == nullptr) return cudaSuccess;

  std::size_t reach = 0;
  if (__builtin_mul_overflow(call.rows - 1, end.pitch, &reach) ||
      __builtin_add_overflow(reach, call.row_bytes, &reach)) {
    reach = SIZE_MAX;
  }
  if (buffer->holds(end.address, reach)) return cudaSuccess;
  const auto offset = static_cast<std::int64_t>(end.offset());
  return refuse(
      call,
      {.kind = FaultKind::kCopy,
       .related = {buffer->allocated_at},
       .message = fmt::format("it needs {} of the {}{}, but {} has {}", counted(reach, "byte"),
                              end.role, offset != 0 ? fmt::format(" from byte {} on", offset) : "",
                              name_of(*buffer), counted(buffer->bytes, "byte")),
       .advice = "Sizes are in bytes, here and in the allocation. Adding to a pointer "
                 "counts in elements."});
}

void begin_transfer(const Call& call, const End& end, bool writes) {
  Buffer* const buffer = end.buffer();
  if (buffer == nullptr) return;
  open_buffer(*buffer);
  races::on_transfer(*buffer, call.rows_at(end), writes);
}

cudaError_t run_copy(const Call& call, const End& to, const End& from) {
  if (const cudaError_t error = check(call, to)) return error;
  if (const cudaError_t error = check(call, from)) return error;
  begin_transfer(call, from, false);
  begin_transfer(call, to, true);
  overlap::on_copy(to.buffer(), from.buffer(), call.row_bytes * call.rows);
  const CopyInProgress in_progress(call.name);
  for (std::size_t row = 0; row < call.rows; ++row) {
    initialisation::on_copy(to.buffer(), call.rows_at(to).start_of(row), from.buffer(),
                            call.rows_at(from).start_of(row), call.row_bytes);
    std::memmove(pointer_to(to.address + row * to.pitch),
                 pointer_to(from.address + row * from.pitch), call.row_bytes);
  }
  return cudaSuccess;
}

cudaError_t run_memset(const Call& call, const End& to, int value) {
  if (const cudaError_t error = check(call, to)) return error;
  begin_transfer(call, to, true);
  for (std::size_t row = 0; row < call.rows; ++row) {
    std::memset(pointer_to(to.address + row * to.pitch), value, call.row_bytes);
    to.buffer()->written.insert(call.rows_at(to).start_of(row), call.row_bytes);
  }
  return cudaSuccess;
}

cudaError_t issue(const Call& call, bool host_waits, std::function<cudaError_t()> run) {
  if (call.row_bytes == 0 || call.rows == 0) return cudaSuccess;
  cudaStream_t const stream = call.stream.value_or(nullptr);
  const cudaError_t error =
      submit(stream, {call.name, call.site, std::move(run)}, FaultKind::kCopy);
  if (error != cudaSuccess || !host_waits || find_stream(stream)->captured.is_active())
    return error;
  return wait_for_stream(stream);
}

// A plain copy within the device does not hold the host up, and an asynchronous one into pageable
// memory does.
cudaError_t copy(const Call& call, const End& to, const End& from) {
  const bool host_waits =
      call.stream ? to.buffer() == nullptr : to.is_host_visible() || from.is_host_visible();
  return issue(call, host_waits, [=] { return run_copy(call, to, from); });
}

Claim destination_claim(cudaMemcpyKind kind) {
  if (kind == cudaMemcpyDefault) return Claim::kEither;
  return kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice ? Claim::kDevice
                                                                            : Claim::kHost;
}

Claim source_claim(cudaMemcpyKind kind) {
  if (kind == cudaMemcpyDefault) return Claim::kEither;
  return kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice ? Claim::kDevice
                                                                            : Claim::kHost;
}

cudaError_t refuse_direction(const Call& call) {
  return refuse(call, "the direction is not one that this call allows",
                "It is the last argument, as in cudaMemcpyHostToDevice.",
                cudaErrorInvalidMemcpyDirection);
}

cudaError_t copy_rows(const Call& call, void* to, std::size_t to_pitch, const void* from,
                      std::size_t from_pitch, cudaMemcpyKind kind) {
  if (kind > cudaMemcpyDefault) return refuse_direction(call);
  return copy(call, {"destination", address_of(to), to_pitch, destination_claim(kind)},
              {"source", address_of(from), from_pitch, source_claim(kind)});
}

cudaError_t set_rows(const Call& call, void* pointer, std::size_t pitch, int value) {
  const End to{"destination", address_of(pointer), pitch, Claim::kDevice};
  return issue(call, !call.stream && to.is_host_visible(),
               [=] { return run_memset(call, to, value); });
}

Buffer* variable_at(const void* symbol) {
  Buffer* const buffer = buffer_near(address_of(symbol));
  const bool is_symbol = buffer != nullptr && buffer->origin == Origin::kVariable &&
                         buffer->memory != Memory::kShared && buffer->begin == address_of(symbol);
  return is_symbol ? buffer : nullptr;
}

cudaError_t refuse_symbol(const Call& call) {
  return refuse(call, "the symbol is not a __device__ or __constant__ variable",
                "Give the variable itself, without & and without quotes. For memory from "
                "cudaMalloc, use cudaMemcpy.",
                cudaErrorInvalidSymbol);
}

cudaError_t copy_to_symbol(const Call& call, const void* symbol, std::size_t offset,
                           const void* from, cudaMemcpyKind kind) {
  if (variable_at(symbol) == nullptr) return refuse_symbol(call);
  if (destination_claim(kind) == Claim::kHost) return refuse_direction(call);
  return copy(call, {"destination", address_of(symbol) + offset, call.row_bytes, Claim::kSymbol},
              {"source", address_of(from), call.row_bytes, source_claim(kind)});
}

cudaError_t copy_from_symbol(const Call& call, void* to, const void* symbol, std::size_t offset,
                             cudaMemcpyKind kind) {
  if (variable_at(symbol) == nullptr) return refuse_symbol(call);
  if (source_claim(kind) == Claim::kHost) return refuse_direction(call);
  return copy(call, {"destination", address_of(to), call.row_bytes, destination_claim(kind)},
              {"source", address_of(symbol) + offset, call.row_bytes, Claim::kSymbol});
}

}  // namespace

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  return api_call([&] { return copy_rows({"cudaMemcpy", bytes}, to, bytes, from, bytes, kind); });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return api_call([&] {
    return copy_rows({"cudaMemcpyAsync", bytes, 1, stream}, to, bytes, from, bytes, kind);
  });
}

cudaError_t cudaMemcpy2D(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                         std::size_t row_bytes, std::size_t rows, cudaMemcpyKind kind) {
  return api_call([&] {
    return copy_rows({"cudaMemcpy2D", row_bytes, rows}, to, to_pitch, from, from_pitch, kind);
  });
}

cudaError_t cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from,
                              std::size_t from_pitch, std::size_t row_bytes, std::size_t rows,
                              cudaMemcpyKind kind, cudaStream_t stream) {
  return api_call([&] {
    const Call call{"cudaMemcpy2DAsync", row_bytes, rows, stream};
    return copy_rows(call, to, to_pitch, from, from_pitch, kind);
  });
}

cudaError_t cudaMemset(void* to, int value, std::size_t bytes) {
  return api_call([&] { return set_rows({"cudaMemset", bytes}, to, bytes, value); });
}

cudaError_t cudaMemsetAsync(void* to, int value, std::size_t bytes, cudaStream_t stream) {
  return api_call([&] {
    return set_rows({"cudaMemsetAsync", bytes, 1, stream}, to, bytes, value);
  });
}

cudaError_t cudaMemset2D(void* to, std::size_t pitch, int value, std::size_t row_bytes,
                         std::size_t rows) {
  return api_call([&] { return set_rows({"cudaMemset2D", row_bytes, rows}, to, pitch, value); });
}

cudaError_t cudaMemset2DAsync(void* to, std::size_t pitch, int value, std::size_t row_bytes,
                              std::size_t rows, cudaStream_t stream) {
  return api_call([&] {
    return set_rows({"cudaMemset2DAsync", row_bytes, rows, stream}, to, pitch, value);
  });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, std::size_t bytes,
                               std::size_t offset, cudaMemcpyKind kind) {
  return api_call([&] {
    return copy_to_symbol({"cudaMemcpyToSymbol", bytes}, symbol, offset, from, kind);
  });
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, std::size_t bytes,
                                    std::size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return api_call([&] {
    return copy_to_symbol({"cudaMemcpyToSymbolAsync", bytes, 1, stream}, symbol, offset, from,
                          kind);
  });
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, std::size_t bytes,
                                 std::size_t offset, cudaMemcpyKind kind) {
  return api_call([&] {
    return copy_from_symbol({"cudaMemcpyFromSymbol", bytes}, to, symbol, offset, kind);
  });
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, std::size_t bytes,
                                      std::size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
  return api_call([&] {
    const Call call{"cudaMemcpyFromSymbolAsync", bytes, 1, stream};
    return copy_from_symbol(call, to, symbol, offset, kind);
  });
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return api_call([&] {
    Buffer* const variable = variable_at(symbol);
    if (variable == nullptr) return cudaErrorInvalidSymbol;
    variable->address_given = true;
    return answer(pointer, pointer_to(variable->begin));
  });
}

cudaError_t cudaGetSymbolSize(std::size_t* bytes, const void* symbol) {
  return api_call([&] {
    const Buffer* const variable = variable_at(symbol);
    return variable != nullptr ? answer(bytes, variable->bytes) : cudaErrorInvalidSymbol;
  });
}
