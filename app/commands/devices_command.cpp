#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "core/engine/engine.h"

namespace fscope::commands {

void showDevices(const Arguments&, Console& console) {
  const DeviceList list = Engine().devices();
  std::vector<std::string> ids, names;
  std::vector<Index> free, total;
  for (const DeviceInfo& device : list.devices) {
    ids.push_back(device.id);
    names.push_back(device.name);
    free.push_back(device.memory.freeBytes);
    total.push_back(device.memory.totalBytes);
  }
  Report report{.table = Table{"devices",
                               {{"id", "id", "", ids},
                                {"name", "name", "", names},
                                {"free_bytes", "free", "B", free},
                                {"total_bytes", "total", "B", total}}}};
  if (!list.whyNoGpu.empty()) report.values.push_back({"why_no_gpu", "why no GPU", "", list.whyNoGpu});
  console.report(report);
}

}  // namespace fscope::commands
