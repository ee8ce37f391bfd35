#include "simulator/runtime/fast/shared_memory.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "simulator/runtime/fast/fast.hpp"
#include "simulator/runtime/fast/floor.hpp"
#include "simulator/runtime/fast/helpers.hpp"
#include "simulator/runtime/observers/launches.hpp"

namespace sim::fast {
namespace {

struct Storage {
  const Variable* variable;
  std::byte* contents;

  std::size_t bytes() const {
    return variable->bytes != 0 ? variable->bytes : current.launch->config.shared_bytes;
  }
};

struct alignas(128) WorkersShared {
  std::vector<Storage> at_file_scope;  // No kernel declares these, and any may use them.
  std::vector<Storage> in_use;         // It only grows during a launch.
};
std::array<WorkersShared, kMostWorkers> shared_by_worker;

// All extern arrays are one.
const Buffer& copy_of(const Variable& variable, std::size_t worker) {
  static std::map<std::pair<const Variable*, std::size_t>, Buffer*> copies;
  const bool is_extern = variable.bytes == 0;
  Buffer*& copy = copies[{is_extern ? nullptr : &variable, worker}];
  if (copy == nullptr) {
    copy = allocate(Memory::kShared, Origin::kVariable,
                    is_extern ? device::kMaxSharedPerBlock : variable.bytes);
  }
  if (copy == nullptr) unsupported("more memory than this machine grants");
  return *copy;
}

Storage storage_for(const Variable& variable) {
  return {&variable, static_cast<std::byte*>(pointer_to(copy_of(variable, worker_number).begin))};
}

[[gnu::noinline]] void* begin_to_use(const Variable& variable) {
  const Floor floor;
  if (variable.bytes != 0) launches::on_static_shared(copy_of(variable, 0));
  return shared_by_worker[worker_number].in_use.emplace_back(storage_for(variable)).contents;
}

}  // namespace

void* shared_storage(const Variable& variable) {
  for (const Storage& storage : shared_by_worker[worker_number].in_use) {
    if (storage.variable == &variable) return storage.contents;
  }
  return begin_to_use(variable);
}

void* file_scope_storage(const Variable& variable) {
  const Floor floor;
  WorkersShared& own = shared_by_worker[worker_number];
  const Storage storage = storage_for(variable);
  const auto is_same = [&](const Storage& known) { return known.variable == &variable; };
  if (std::none_of(own.at_file_scope.begin(), own.at_file_scope.end(), is_same)) {
    own.at_file_scope.push_back(storage);
    own.in_use.push_back(storage);
  }
  return storage.contents;
}

void forget_shared_in_use() {
  WorkersShared& own = shared_by_worker[worker_number];
  own.in_use = own.at_file_scope;
}

void save_shared(std::vector<std::byte>& saved) {
  saved.clear();
  for (const Storage& storage : shared_by_worker[worker_number].in_use) {
    saved.insert(saved.end(), storage.contents, storage.contents + storage.bytes());
  }
}

// Variables that came into use since then are last, and the block has not touched them.
void restore_shared(const std::vector<std::byte>& saved) {
  std::size_t done = 0;
  for (const Storage& storage : shared_by_worker[worker_number].in_use) {
    if (done == saved.size()) return;
    std::copy_n(saved.data() + done, storage.bytes(), storage.contents);
    done += storage.bytes();
  }
}

}  // namespace sim::fast
