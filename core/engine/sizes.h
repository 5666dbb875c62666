#pragma once

#include "core/engine/engine.h"

// What a transform will cost, before any data exist.
namespace fscope {

struct SizeQuery {
  Shape shape;
  bool complex = false;
  Basis basis = Basis::Fourier;
  std::vector<int> axes;  ///< Empty means all.
  Precision precision = Precision::Single;
  std::optional<SampleType> storedType;  ///< Default: the precision's own.
  bool verify = false;                   ///< Include the way back.
  Index gpuMemory = 0;                   ///< Plan for a card of this size instead of the engine's device.
};

struct ShapeCost {
  Shape shape;
  Index workBytes = 0;
  Index peakBytes = 0;
};

struct SizeReport {
  std::string device;  ///< "cpu", "cuda:0", or "described" for SizeQuery::gpuMemory.
  std::string deviceName;
  /// These four describe the job in one piece, whether or not it fits.
  Index inputBytes = 0;
  Index spectrumBytes = 0;
  Index workBytes = 0;
  Index wholeBytes = 0;
  Index peakBytes = 0;  ///< On the device as the job would run: in slabs if need be.
  Index hostBytes = 0;  ///< Host memory besides, without the exported array.
  Index budgetBytes = 0;
  bool fits = false;    ///< In one piece.
  bool canRun = false;  ///< In slabs if need be.
  Index slabs = 1;
  bool estimated = false;  ///< cuFFT could not be asked for its work area.
  std::string whyNot;      ///< Where it cannot run.
  Index largestCube = 0;   ///< The longest side at which a cube of this rank and kind fits in one piece.
  std::vector<ShapeCost> fasterShapes;  ///< Nearby shapes with small prime factors or less work area.
};

/// May take a few seconds on a GPU, since cuFFT compiles kernels for each new size.
SizeReport planSize(Engine& engine, const SizeQuery& query, const Progress& progress = {});

/// A quicker answer for a job that is about to run: no largestCube and no fasterShapes.
SizeReport planJob(Engine& engine, const Job& job);

struct Timing {
  Shape shape;
  std::string device;
  double seconds = 0;      ///< One forward transform of resident data: the median after a warm-up.
  double planSeconds = 0;  ///< The first run's extra time.
  double nanosecondsPerSample = 0;
  Index workBytes = 0;
  Index slabs = 1;
};

/// Times random data of the query's shape. SizeQuery::gpuMemory is ignored.
Timing timeSize(Engine& engine, const SizeQuery& query, const Progress& progress = {});

}  // namespace fscope
