// What the rewriter makes of __shared__ and device variables: references to the engine's storage.
// A linkage is `static` or nothing.
#pragma once

#include <sim/abi.h>
#include <sim/qualifiers.h>

#include <type_traits>

// A __shared__ declaration is kept as the members of a struct, from which the compiler tells each
// variable's type and alignment.
#define SIM_LAYOUT(first) sim_layout_##first
#define SIM_SHARED(linkage, first, name) \
  SIM_SHARED_AS(decltype(SIM_LAYOUT(first)::name), linkage, first, name)
#define SIM_EXTERN_SHARED(linkage, first, name) \
  SIM_SHARED_AS(::sim::Unbounded<decltype(SIM_LAYOUT(first)::name)>, linkage, first, name)
#define SIM_SHARED_AS(Type, linkage, first, name)                  \
  static constexpr ::sim::Variable sim_variable_##name =           \
      ::sim::variable_of<Type>(#name, alignof(SIM_LAYOUT(first))); \
  SIM_SHARED_LINKAGE_##linkage auto& name =                        \
      *static_cast<std::add_pointer_t<Type>>(SIM_SHARED_STORAGE_##linkage(sim_variable_##name))

#define SIM_SHARED_LINKAGE_
#define SIM_SHARED_STORAGE_ ::sim::shared_storage
#ifdef SIM_FAST
#define SIM_SHARED_LINKAGE_static static thread_local
#define SIM_SHARED_STORAGE_static ::sim::fast::file_scope_storage
#else
#define SIM_SHARED_LINKAGE_static static
#define SIM_SHARED_STORAGE_static ::sim::shared_storage
#endif

// A device variable's declaration is kept under another name, to hold its initial value.
#define SIM_INITIAL(name) sim_initial_##name
#define SIM_EXTERN_VARIABLE(name) extern decltype(SIM_INITIAL(name))& name
#define SIM_DEVICE_VARIABLE(linkage, space, name)                                             \
  static constexpr ::sim::Variable sim_variable_##name =                                      \
      ::sim::variable_of<decltype(SIM_INITIAL(name))>(#name, __alignof__(SIM_INITIAL(name))); \
  linkage decltype(SIM_INITIAL(name))& name =                                                 \
      *static_cast<decltype(&SIM_INITIAL(name))>(::sim::device_storage(                       \
          sim_variable_##name, ::sim::Space::space, (const void*)&SIM_INITIAL(name)))

namespace sim {

template <typename T>
using Unbounded = std::remove_extent_t<T>[];

template <typename T>
inline constexpr std::size_t kBytes = sizeof(T);
template <typename T>
inline constexpr std::size_t kBytes<T[]> = 0;

template <typename T>
constexpr Variable variable_of(const char* name, std::size_t alignment) {
  return {name,
          kBytes<T>,
          alignment,
          sizeof(std::remove_all_extents_t<T>),
          {std::extent_v<T, 0>, std::extent_v<T, 1>, std::extent_v<T, 2>}};
}

}  // namespace sim
