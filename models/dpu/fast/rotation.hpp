// While no tasklet leaves or joins, the order of issue repeats: each has a seat in a ring of slots,
// and a replay only uses up a turn. So the slot of a tasklet's next event is a product, and time
// costs the host nothing between events.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "models/dpu/fast/moment.hpp"
#include "models/dpu/fast/sharing.hpp"

namespace pimgc::dpu::fast {

/// The ring has a seat for each cycle of the revolver, or for each member if they are more. Members
/// keep their order, and all the turns of one lap come before those of the next.
class Rotation {
 public:
  static constexpr uint32_t kMaxSeats = 32;
  static_assert(Stamp::kLastLap * kMaxSeats < Moment::kNever);

  explicit Rotation(uint32_t revolver_cycles);

  /// Leaves it with no members, at the start of `lap`.
  void restart(Slot now, Lap lap);
  /// Comes before a tasklet first joins.
  void make_room_for(uint32_t tasklet) { end_of_ids_ = std::max(end_of_ids_, tasklet + 1); }

  /// The first slot that has not passed.
  Slot now() const { return now_; }
  Lap lap() const { return laps_in(now_ - lap_origin_); }
  /// Passes the slots before this one, in which no event lies.
  void advance_to(Slot slot) { now_ = slot; }

  bool has(uint32_t tasklet) const { return origins_[tasklet] != kLongAgo; }
  uint32_t revolver() const { return revolver_; }
  uint32_t size() const { return size_; }
  /// The earliest event of any member.
  Moment next_event() const { return next_event_; }
  /// Once that has run, its tasklet must get another, or leave. Clearing the event here would be
  /// simpler, but a load that only sometimes meets a store just before it is very slow.
  void pass_event() {
    next_event_ = size_ == 1 ? Moment() : next_event_.first_later(events_.data(), end_of_ids_);
  }

  /// A tasklet that is ready takes the first slot that it can. These give that slot's lap, and
  /// `set_event` must follow.
  Lap join(Rank rank);
  /// For a tasklet that has just become ready, and is not waking.
  Lap join_on_time(uint32_t tasklet);
  /// For a member that has no event, or a later one.
  void set_event(uint32_t tasklet, Lap lap) {
    next_event_ = earlier(next_event_, events_[tasklet] = Moment(slot_of(tasklet, lap), tasklet));
  }
  /// After its event, which is in the present slot.
  void leave(uint32_t tasklet);
  /// Counts the turns of a tasklet that has the ring to itself and does not join. The number wraps,
  /// and so may take turns away.
  void count_lone_turns(uint32_t turns) { scaled_correction_ -= turns * period_; }

  /// The lap of the member's next turn.
  Lap next_lap(uint32_t tasklet) const { return laps_in(now_ + period_ - 1 - origins_[tasklet]); }
  /// Whether the turn is a member's, and has yet to come.
  bool is_ahead(Stamp turn) const {
    return static_cast<int32_t>(slot_of(turn.tasklet(), turn.lap()) - now_) >= 0;
  }
  /// Brings forward the event of whichever of these members has the first turn after `turn`, to
  /// then.
  void hasten_first_after(Stamp turn, TaskletSet candidates);
  /// The rank with which a member will take its next slot.
  Rank next_rank(uint32_t tasklet) const {
    return rank_in(slot_of(tasklet, next_lap(tasklet)), tasklet);
  }

  /// The empty slots from the restart until `slot`, times the cycles of the revolver: so only a sum
  /// of many such numbers needs dividing. No member may have joined or left since `slot`.
  uint32_t scaled_empty_slots(Slot slot) const {
    return scaled_correction_ +
           (size_ == 0 ? period_ * (slot - seat_origin_) : scaled_empty_seats(slot));
  }

 private:
  /// The origin of a tasklet that is no member, all of whose turns have passed.
  static constexpr Slot kLongAgo = -(1U << 30);
  static constexpr uint32_t kReciprocalBits = 37;

  /// A slot that a member takes, or would take, later than its revolver alone would have it.
  struct Delay {
    Slot slot = Moment::kNever;
    Rank rank;
  };

  void set_period(uint32_t period);
  /// A multiplication is far quicker than a division, and is exact for any lap of a Stamp.
  Lap laps_in(uint32_t slots) const { return slots * reciprocal_ >> kReciprocalBits; }
  uint32_t seat_at(Slot slot) const {
    return slot - seat_origin_ - laps_in(slot - seat_origin_) * period_;
  }
  /// For a seat that may be one trip around the ring too far.
  uint32_t wrapped(uint32_t seat) const { return std::min(seat, seat - period_); }
  Slot slot_of(uint32_t tasklet, Lap lap) const { return origins_[tasklet] + lap * period_; }
  Rank rank_in(Slot slot, uint32_t tasklet) const {
    const Rank usual({slot - (period_ - revolver_), tasklet}, false);
    const Delay delay = delays_[tasklet];
    return delay.slot == slot ? delay.rank : usual;
  }

  /// The joiner takes the slot after the members that go ahead of it, of those in the run of taken
  /// seats that starts with the present one.
  Lap squeeze_in(Rank rank, uint32_t seat, uint32_t ahead);
  uint32_t scaled_empty_seats(Slot slot) const;
  uint32_t taken_from(uint32_t seat) const;
  /// Counts an empty seat as taken from `slot` on.
  void fill(uint32_t seat, Slot slot) {
    ++size_;
    taken_ |= 1U << seat;
    scaled_correction_ += slot - seat_origin_ - seat;
  }
  void seat_in(uint32_t seat, uint32_t tasklet) {
    occupants_[seat] = tasklet;
    seats_[tasklet] = seat;
  }
  /// Gives the lap of the joiner's first slot.
  Lap enter_lap(uint32_t joiner, Slot slot) {
    const Lap lap = laps_in(slot - lap_origin_);
    origins_[joiner] = slot - lap * period_;
    return lap;
  }

  // A full ring changes its period when a tasklet joins or leaves, and is laid out anew.
  struct Member;
  void list_members(Member* members) const;
  void seat_in_order(Slot start, const Member* members, uint32_t count);
  Lap grow(Rank rank);
  void shrink();

  // The first four are by tasklet.

  /// Never for one that is no member.
  alignas(64) std::array<Moment, Moment::kNobody + 1> events_;
  /// Its slot in the lap that starts at `lap_origin_`.
  std::array<Slot, kMaxTasklets> origins_{};
  std::array<uint32_t, kMaxTasklets> seats_{};
  std::array<Delay, kMaxTasklets> delays_;

  /// By seat; Moment::kNobody for an empty one.
  std::array<uint32_t, kMaxSeats> occupants_{};
  Slot now_ = 0;
  Moment next_event_;
  uint32_t revolver_;
  uint32_t period_ = 0;
  uint64_t reciprocal_ = 0;
  uint32_t size_ = 0;
  uint32_t end_of_ids_ = 0;
  uint32_t taken_ = 0;    ///< Bit n stands for seat n.
  Slot seat_origin_ = 0;  ///< A slot of seat 0.
  /// Where lap 0 would have begun, had the ring always been as it is now.
  Slot lap_origin_ = 0;
  /// From this slot on, no member has a Delay.
  Slot end_of_delays_ = 0;
  /// Makes up for the rounds in which a seat was not as empty or as full as it is now.
  uint32_t scaled_correction_ = 0;
};

inline Lap Rotation::join_on_time(uint32_t tasklet) {
  const uint32_t seat = seat_at(now_);
  const uint32_t occupant = occupants_[seat];
  if (occupant == Moment::kNobody) {
    fill(seat, now_);
    seat_in(seat, tasklet);
    return enter_lap(tasklet, now_);
  }
  const Rank rank({now_, tasklet}, false);
  if (now_ < end_of_delays_ || size_ == period_) return join(rank);
  return squeeze_in(rank, seat, occupant < tasklet ? 1 : 0);
}

inline void Rotation::leave(uint32_t tasklet) {
  if (size_ > revolver_) {
    shrink();
  } else {
    const uint32_t seat = seats_[tasklet];
    --size_;
    taken_ ^= 1U << seat;
    occupants_[seat] = Moment::kNobody;
    scaled_correction_ -= now_ + period_ - seat_origin_ - seat;
  }
  events_[tasklet] = {};
  origins_[tasklet] = kLongAgo;
}

}  // namespace pimgc::dpu::fast
