#include "core/schedule/workbench.h"

#include "core/data/mapping.h"
#include "core/schedule/slab_stream.h"

namespace fscope {

Workbench::Workbench(Device& host, Device& device, const Demand& demand, const Schedule& schedule,
                     const Progress& progress)
    : device_(device),
      home_(schedule.fits ? device : host),
      schedule_(schedule),
      progress_(progress),
      claims_(demand.claims_) {
  for (Claim& claim : claims_) {
    claim.borrowed = isOnHost() ? claim.borrowed : nullptr;
    claim.isOnDisk = isOnHost() && (schedule.isOnDisk || (schedule.leavesInputs && claim.isOnDisk));
  }
  std::vector<Claim> forFft{{.name = "work area", .bytes = schedule.workBytes, .purpose = Purpose::Work}};
  if (!schedule.fits)
    forFft.push_back({.name = "slabs", .bytes = Schedule::slabBuffers * schedule.slabBytes});
  if (&home_ == &device) claims_.insert(claims_.end(), forFft.begin(), forFft.end());
  residents_ = home_.residents.claim(claims_);
  const std::vector<Resident*> onDevice =
      &home_ == &device ? std::vector(residents_.end() - std::ssize(forFft), residents_.end())
                        : device.residents.claim(forFft);
  workArea_ = onDevice.front()->values.data();
  if (!schedule.fits) slabs_ = onDevice.back()->values.data();
}

void Workbench::finish() {
  device_.backend->finish();
  requireSoundFiles();
}

void Workbench::requireSoundFiles() const {
  for (const Resident* resident : residents_) requireSound(resident->values.data());
}

const std::byte* Workbench::operator[](const Demand::Source& source) {
  const Array& data = source.array;
  const auto copy = [&](const Resident& resident) {
    constexpr Index step = Index{1} << 30;
    for (Index done = 0; done < data.bytes() && !isOnHost(); done += step) {
      progress_.report("Uploading", static_cast<double>(done) / static_cast<double>(data.bytes()));
      home_.backend->upload(resident.values.data() + done, data.data() + done,
                            {std::min(step, data.bytes() - done)});
    }
    requireSound(data.data());
  };
  return provide(source.kept, copy).values.data();
}

void Workbench::load(std::byte* target, const Array& data, Range samples) {
  if (isOnHost()) return data.read(samples, target, {progress_.stop});
  loaded_.resize(samples.length() * sampleBytes(data.type()));
  data.read(samples, loaded_.data(), {progress_.stop});
  home_.backend->finish();
  upload(target, loaded_);
}

Array Workbench::bring(const Shape& shape, SampleType type, void* buffer,
                       const std::function<void(void*)>& write) {
  // A GPU works while the host finds the memory.
  if (!isOnHost()) write(buffer);
  Array result(shape, type);
  isOnHost() ? write(result.data()) : download(result.data(), buffer, {result.bytes()});
  return result;
}

void Workbench::fft(const Demand::Fft& fft, void* data, const void* source) {
  if (!fft.layout_) return;
  FftCall call{data, workArea_, fft.direction_, source, progress_.stop};
  const std::vector<Pass> passes = splitIntoPasses(*fft.layout_, schedule_.slabLimit);
  double done = 0;
  for (const Pass& pass : passes) {
    if (schedule_.fits) {
      device_.plans.use(pass.layout)->execute(call);
    } else {
      streamPass(device_, pass, call, {slabs_, schedule_.slabBytes}, [&](double fraction) {
        if (schedule_.leavesInputs) requireSoundFiles();
        progress_.report("Transforming in slabs", (done + fraction) / static_cast<double>(passes.size()));
      });
    }
    call.source = nullptr;
    ++done;
  }
}

}  // namespace fscope
