#include "core/backend/cpu_tasks.h"

#include <algorithm>
#include <vector>

#include "core/data/progress.h"
#include "core/data/thread_pool.h"

namespace fscope {

void CpuTasks::run(const Domain& domain, Sums sums, Loop loop, const void* kernel) {
  constexpr Index leastTaskCost = 1 << 16;
  constexpr Index mostTasks = 128;
  constexpr Index mostPrivateSums = 1 << 19;
  // Some tens of milliseconds at most.
  constexpr Index costBetweenChecks = 1 << 22;
  const Index columns = domain.extents[lastAxis];
  const Index rows = domain.rows();
  // Shared sums are many times slower, so there are rather fewer tasks.
  const Index withOwnSums = mostPrivateSums / std::max<Index>(1, sums.count);
  const Index wantedTasks = std::clamp<Index>(domain.totalCost() / leastTaskCost, 1,
                                              withOwnSums < 2 ? mostTasks : std::min(mostTasks, withOwnSums));
  // Long rows are cut too, which also bounds the rounding error of a sum in single precision.
  const Index pieceLength = std::min(
      {ceilDiv(columns, ceilDiv(wantedTasks, rows)), leastTaskCost, ceilDiv(costBetweenChecks, domain.cost)});
  const Index piecesPerRow = ceilDiv(columns, pieceLength);
  const Index pieces = rows * piecesPerRow;
  const Index tasks = std::min(wantedTasks, pieces);
  const Index piecesBetweenChecks = ceilDiv(costBetweenChecks, pieceLength * domain.cost);

  std::fill_n(sums.values, sums.count, 0.0);
  const Index privateStride =
      tasks > 1 && tasks * sums.count <= mostPrivateSums ? roundUp(sums.count, 16) : 0;
  std::vector<double> privateSums(tasks * privateStride);

  pool_.runApart(tasks, [&](Index task, int) {
    double* own = privateStride > 0 ? &privateSums[task * privateStride] : sums.values;
    const Index end = (task + 1) * pieces / tasks;
    for (Index first = task * pieces / tasks; first < end; first += piecesBetweenChecks) {
      progress_.check();
      loop(kernel, {first, std::min(end, first + piecesBetweenChecks), pieceLength, piecesPerRow, own,
                    privateStride == 0 && tasks > 1});
    }
  });
  for (Index task = 0; task < tasks && privateStride > 0; ++task) {
    for (Index index = 0; index < sums.count; ++index)
      sums.values[index] += privateSums[task * privateStride + index];
  }
}

}  // namespace fscope
