#pragma once

#include <functional>
#include <memory>

#include "ui/plots/figure.h"
#include "ui/views/pane.h"

namespace fscope::ui {

/// Makes figures of what a pane showed when this was made, from pictures of their own size.
class FigureMaker {
 public:
  using Use = std::function<void(const Figure&)>;

  /// Throws if the pane shows no picture.
  FigureMaker(Session& session, const Pane& pane);

  const Scene& scene() const;

  /// `use` is called later, unless the user has cancelled or been told why there is no figure. Of previews
  /// only the newest is made.
  void make(const FigureStyle& style, const Use& use, bool isPreview = false) const;

 private:
  struct Source;

  Session* session_;
  std::shared_ptr<const Source> source_;
};

}  // namespace fscope::ui
