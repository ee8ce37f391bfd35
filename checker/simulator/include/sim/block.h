// Barriers and fences.
#pragma once

#include <sim/abi.h>
#include <sim/qualifiers.h>

SIM_INLINE void __syncthreads() { sim::block_barrier(sim::BarrierVote::kNone, false); }
SIM_INLINE int __syncthreads_count(int predicate) {
  return sim::block_barrier(sim::BarrierVote::kCount, predicate != 0);
}
SIM_INLINE int __syncthreads_and(int predicate) {
  return sim::block_barrier(sim::BarrierVote::kAnd, predicate != 0);
}
SIM_INLINE int __syncthreads_or(int predicate) {
  return sim::block_barrier(sim::BarrierVote::kOr, predicate != 0);
}

SIM_INLINE void __threadfence_block() { sim::fence(sim::FenceScope::kBlock); }
SIM_INLINE void __threadfence() { sim::fence(sim::FenceScope::kDevice); }
SIM_INLINE void __threadfence_system() { sim::fence(sim::FenceScope::kSystem); }
