// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeRegisterBenchmark_h
#define segtreeRegisterBenchmark_h

#include <benchmark/benchmark.h>

namespace itk::segtree
{
/** Registers a benchmark of which function(state) is one iteration. */
template <typename TFunction>
void
AddBenchmark(const std::string & name, const TFunction & function)
{
  benchmark::RegisterBenchmark(name,
                               [function](benchmark::State & state) {
                                 for ([[maybe_unused]] const auto iteration : state)
                                 {
                                   function(state);
                                 }
                               })
    ->Unit(benchmark::kMillisecond)
    ->UseRealTime();
}
} // namespace itk::segtree

#endif
