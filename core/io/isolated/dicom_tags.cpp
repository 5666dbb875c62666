#include "core/io/isolated/dicom_tags.h"

#include <gdcmDicts.h>
#include <gdcmGlobal.h>
#include <gdcmSequenceOfItems.h>

#include <cmath>

#include "core/data/text.h"
#include "core/io/base/metadata.h"

namespace fscope::io {
namespace {

template <class T>
std::string listedNumbers(std::string_view bytes) {
  constexpr std::size_t mostListed = 16;
  std::string text;
  for (std::size_t index = 0; index < std::min(bytes.size() / sizeof(T), mostListed); ++index)
    text += fmt::format("{}{}", index == 0 ? "" : "\\", numberAt<T>(bytes, index * sizeof(T)));
  return text;
}

std::string valueAsText(gdcm::VR::VRType kind, std::string_view bytes) {
  using gdcm::VR;
  switch (kind) {
    case VR::US: return listedNumbers<std::uint16_t>(bytes);
    case VR::SS: return listedNumbers<std::int16_t>(bytes);
    case VR::UL: return listedNumbers<std::uint32_t>(bytes);
    case VR::SL: return listedNumbers<std::int32_t>(bytes);
    case VR::FL: return listedNumbers<float>(bytes);
    case VR::FD: return listedNumbers<double>(bytes);
    default: return std::string((kind & VR::VRASCII) != 0 ? bytes : "");
  }
}

void addDicomElements(Metadata& metadata, const gdcm::DataSet& data, const std::string& path, int depth) {
  constexpr std::size_t mostItems = 3;
  for (const gdcm::DataElement& element : data.GetDES()) {
    const gdcm::Tag& tag = element.GetTag();
    if (tag.IsPrivate() || tag.GetElement() == 0 || element.IsEmpty() || isFull(metadata)) continue;
    const gdcm::DictEntry& entry = gdcm::Global::GetInstance().GetDicts().GetDictEntry(tag);
    if (const auto* items = dynamic_cast<const gdcm::SequenceOfItems*>(&element.GetValue());
        items != nullptr && depth > 0) {
      for (std::size_t number = 1; number <= std::min(items->GetNumberOfItems(), mostItems); ++number) {
        addDicomElements(metadata, items->GetItem(number).GetNestedDataSet(),
                         fmt::format("{}{} {}.", path, entry.GetKeyword(), number), depth - 1);
      }
    }
    const bool isExplicit = element.GetVR() != gdcm::VR::INVALID && element.GetVR() != gdcm::VR::UN;
    addMetadata(
        metadata,
        fmt::format("{}{} ({:04X},{:04X})", path, entry.GetKeyword(), tag.GetGroup(), tag.GetElement()),
        valueAsText(isExplicit ? element.GetVR() : entry.GetVR(),
                    dicomBytes(data, static_cast<DicomTag>(tag.GetElementTag()))));
  }
}

}  // namespace

std::string_view dicomBytes(const gdcm::DataSet& data, DicomTag tag) {
  const gdcm::ByteValue* value =
      data.FindDataElement(gdcm::Tag(tag)) ? data.GetDataElement(gdcm::Tag(tag)).GetByteValue() : nullptr;
  if (value == nullptr || value->GetLength() == 0U) return {};
  return {value->GetPointer(), value->GetLength()};
}

std::string dicomText(const gdcm::DataSet& data, DicomTag tag) {
  return std::string(trim(printable(dicomBytes(data, tag), 100)));
}

std::vector<double> dicomNumbers(const gdcm::DataSet& data, DicomTag tag, std::size_t least) {
  std::vector<double> numbers;
  for (const std::string_view word : splitWords(dicomBytes(data, tag), {"\\ \0", 3})) {
    const auto number = parseNumber(word);
    if (!number || !std::isfinite(*number)) return {};
    numbers.push_back(*number);
  }
  return numbers.size() >= least ? numbers : std::vector<double>();
}

double dicomNumber(const gdcm::DataSet& data, DicomTag tag, double otherwise) {
  const std::vector<double> numbers = dicomNumbers(data, tag);
  return numbers.empty() ? otherwise : numbers[0];
}

std::vector<gdcm::DataSet> dicomItems(const gdcm::DataSet& data, DicomTag tag) {
  std::vector<gdcm::DataSet> items;
  if (!data.FindDataElement(gdcm::Tag(tag))) return items;
  const gdcm::SmartPointer<gdcm::SequenceOfItems> sequence =
      data.GetDataElement(gdcm::Tag(tag)).GetValueAsSQ();
  for (std::size_t number = 1; sequence != nullptr && number <= sequence->GetNumberOfItems(); ++number) {
    items.push_back(sequence->GetItem(number).GetNestedDataSet());
  }
  return items;
}

gdcm::DataSet FrameValues::item(DicomTag group) const {
  for (const gdcm::DataSet* holder : groups) {
    if (const auto items = dicomItems(*holder, group); !items.empty()) return items[0];
  }
  return {};
}

std::vector<double> FrameValues::numbers(DicomTag group, DicomTag tag, std::size_t least) const {
  for (const gdcm::DataSet* holder : groups) {
    for (const gdcm::DataSet& item : dicomItems(*holder, group)) {
      if (auto found = dicomNumbers(item, tag, least); !found.empty()) return found;
    }
  }
  return dicomNumbers(top, tag, least);
}

double FrameValues::number(DicomTag group, DicomTag tag, double otherwise) const {
  const std::vector<double> found = numbers(group, tag);
  return found.empty() ? otherwise : found[0];
}

Metadata dicomMetadata(const gdcm::DataSet& data) {
  Metadata metadata;
  addDicomElements(metadata, data, "", 3);
  return metadata;
}

}  // namespace fscope::io
