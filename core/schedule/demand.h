#pragma once

#include <algorithm>
#include <optional>

#include "core/backend/fft_layout.h"
#include "core/device/residents.h"

namespace fscope {

/// Buffers start at multiples of this when several share an allocation.
inline constexpr Index bufferAlignment = 256;

/// What a demand comes to, on any device. Demands with equal needs have equal schedules.
struct Needs {
  Index inputBytes = 0;
  Index loadedBytes = 0;    ///< Of those, what is in host memory already.
  Index filedBytes = 0;     ///< Of those, what lies in files.
  Index spectrumBytes = 0;  ///< The largest spectrum.
  Index totalBytes = 0;     ///< All but the plans' work area.
  Index outputBytes = 0;    ///< Host memory for what is brought back.
  std::vector<FftLayout> transforms;
  double cpuSeconds = 0;  ///< On one thread, to a factor of two or three.

  bool operator==(const Needs&) const = default;
};

/// What a run needs at once, as a list of reservations. It is made from shapes alone. Each reservation
/// returns a handle, and a Workbench gives memory and transforms only for those, so a prediction cannot
/// differ from the use.
class Demand {
 public:
  /// Memory that outlasts the run.
  class Kept {
    friend Demand;
    friend class Workbench;
    explicit Kept(std::size_t claim) : claim_(claim) {}
    std::size_t claim_;
  };

  struct Source {
    Kept kept;
    Array array;
  };

  /// Memory for this run only.
  template <class T>
  class Piece {
   public:
    Index count() const { return count_; }

   private:
    friend Demand;
    friend class Workbench;
    Piece(std::size_t claim, Index offset, Index count) : claim_(claim), offset_(offset), count_(count) {}
    std::size_t claim_;
    Index offset_;
    Index count_;
  };

  class Fft {
    friend Demand;
    friend class Workbench;
    Fft(std::optional<FftLayout> layout, Direction direction)
        : layout_(std::move(layout)), direction_(direction) {}
    std::optional<FftLayout> layout_;
    Direction direction_;
  };

  /// Of the residents that hold arrays' own samples.
  static constexpr std::string_view sourceName = "source";

  Demand();

  /// An array's samples in their stored type.
  Source source(const Array& data);

  /// Something made from `owner`; see Claim. Reservations of one identity are one.
  Kept kept(const Array& owner, std::string_view name, Identity identity, Index bytes, Purpose purpose);

  /// A buffer of its own.
  template <class T>
  Piece<T> buffer(Index count) {
    Index& bytes = claims_[Buffers].bytes;
    return {Buffers, std::exchange(bytes, bytes + roundUp(count * Index{sizeof(T)}, bufferAlignment)), count};
  }

  /// All scratch overlaps, so computing a spectrum or a result overwrites it.
  Piece<std::byte> scratch(Index bytes) { return {Scratch, 0, atLeast(Scratch, bytes)}; }

  /// The buffer through which pictures and arrays leave, with room for `count` values or more. All such
  /// overlap.
  template <class T>
  Piece<T> exchange(Index count = 0) {
    atLeast(Exchange, std::max(Index{64} << 10, count * Index{sizeof(T)}));
    return {Exchange, 0, claims_[Exchange].bytes / Index{sizeof(T)}};
  }

  /// No layout stands for a transform that changes nothing.
  Fft fft(const std::optional<FftLayout>& layout, Direction direction);

  /// Host memory for a result.
  void output(Index bytes) { needs_.outputBytes += bytes; }

  /// The longest such estimate helps to choose the device.
  void takesAbout(double cpuSeconds);

  Needs needs() const;

  /// All that it would keep is there already.
  bool isHeldBy(const Residents& residents) const;

 private:
  friend class Workbench;
  enum Pool : std::size_t { Exchange, Scratch, Buffers };

  Index atLeast(Pool pool, Index bytes);

  std::vector<Claim> claims_;
  Needs needs_;
};

}  // namespace fscope
