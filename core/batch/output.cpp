#include "core/batch/output.h"

#include "core/batch/grey_picture.h"
#include "core/data/text.h"
#include "core/io/atomic_file.h"
#include "core/report/table_text.h"

namespace fscope {
namespace {

bool isPng(const std::filesystem::path& path) { return lowerCase(path.extension().string()) == ".png"; }

/// The output's type, or single precision where only large integers asked for double and the format has none.
SampleType writableType(const Job& job, const std::filesystem::path& path) {
  const auto [shape, type] = outputLayout(job);
  const bool wasRaised = isInteger(job.data().type()) && !job.recipe().findOr<TransformStep>().precision;
  try {
    checkWritable(path, shape, type);
    return type;
  } catch (const Error&) {
    if (!wasRaised || !isDouble(type)) throw;
  }
  const SampleType single = floatingType(Precision::Single, isComplex(type));
  checkWritable(path, shape, single);
  return single;
}

}  // namespace

void checkOutput(const Job& job, const std::filesystem::path& path) {
  if (isPng(path)) return checkWritable(path, {1, 1}, SampleType::UInt8);
  writableType(job, path);
}

// What was removed swings about zero, and a part has a scale of its own.
bool keepsPictureScale(const Job& job) {
  return job.outputLayer() != Layer::Removed && job.outputLayer() != Layer::Spectrum &&
         job.recipe().output.part == Part::Complex;
}

PendingFile computeOutput(Engine& engine, const Job& job, const std::filesystem::path& path, int pictureDepth,
                          const Progress& progress, FilterReport* report) {
  checkOutput(job, path);
  if (isPng(path) && job.outputLayer() == Layer::Spectrum)
    return {.notices = saveSpectrumPicture(engine, job, path, progress)};
  const Array output = engine.outputInPieces(job, progress, report);
  const bool isRounded = !isPng(path) && writableType(job, path) != output.type();
  PendingFile file{isRounded ? inPrecision(output, Precision::Single) : output, path,
                   keepsPictureScale(job) ? pictureDepth : 0};
  if (isRounded)
    file.notices.emplace_back(
        "the format holds only single precision, which rounds these large values; .npy, .h5 and .tif do not");
  if (const auto notice = precisionNotice(job)) file.notices.push_back(*notice);
  return file;
}

std::vector<std::string> PendingFile::save(const Progress& progress) const {
  std::vector<std::string> all =
      array.empty() ? std::vector<std::string>() : saveArray(array, path, pictureDepth, progress);
  all.insert(all.end(), notices.begin(), notices.end());
  return all;
}

std::vector<std::string> saveOutput(Engine& engine, const Job& job, const std::filesystem::path& path,
                                    int pictureDepth, const Progress& progress, FilterReport* report) {
  return computeOutput(engine, job, path, pictureDepth, progress, report).save(progress);
}

std::vector<std::string> saveArray(const Array& array, const std::filesystem::path& path, int pictureDepth,
                                   const Progress& progress) {
  return isPng(path) ? saveGreyPicture(array, path, pictureDepth, progress)
                     : writeFile(path, array, progress);
}

void saveTable(const Table& table, const std::filesystem::path& path, const Progress& progress) {
  writeTextFile(path, [&](const auto& write) { writeCsv(table, write, progress); });
}

Array inPrecision(const Array& array, Precision precision) {
  const SampleType type = floatingType(precision, isComplex(array.type()));
  Array result = array.transformed(array.shape(), type, 1, [=](const Array& part) {
    if (precision == Precision::Single && part.bounds().magnitude() > std::numeric_limits<float>::max())
      fail("the values reach {:.3g}, which overflows single precision", part.bounds().magnitude());
    return part.converted(type);
  });
  result.describeLike(array);
  return result;
}

}  // namespace fscope
