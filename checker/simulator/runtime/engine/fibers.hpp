// Stacks for simulated threads, and switching between them.
#pragma once

#include <boost/context/detail/fcontext.hpp>

#include "simulator/runtime/program/image.hpp"

namespace sim {

// Boost's fiber class unwinds a stack that it abandons, which a stopped kernel cannot bear, so this
// uses the layer beneath it.
using Context = boost::context::detail::fcontext_t;
using Arrival = boost::context::detail::transfer_t;

// Whoever is switched to stores the context of whoever switched.
inline void arrive(Arrival arrival) { *static_cast<Context*>(arrival.data) = arrival.fctx; }

inline void switch_context(Context& from, Context to) {
  arrive(boost::context::detail::jump_fcontext(to, &from));
}

// `entry` must first call arrive(), and never return.
inline Context make_context(AddressRange stack, void (*entry)(Arrival)) {
  return boost::context::detail::make_fcontext(pointer_to(stack.end), stack.end - stack.begin,
                                               entry);
}

// The end of each stack is kept for the runtime, which may have a fault to report from there.
inline constexpr std::size_t kRuntimeStackBytes = 48 << 10;

// The stacks of one warp, with a guard below each. They are reused, the latest first.
Address take_stacks();
void return_stacks(Address stacks);
AddressRange stack_of(Address stacks, int lane);
AddressRange guard_below(AddressRange stack);

}  // namespace sim
