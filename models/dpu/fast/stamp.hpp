#pragma once

#include <compare>
#include <cstdint>

namespace pimgc::dpu::fast {

/// Counts the trips around the Rotation. Each member has one turn in each lap, so a tasklet that
/// runs ahead knows the lap of each of its instructions, though not the cycle.
using Lap = uint32_t;

/// One turn of one tasklet, in a word. Stamps are ordered by lap.
class Stamp {
 public:
  /// The word's low byte is the tasklet.
  static constexpr uint32_t kLap = 256;
  /// No run comes near it.
  static constexpr Lap kLastLap = 1 << 21;

  /// It lies in the past of every run.
  constexpr Stamp() = default;
  constexpr Stamp(Lap lap, uint32_t tasklet) : word_(lap * kLap + tasklet) {}

  /// No tasklet has a later one in that lap.
  static constexpr Stamp last_of(Lap lap) { return {lap, kLap - 1}; }

  constexpr Lap lap() const { return word_ / kLap; }
  constexpr uint32_t tasklet() const { return word_ % kLap; }

  void advance(uint32_t turns) { word_ += turns * kLap; }
  Stamp after(uint32_t turns) const {
    Stamp later = *this;
    later.advance(turns);
    return later;
  }
  auto operator<=>(const Stamp&) const = default;

 private:
  uint32_t word_ = 0;
};

/// Holds a Stamp where that need not be initialised.
using StampWord = uint32_t;

}  // namespace pimgc::dpu::fast
