#pragma once

#include "core/pipeline/spread.h"

namespace fscope {

enum class Restoration { RichardsonLucy, Wiener };
enum class RestoredEdges { Extend, Wrap };

inline std::span<const std::string_view> namesOf(Restoration) {
  static constexpr std::string_view names[] = {"rl", "wiener"};
  return names;
}

inline std::span<const std::string_view> namesOf(RestoredEdges) {
  static constexpr std::string_view names[] = {"extend", "wrap"};
  return names;
}

struct DeconvolutionChoices {
  Restoration restoration = Restoration::RichardsonLucy;
  RestoredEdges edges = RestoredEdges::Extend;
  Index iterations = 20;
  bool accelerates = false;
  double balance = 0.01;
};

/// What all tiles of one deconvolution share.
struct Blur {
  DeconvolutionChoices choices;
  Spread psf;
  Precision precision;
  bool real;
  double floor = 0;    ///< Of an estimate.
  double largest = 1;  ///< Of the data.

  bool isWiener() const { return choices.restoration == Restoration::Wiener; }
  bool extends() const { return choices.edges == RestoredEdges::Extend; }

  /// What a tile of that shape is transformed in.
  Shape workShape(Shape shape) const;
  /// What a tile needs around its core.
  Shape halo() const;
};

/// Reserves the deconvolution of one tile, whose samples need not be there for that.
class TileRestorer {
 public:
  /// Is told how many iterations are done, and says whether to go on.
  using Watcher = std::function<bool(Index done)>;

  /// The estimate stays with `owner` under `subject`, so that more iterations go on from it.
  TileRestorer(Demand& demand, const Blur& blur, const Array& tile, const Array& owner,
               const Identity& subject);

  /// That box of the tile.
  Array on(Workbench& bench, const std::vector<Range>& box, const Watcher& goesOn) const;

 private:
  /// Where the point from which the next step starts lies after the estimate, unless it is the estimate.
  Index startOffset() const;

  template <class Real>
  void iterate(Workbench& bench, std::byte* estimate, Index done) const;

  const Blur& blur_;
  Demand::Source source_;
  Shape shape_;
  WorkGrid grid_;
  TransferFunction transfer_;
  WorkGrid::Buffer work_, coverage_;
  Demand::Kept estimates_;
};

}  // namespace fscope
