#pragma once

#include "core/methods/methods.h"

// Each step and each method with the examples that its parameters declare. Tests that walk these lists cover
// a new one with no new code.
namespace fscope::testing {

inline void takeExamples(const Parameters& parameters) {
  for (const Parameter& parameter : parameters) {
    if (!parameter.spec.example.empty()) parameter.read(parameter.spec.example);
  }
}

inline std::vector<Operation> exampleSteps() {
  std::vector<Operation> steps = allSteps();
  for (Operation& step : steps) takeExamples(parametersOf(step));
  return steps;
}

inline std::vector<Method> exampleMethods() {
  std::vector<Method> methods = allMethods();
  for (Method& method : methods) takeExamples(method.parameters());
  return methods;
}

/// Three frames with two waves in noise, which all examples suit. Another seed moves the waves and changes
/// the noise.
inline Array exampleData(unsigned seed = 1) {
  Array data({3, 40, 47}, SampleType::Float64);
  unsigned state = seed;
  for (Index index = 0; index < data.size(); ++index) {
    const auto y = static_cast<double>(index / 47 % 40 + seed), x = static_cast<double>(index % 47);
    state = state * 1664525 + 1013904223;
    data.values<double>()[index] =
        9 + 3 * std::cos(1.3 * x - 0.9 * y) + 2 * std::cos(0.5 * x + 1.7 * y) + state * 0x1p-32;
  }
  return data;
}

}  // namespace fscope::testing
