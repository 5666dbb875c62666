#include <sndfile.h>

#include "core/io/base/limits.h"
#include "core/io/base/metadata.h"
#include "core/io/base/samples.h"
#include "core/io/isolated/program.h"

namespace fscope::io {
namespace {

/// The library reads what is there of a WAV file that is cut short, and says nothing.
void requireWholeWave(SNDFILE* sound, const SF_INFO& info, Index bits) {
  SF_CHUNK_INFO chunk{.id = "data", .id_size = 4};
  const SF_CHUNK_ITERATOR* found = sf_get_chunk_iterator(sound, &chunk);
  if (found == nullptr || sf_get_chunk_size(found, &chunk) != SF_ERR_NO_ERROR) return;
  // A recorder that streams gives the largest length there is.
  const Index frames = chunk.datalen < 0x7FFFF000 ? chunk.datalen / (bits / 8 * info.channels) : 0;
  if (frames > info.frames) fail("the file is cut short: it has {} of its {} samples", info.frames, frames);
}

/// The type in which the samples are stored and their bits, which are 0 for a compressed WAV file.
std::pair<SampleType, int> storedSoundType(int format) {
  switch (format & SF_FORMAT_SUBMASK) {
    case SF_FORMAT_PCM_U8: return {SampleType::UInt8, 8};
    case SF_FORMAT_PCM_S8: return {SampleType::Int8, 8};
    case SF_FORMAT_PCM_16: return {SampleType::Int16, 16};
    case SF_FORMAT_PCM_24: return {SampleType::Int32, 24};
    case SF_FORMAT_PCM_32: return {SampleType::Int32, 32};
    case SF_FORMAT_FLOAT: return {SampleType::Float32, 32};
    case SF_FORMAT_DOUBLE: return {SampleType::Float64, 64};
    default: return {SampleType::Int16, 0};
  }
}

Decoded readSound(const Source& source) {
  SF_INFO info{};
  const std::unique_ptr<SNDFILE, decltype(&sf_close)> sound(sf_open(source.path.c_str(), SFM_READ, &info),
                                                            sf_close);
  if (!sound) fail("the file is cut short or damaged: {}", printable(sf_strerror(nullptr), 200));
  const auto [type, bits] = storedSoundType(info.format);
  if (bits > 0 && (info.format & SF_FORMAT_TYPEMASK) != SF_FORMAT_FLAC)
    requireWholeWave(sound.get(), info, bits);
  if (info.frames == 0) fail("it holds no samples");
  Decoded decoded{.shape = {info.frames, info.channels},
                  .type = type,
                  .calibration = {makeScale(1.0 / info.samplerate, "s"), {}},
                  .channelAxis = 1};
  const Index count = checkedCount(decoded);
  requireExpansion(count, InputFile(source.path).size(), maxCompressionRatio);
  allocate(decoded);
  std::vector<double> values(Index{4096} * info.channels);
  // Integers come as fractions of their full scale, around zero.
  const double scale = isInteger(type) ? std::ldexp(1, (bits > 0 ? bits : 16) - 1) : 1;
  const double zero = type == SampleType::UInt8 ? 128 : 0;
  for (Index done = 0; done < count; done += std::ssize(values)) {
    values.resize(std::min(std::ssize(values), count - done));
    if (sf_read_double(sound.get(), values.data(), std::ssize(values)) != std::ssize(values) ||
        sf_error(sound.get()) != 0)
      fail("the file is cut short or damaged after {} of its {} samples", done / info.channels, info.frames);
    visitSampleType(decoded.type, [&]<class T>(T) {
      if constexpr (!isComplexSample<T>)
        std::ranges::transform(values, decoded.samples.values<T>().begin() + done,
                               [&](double value) { return static_cast<T>(value * scale + zero); });
    });
  }
  addMetadata(decoded.metadata, "sample rate (Hz)", std::to_string(info.samplerate));
  return decoded;
}

}  // namespace

const IsolatedCodec programCodec{readSound};

}  // namespace fscope::io
