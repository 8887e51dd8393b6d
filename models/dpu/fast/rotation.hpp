// While no tasklet leaves or joins, the order of issue repeats: each has a seat in a ring of slots,
// and a replay only uses up a turn. So the cycle of a tasklet's next event is a product, and time
// costs the host nothing between events.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "models/dpu/fast/moment.hpp"
#include "models/dpu/fast/sharing.hpp"

namespace pimgc::dpu::fast {

/// The ring has a seat for each cycle of the revolver, or for each member if they are more. Members
/// keep their order, and all the turns of one lap come before those of the next.
class Rotation {
 public:
  static constexpr uint32_t kMaxSeats = 32;

  explicit Rotation(uint32_t revolver_cycles);

  /// Leaves it with no members, at the start of `lap`.
  void restart(Cycles now, Lap lap);
  /// Comes before a tasklet first joins.
  void make_room_for(uint32_t tasklet) { end_of_ids_ = std::max(end_of_ids_, tasklet + 1); }

  /// The first cycle whose slot has not passed.
  Cycles now() const { return now_; }
  Lap lap() const { return laps_in(now_ - lap_origin_); }
  /// Passes the slots before `cycle`, in which no event lies.
  void advance_to(Cycles cycle) { now_ = cycle; }

  bool has(uint32_t tasklet) const { return origins_[tasklet] != kLongAgo; }
  /// The earliest event of any member.
  Moment next_event() const { return next_event_; }
  /// Once that has run, its tasklet must get another, or leave.
  void pass_event();

  /// A tasklet that is ready takes the first slot that it can. This gives that slot's lap, and
  /// `set_event` must follow.
  Lap join(Rank rank);
  /// For a member that has no event, or a later one.
  void set_event(uint32_t tasklet, Lap lap) {
    next_event_ = earlier(next_event_, events_[tasklet] = Moment(cycle_of(tasklet, lap), tasklet));
  }
  /// After its event, which is in the present slot.
  void leave(uint32_t tasklet);

  /// The lap of the member's next turn.
  Lap next_lap(uint32_t tasklet) const { return laps_in(now_ + period_ - 1 - origins_[tasklet]); }
  /// Whether the turn is a member's, and has yet to come.
  bool is_ahead(Stamp turn) const {
    return static_cast<int64_t>(cycle_of(turn.tasklet(), turn.lap()) - now_) >= 0;
  }
  /// Brings forward the event of whichever of these members has the first turn after `turn`, to then.
  void hasten_first_after(Stamp turn, TaskletSet candidates);
  /// The rank with which a member will take its next slot.
  Rank next_rank(uint32_t tasklet) const {
    return rank_in(cycle_of(tasklet, next_lap(tasklet)), tasklet);
  }

  /// The empty slots from the restart until `cycle`, times the cycles of the revolver: so only a
  /// sum of many such numbers needs dividing. No member may have joined or left since `cycle`.
  uint64_t scaled_empty_slots(Cycles cycle) const;

 private:
  /// The origin of a tasklet that is no member, all of whose turns have passed.
  static constexpr Cycles kLongAgo = -(Cycles{1} << 40);
  static constexpr uint32_t kReciprocalBits = 37;

  /// A slot that a member takes, or would take, later than its revolver alone would have it.
  struct Delay {
    Cycles slot = ~Cycles{0};
    Rank rank;
  };

  void set_period(uint32_t period);
  /// A multiplication is far quicker than a division, and is exact for any lap of a Stamp.
  Lap laps_in(Cycles cycles) const { return cycles * reciprocal_ >> kReciprocalBits; }
  uint32_t seat_at(Cycles cycle) const {
    return cycle - seat_origin_ - Cycles{laps_in(cycle - seat_origin_)} * period_;
  }
  /// For a seat that may be one trip around the ring too far.
  uint32_t wrapped(uint32_t seat) const { return std::min(seat, seat - period_); }
  Cycles cycle_of(uint32_t tasklet, Lap lap) const {
    return origins_[tasklet] + Cycles{lap} * period_;
  }
  Rank rank_in(Cycles slot, uint32_t tasklet) const {
    const Rank usual({slot - (period_ - revolver_), tasklet}, false);
    const Delay delay = delays_[tasklet];
    return delay.slot == slot ? delay.rank : usual;
  }
  /// Of the members in the next `taken` seats from `seat`, how many go before that rank.
  uint32_t count_ahead_of(Rank rank, uint32_t seat, uint32_t taken) const;

  Lap squeeze_in(Rank rank, uint32_t seat);
  /// Counts an empty seat as taken from `slot` on.
  void fill(uint32_t seat, Cycles slot) {
    ++size_;
    taken_ |= 1U << seat;
    scaled_correction_ += slot - seat_origin_ - seat;
  }
  /// Gives the lap of the joiner's first slot.
  Lap enter_lap(uint32_t joiner, Cycles slot) {
    const Lap lap = laps_in(slot - lap_origin_);
    origins_[joiner] = slot - Cycles{lap} * period_;
    return lap;
  }

  // A full ring changes its period when a tasklet joins or leaves, and is laid out anew.
  struct Member;
  void list_members(Member* members) const;
  void seat_in_order(Cycles start, const Member* members, uint32_t count);
  Lap grow(Rank rank);
  void shrink();

  Cycles now_ = 0;
  Moment next_event_;
  uint32_t revolver_;
  uint32_t period_ = 0;
  uint64_t reciprocal_ = 0;
  uint32_t size_ = 0;
  uint32_t end_of_ids_ = 0;
  uint32_t taken_ = 0;      ///< Bit n stands for seat n.
  Cycles seat_origin_ = 0;  ///< A cycle of seat 0.
  /// Where lap 0 would have begun, had the ring always been as it is now.
  Cycles lap_origin_ = 0;
  /// From this cycle on, no member has a Delay.
  Cycles end_of_delays_ = 0;
  /// Makes up for the rounds in which a seat was not as empty or as full as it is now.
  uint64_t scaled_correction_ = 0;
  /// By seat; Moment::kNobody for an empty one.
  std::array<uint32_t, kMaxSeats> occupants_{};

  // These are by tasklet.
  std::array<Moment, Moment::kNobody + 1> events_;  ///< Never for one that is no member.
  std::array<Cycles, kMaxTasklets> origins_{};      ///< Its slot in that same lap 0.
  std::array<Delay, kMaxTasklets> delays_;
};

/// The same as std::popcount, which is a call unless the build may assume a recent processor.
inline uint32_t count_bits(uint32_t bits) {
  bits -= bits >> 1 & 0x5555'5555;
  bits = (bits & 0x3333'3333) + (bits >> 2 & 0x3333'3333);
  return ((bits + (bits >> 4)) & 0x0f0f'0f0f) * 0x0101'0101 >> 24;
}

/// Clearing the present event first would be simpler, but loads that only sometimes meet a store
/// just before them cost the host as much as a mispredicted branch.
inline void Rotation::pass_event() {
  const Moment present = next_event_;
  const auto of_four = [&](size_t first) {
    const auto since = [&](size_t i) { return events_[first + i].since(present); };
    return std::min({std::min({since(0), since(1)}), std::min({since(2), since(3)})});
  };
  // Eleven tasklets fill the chip's pipeline, and need no loop.
  uint64_t least = std::min({of_four(0), of_four(4), of_four(8)});
  for (size_t first = 12; first < end_of_ids_; first += 4) least = std::min({least, of_four(first)});
  next_event_ = Moment::at(least, present);
}

inline Lap Rotation::join(Rank rank) {
  const uint32_t joiner = rank.ready().tasklet();
  const uint32_t seat = seat_at(now_);
  if (occupants_[seat] != Moment::kNobody || rank != Rank({now_, joiner}, false)) {
    return size_ == period_ ? grow(rank) : squeeze_in(rank, seat);
  }
  fill(seat, now_);
  occupants_[seat] = joiner;
  return enter_lap(joiner, now_);
}

inline void Rotation::leave(uint32_t tasklet) {
  if (size_ > revolver_) {
    shrink();
  } else {
    const uint32_t seat = seat_at(now_);
    --size_;
    taken_ &= ~(1U << seat);
    occupants_[seat] = Moment::kNobody;
    scaled_correction_ -= now_ + period_ - seat_origin_ - seat;
  }
  events_[tasklet] = {};
  origins_[tasklet] = kLongAgo;
}

inline uint64_t Rotation::scaled_empty_slots(Cycles cycle) const {
  if (size_ == 0) return period_ * (cycle - seat_origin_) + scaled_correction_;
  const uint32_t seat = seat_at(cycle);
  const uint64_t passed_empty = seat - count_bits(taken_ & ((1U << seat) - 1));
  return (period_ - size_) * (cycle - seat_origin_ - seat) + passed_empty * revolver_ +
         scaled_correction_;
}

}  // namespace pimgc::dpu::fast
