// The simulated program's executable, as the system has loaded it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace sim {

using Address = std::uintptr_t;

inline Address address_of(const volatile void* pointer) {
  return reinterpret_cast<Address>(pointer);
}
inline void* pointer_to(Address address) { return reinterpret_cast<void*>(address); }

struct AddressRange {
  Address begin = 0;
  Address end = 0;

  bool contains(Address address) const { return address - begin < end - begin; }
};

struct Image {
  std::string path;
  Address slide = 0;  // What the loader added to the addresses in the file.
  AddressRange code;
  AddressRange data;  // Global and static variables.
  std::vector<AddressRange> constants;
};

const Image& image();

struct DataSymbol {
  std::string name;  // Mangled.
  AddressRange range;
};

// The global or static variable at that address, if the executable has a name for it.
const DataSymbol* data_symbol_at(Address address);

bool is_mapped(Address address);

// What a tool such as addr2line prints, a line at a time. Nothing if it is not installed.
std::optional<std::vector<std::string>> lines_from(std::vector<std::string> command);

}  // namespace sim
