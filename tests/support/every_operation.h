#pragma once

#include "core/examples/examples.h"
#include "core/methods/methods.h"

// Each step and each method with the examples that its parameters declare. Tests that walk these lists cover
// a new one with no new code.
namespace fscope::testing {

/// Three frames with two waves in noise, which all examples suit. Another seed moves the waves and changes
/// the noise.
inline Array exampleData(unsigned seed = 1) {
  Array data({3, 40, 47}, SampleType::Float64);
  data.calibration = {{}, makeScale(0.1, "nm"), makeScale(0.1, "nm")};
  unsigned state = seed;
  for (Index index = 0; index < data.size(); ++index) {
    const auto y = static_cast<double>(index / 47 % 40 + seed), x = static_cast<double>(index % 47);
    state = state * 1664525 + 1013904223;
    data.values<double>()[index] =
        9 + 3 * std::cos(1.3 * x - 0.9 * y) + 2 * std::cos(0.5 * x + 1.7 * y) + state * 0x1p-32;
  }
  return data;
}

inline void takeExamples(const Parameters& parameters) {
  for (const Parameter& parameter : parameters) {
    if (!parameter.spec.example.empty()) parameter.read(parameter.spec.example);
  }
}

/// What the method is to be tried on.
inline Array exampleDataFor(const Method& method) {
  if (method.info().sample.empty()) return exampleData();
  const Array data = findExample(method.info().sample).make();
  return data.converted(floatingType(Precision::Double, isComplex(data.type())));
}

/// Its further inputs: `other`, or none for those that need a flag.
inline std::vector<Array> exampleOthers(Method method, const Array& other) {
  std::vector<Array> others;
  for (const Parameter& input : method.otherInputs())
    others.push_back(input.spec.needsFlag ? Array() : other);
  return others;
}

/// For a step that takes a file.
inline Array exampleFactors() { return exampleData(3).cropped({{0, 1}, {0, 40}, {0, 47}}).squeezed(); }

inline std::vector<Operation> exampleSteps(const std::string& factorsPath = "factors.tif") {
  std::vector<Operation> steps = allSteps();
  for (Operation& step : steps) {
    takeExamples(parametersOf(step));
    if (OtherInput* file = fileOf(step)) *file = {factorsPath, exampleFactors()};
  }
  return steps;
}

inline std::vector<Method> exampleMethods() {
  std::vector<Method> methods = allMethods();
  for (Method& method : methods) takeExamples(method.parameters());
  return methods;
}

}  // namespace fscope::testing
