#include "core/pipeline/mask_table.h"

#include <algorithm>

#include "core/kernels/base/masks.h"
#include "core/pipeline/geometry.h"

namespace fscope {

void checkMasks(const Job& job) { static_cast<void>(MaskTable(job)); }

MaskTable::MaskTable(const Job& job) {
  // With tiles, the job's own bins are not those of the filter.
  const FrequencyGrid grid(job.transform().forFiltering(), job.data().calibration);
  visitPrecision(job.transform().precision, [&]<class Real>(Real) {
    std::vector<Mask<Real>> masks;
    for (const Operation& operation : job.recipe().masks()) {
      std::visit(
          [&]<class Kind>(const Kind& step) {
            if constexpr (hasShape(Kind::stage)) masks.emplace_back(step.template shape<Real>(grid));
          },
          operation);
    }
    std::ranges::stable_partition(masks, &Mask<Real>::adds);
    count = static_cast<int>(masks.size());
    anyAdds = std::ranges::any_of(masks, &Mask<Real>::adds);
    keepsOrigin = std::ranges::any_of(masks, &Mask<Real>::keepsOrigin);
    std::ranges::copy(std::as_bytes(std::span(masks)), std::back_inserter(bytes));
  });
}

Index MaskTable::bytesFor(Index masks) { return roundUp(masks, 32) * Index{sizeof(Mask<double>)}; }

}  // namespace fscope
