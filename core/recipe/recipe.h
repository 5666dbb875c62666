#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/io/io.h"
#include "core/recipe/method.h"
#include "core/recipe/operation.h"

// A recipe is a plain value that says what to do with any array. docs/recipes.md gives its JSON.
namespace fscope {

struct Step {
  Operation operation;
  bool enabled = true;
  bool operator==(const Step&) const = default;
};

/// An array that the engine can show or export.
enum class Layer {
  Image,     ///< The whole source; of a stored spectrum, its inverse.
  Spectrum,  ///< Before any mask.
  Result,    ///< The region after masks and inverse.
  Removed,   ///< The region less the result.
  Mask,      ///< The size of what the masks multiply each bin by. For pictures only.
};
std::span<const std::string_view> namesOf(Layer);

struct Output {
  /// Default: the result if there is a mask or the data are a spectrum, else the spectrum.
  std::optional<Layer> layer;
  /// Complex means "as it is": real data and cosine coefficients stay real.
  Part part = Part::Complex;
  bool shift = false;
  bool half = false;
  /// The extension that `fscope run` gives its files.
  std::string extension = ".npy";
  /// Of a Fourier spectrum: measure phase from the sample at N/2 instead of the first.
  bool centredPhase = false;
  bool operator==(const Output&) const = default;
};

struct Input {
  ReadOptions read;
  NanPolicy nan = NanPolicy::Error;
  /// See frameAxes. Recipes of version 1 were saved under this rule.
  bool thinFrames = false;
  bool operator==(const Input&) const = default;
};

struct Recipe {
  Input input;
  std::vector<Step> steps;
  Output output;
  /// Each works on the data under the steps, masks aside, and not on another method's result.
  std::vector<Method> methods;

  bool operator==(const Recipe&) const = default;

  /// The last enabled step of a kind, or null.
  template <class Kind>
  const Kind* find() const {
    const Kind* found = nullptr;
    for (const Step& step : steps) {
      if (step.enabled && std::holds_alternative<Kind>(step.operation))
        found = &std::get<Kind>(step.operation);
    }
    return found;
  }

  template <class Kind>
  Kind findOr(const Kind& fallback = {}) const {
    const Kind* found = find<Kind>();
    return found != nullptr ? *found : fallback;
  }

  /// Appends a mask. Any other step replaces those of its kind, or goes in where it is applied.
  Recipe& add(Operation operation);

  template <class Kind>
  Recipe& remove() {
    std::erase_if(steps, [](const Step& step) { return std::holds_alternative<Kind>(step.operation); });
    return *this;
  }

  /// The enabled ones.
  std::vector<Operation> masks() const;
  /// One with methods writes its own output only if it has masks or names a layer.
  bool writesOutput() const { return methods.empty() || hasMasks() || output.layer; }

  bool hasMasks() const;
  /// Whether any of them has the trait.
  bool hasMaskThat(bool MaskTraits::* trait) const;
  Recipe& removeMasks();

  TransformChoices transformChoices() const;
};

}  // namespace fscope
