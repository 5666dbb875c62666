#pragma once

#include "core/io/base/codec.h"
#include "core/io/base/input_stream.h"

// Steps from stored bytes to samples that several formats need.
namespace fscope::io {

/// The number of samples. Throws for a shape beyond the limits, so the result is safe to compute with.
Index checkedCount(const Decoded& decoded);

/// Gives the shape a last axis of so many channels.
void appendChannels(Decoded& decoded, Index count, ChannelKind kind);

/// The shape of `decoded.samples`.
Shape storageShape(const Decoded& decoded);

/// Gives `decoded.samples` room for its shape and type.
void allocate(Decoded& decoded);

/// Whether its samples are so many that they should stay in the file.
bool staysInFile(const Decoded& decoded);

/// Gives `decoded.samples` a supply. Unless they stay in the file, all are read from it now.
void supplySamples(Decoded& decoded, const Supply& supply, const Progress& progress);

/// Array::transformed, into the shape and type that `decoded` has been given.
void changeSamples(Decoded& decoded, Index unit, const std::function<Array(const Array& part)>& change);

/// Checks that the stream can hold the samples, and reads them. Those of a large file stay in it.
void readSamples(InputStream& stream, Decoded& decoded, bool bigEndian);

/// Reads the samples from `decoded.location`.
void readLocatedSamples(const Source& source, Decoded& decoded);

/// As readSamples, for float16, which becomes Float32.
void readHalfSamples(InputStream& stream, Decoded& decoded, bool bigEndian);

/// Takes UInt16 samples as float16.
void widenHalves(Decoded& decoded);

/// Reverses the bytes of each number; a complex sample is two numbers.
void swapBytes(std::byte* samples, Index count, SampleType type);

float halfToFloat(std::uint16_t bits);

/// The integer type of that size, or nothing.
std::optional<SampleType> integerType(Index bytes, bool isSigned);

/// The smallest floating type that holds every value of `type`, or comes nearest to that.
SampleType floatTypeFor(SampleType type);

/// Applies slope and intercept, in floatTypeFor(type). Slope 1 with intercept 0 changes nothing.
void rescale(Decoded& decoded, double slope, double intercept);

/// Takes the pairs along the last axis, which has length 2, as complex samples, in floatTypeFor their type.
void pairIntoComplex(Decoded& decoded);

/// n - 1, ..., 1, 0: the axis order between Fortran and C.
std::vector<int> reversedAxes(std::size_t rank);

/// The last axis, and then the others.
std::vector<int> lastAxisFirst(std::size_t rank);

/// Carries out `decoded.axisOrder`: on the description alone where there are no samples.
void reorderAxes(Decoded& decoded, const Progress& progress);

}  // namespace fscope::io
