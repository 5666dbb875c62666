#include "ui/views/tiling.h"

#include <QSizeF>
#include <algorithm>
#include <climits>
#include <cmath>
#include <tuple>

namespace fscope::ui {
namespace {

std::vector<QRect> gridOf(const QRect& area, int count, int columns) {
  const int rows = (count + columns - 1) / columns;
  const auto cornerOf = [&](int column, int row) {
    return area.topLeft() + QPoint(area.width() * column / columns, area.height() * row / rows);
  };
  std::vector<QRect> tiles(count);
  for (int at = 0; at < count; ++at)
    tiles[at] = {cornerOf(at % columns, at / columns),
                 cornerOf(at % columns + 1, at / columns + 1) - QPoint(1, 1)};
  return tiles;
}

class TilingContest {
 public:
  explicit TilingContest(const Tiling::Wish& wish) : wish_(wish) {}

  void enter(const std::vector<QRect>& tiles) {
    Tiling tiling{tiles, INT_MAX};
    double merit = 0;
    for (std::size_t at = 0; at < tiles.size(); ++at) {
      const QSizeF room = tiles[at].size().shrunkBy(wish_.margins).expandedTo({1, 1});
      // One that fills any room is not much use as a sliver.
      const QSizeF size = wish_.aspects[at] ? QSizeF(*wish_.aspects[at], 1).scaled(room, Qt::KeepAspectRatio)
                                            : room.boundedTo(room.transposed() * 2);
      tiling.leastSide = std::min(tiling.leastSide, static_cast<int>(std::max(size.width(), size.height())));
      merit += std::log(size.width() * size.height()) *
               (at == wish_.large ? 2.0 * static_cast<double>(tiles.size()) : 1);
    }
    const std::tuple score(std::min(tiling.leastSide, Tiling::usefulSide), merit);
    if (!winner.tiles.empty() && score <= best_) return;
    best_ = score;
    winner = tiling;
  }

  Tiling winner;

 private:
  const Tiling::Wish& wish_;
  std::tuple<int, double> best_;
};

}  // namespace

Tiling Tiling::of(const Wish& wish, QSize size) {
  const auto count = static_cast<int>(wish.aspects.size());
  TilingContest contest(wish);
  for (int columns = wish.group; columns <= count; columns += wish.group) {
    if (!wish.large || count % columns == 0) contest.enter(gridOf({{}, size}, count, columns));
  }
  if (!wish.large || count < 2) return contest.winner;
  constexpr int stepsPerSide = 200;
  for (const bool isBeside : {true, false}) {
    for (int step = stepsPerSide / 6; step < stepsPerSide * 2 / 3; ++step) {
      const QRect others(0, 0, isBeside ? size.width() * step / stepsPerSide : size.width(),
                         isBeside ? size.height() : size.height() * step / stepsPerSide);
      for (const int columns : {1, count - 1}) {
        std::vector<QRect> tiles = gridOf(others, count - 1, columns);
        tiles.insert(tiles.begin() + static_cast<int>(*wish.large),
                     QRect(isBeside ? QPoint(others.width(), 0) : QPoint(0, others.height()),
                           QPoint(size.width() - 1, size.height() - 1)));
        contest.enter(tiles);
      }
    }
  }
  return contest.winner;
}

const Tiling& Tiler::tile(const Tiling::Wish& wish, QSize size) {
  if (wish == wish_ && size == size_) return tiling_;
  tiling_ = Tiling::of(wish, size);
  wish_ = wish;
  size_ = size;
  return tiling_;
}

}  // namespace fscope::ui
