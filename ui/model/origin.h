#pragma once

#include <QString>
#include <optional>
#include <string>
#include <vector>

#include "core/recipe/recipe.h"
#include "ui/model/paths.h"
#include "ui/model/view_state.h"

namespace fscope::ui {

/// How a method makes an image of other documents.
struct Derivation {
  Method method;
  /// Their ids: the one that it works on, then one for each further input, or 0 where that is left out.
  std::vector<int> parents;

  bool operator==(const Derivation&) const = default;
};

/// Where data came from.
struct Origin {
  Path path;
  std::string example;
  QString name;
  bool isFolder = false;
  std::optional<Derivation> derivation;
  Path home;  ///< Of a method's image: the folder of its first parent.

  bool operator==(const Origin&) const = default;

  bool isOnlyInMemory() const { return path.empty() && example.empty() && !derivation; }
  std::vector<int> parents() const { return derivation ? derivation->parents : std::vector<int>(); }
};

Origin originAt(const Path& path);

/// A path in the origin's folder, or else the working one: its name with another ending.
Path pathBeside(const Origin& origin, const QString& ending);

/// All that is needed to open a document again.
struct Entry {
  Origin origin;
  Recipe recipe;
  std::optional<ViewState> view;
  int id = 0;  ///< By which derivations name it. With 0 it gets a new one.
};

}  // namespace fscope::ui
