#include "core/engine/workbench.h"

#include "core/engine/slab_stream.h"

namespace fscope {

Workbench::Workbench(Device& host, Device& device, const Schedule& schedule, const Progress& progress)
    : device_(device), home_(schedule.fits ? device : host), schedule_(schedule), progress_(progress) {
  host.residents.beginRun();
  device.residents.beginRun();
  exchange_ = shared(home_, Role::Exchange, schedule.needs.exchangeBytes, Purpose::Tables);
}

std::byte* Workbench::shared(Device& device, Role role, Index bytes, Purpose purpose) {
  if (bytes == 0) return nullptr;
  Buffer& buffer = device.residents.get({}, role).values;
  if (buffer.bytes() < bytes) device.residents.resize(buffer, bytes, purpose);
  return buffer.data();
}

const std::byte* Workbench::source(const Array& data) {
  Resident& resident = residents().get(data, Role::Source);
  if (resident.content) return resident.values.data();
  if (isOnHost()) {
    resident.values = residents().borrow(data);
  } else {
    residents().resize(resident.values, data.bytes(), Purpose::Data);
    constexpr Index step = Index{1} << 30;
    for (Index done = 0; done < data.bytes(); done += step) {
      progress_.report("Uploading", static_cast<double>(done) / static_cast<double>(data.bytes()));
      home_.backend->upload(resident.values.data() + done, data.data() + done,
                            {std::min(step, data.bytes() - done)});
    }
  }
  resident.content.emplace();
  return resident.values.data();
}

void Workbench::fft(const Geometry& geometry, Direction direction, void* data, const void* source) {
  const auto whole = geometry.fft(direction);
  if (!whole) return;
  FftCall call{data, shared(device_, Role::WorkArea, schedule_.workBytes, Purpose::Work), direction, source,
               progress_.stop};
  const std::vector<Pass> passes = splitIntoPasses(*whole, schedule_.slabLimit);
  double done = 0;
  for (const Pass& pass : passes) {
    if (schedule_.fits) {
      device_.plans.use(pass.layout)->execute(call);
    } else {
      const Index bytes = schedule_.slabBytes;
      const SlabBuffers buffers{shared(device_, Role::Slabs, Schedule::slabBuffers * bytes, Purpose::Spectra),
                                bytes};
      streamPass(device_, pass, call, buffers, [&](double fraction) {
        progress_.report("Transforming in slabs", (done + fraction) / static_cast<double>(passes.size()));
      });
    }
    call.source = nullptr;
    ++done;
  }
}

}  // namespace fscope
