// While no tasklet leaves or joins, the order of issue repeats: each has a seat in a ring of slots,
// and a replay only uses up a turn. So the cycle of a tasklet's next event is a product, and time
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

  explicit Rotation(uint32_t revolver_cycles);

  /// Leaves it with no members, at the start of `lap`.
  void restart(Cycles now, Lap lap);

  /// The first cycle whose slot has not passed.
  Cycles now() const { return now_; }
  /// Passes the slots before `cycle`, in which no event lies.
  void advance_to(Cycles cycle) { now_ = cycle; }
  Lap lap() const { return (now_ - lap_origin_) / period_; }

  TaskletSet members() const { return members_; }
  bool has(uint32_t tasklet) const { return (members_ >> tasklet & 1) != 0; }
  /// The earliest event of any member.
  Moment next_event() const { return next_event_; }
  Lap event_lap(uint32_t tasklet) const { return event_laps_[tasklet]; }

  /// A tasklet that is ready takes the first slot that it can. This gives that slot's lap, and
  /// `set_first_event` must follow.
  Lap join(Rank rank);
  void set_first_event(uint32_t tasklet, Lap lap) {
    const Moment first = move_event(tasklet, lap);
    next_event_ = earlier(event_of(next_event_.tasklet()), first);
  }
  /// These follow the member's event, which is in the present slot.
  void stay(uint32_t tasklet, Lap next_event) {
    const uint32_t turns = next_event - event_laps_[tasklet];
    event_laps_[tasklet] = next_event;
    find_next_event(seats_[tasklet], {now_ + turns * period_, tasklet});
  }
  void leave(uint32_t tasklet);
  void bring_event_forward(uint32_t tasklet, Lap lap) {
    next_event_ = earlier(next_event_, move_event(tasklet, lap));
  }

  /// The lap of the member's next turn.
  Lap next_lap(uint32_t tasklet) const {
    return event_laps_[tasklet] - cycles_to_event(tasklet) / period_;
  }
  /// Whether the tasklet's turn in `lap` is still to come. A lap from its event's on stands for its
  /// last turn before that event.
  bool is_ahead(uint32_t tasklet, Lap lap) const {
    const int64_t turns = std::max<int64_t>(int64_t{event_laps_[tasklet]} - lap, 1);
    return has(tasklet) && turns * period_ <= cycles_to_event(tasklet);
  }
  /// The first turn after `turn` that one of `candidates` has. All must be members.
  Stamp first_after(Stamp turn, TaskletSet candidates) const;
  /// The rank with which a member will take its next slot.
  Rank next_rank(uint32_t tasklet) const;

  /// The empty slots from the restart until `cycle`, times the cycles of the revolver: so only a
  /// sum of many such numbers needs dividing. No member may have joined or left since `cycle`.
  uint64_t scaled_empty_slots(Cycles cycle) const;

 private:
  /// A slot that a member takes, or would take, later than its revolver alone would have it.
  struct Delay {
    Cycles slot = ~Cycles{0};
    Rank rank;
  };

  void set_period(uint32_t period);
  /// A remainder by two multiplications (Lemire, Kaser and Kurz, 2019).
  uint32_t seat_at(Cycles cycle) const {
    return static_cast<__uint128_t>(reciprocal_ * (cycle - origin_)) * period_ >> 64;
  }
  uint32_t after(uint32_t seat) const { return seat + 1 == period_ ? 0 : seat + 1; }
  Moment event_of(uint32_t tasklet) const { return events_[seats_[tasklet]]; }
  uint32_t cycles_to_event(uint32_t tasklet) const { return event_of(tasklet).cycle() - now_; }
  Cycles cycle_of(Stamp turn) const {
    const int64_t turns = int64_t{turn.lap()} - event_laps_[turn.tasklet()];
    return event_of(turn.tasklet()).cycle() + turns * period_;
  }
  Rank rank_in(Cycles slot, uint32_t tasklet) const {
    const Rank usual({slot - (period_ - revolver_), tasklet}, false);
    const Delay delay = delays_[tasklet];
    return delay.slot == slot ? delay.rank : usual;
  }

  Moment move_event(uint32_t tasklet, Lap lap) {
    const Moment event(cycle_of({0, tasklet}) + Cycles{lap} * period_, tasklet);
    event_laps_[tasklet] = lap;
    return events_[seats_[tasklet]] = event;
  }
  /// Changes one seat's event first.
  void find_next_event(uint32_t seat, Moment event);
  void take_seat(uint32_t seat, Cycles slot, Rank rank, Moment event) {
    events_[seat] = event;
    seats_[event.tasklet()] = seat;
    delays_[event.tasklet()] = {slot, rank};
  }

  // A full ring changes its period when a tasklet joins or leaves, and is laid out anew.
  struct Member;
  void list_members(Member* members) const;
  void seat_in_order(Cycles start, const Member* members, uint32_t count);
  Lap grow(Rank rank);
  void shrink();

  Cycles now_ = 0;
  uint32_t revolver_;
  uint32_t period_ = 0;
  uint64_t reciprocal_ = 0;
  uint32_t size_ = 0;
  TaskletSet members_ = 0;
  Cycles origin_ = 0;  ///< A cycle of seat 0.
  /// Where lap 0 would have begun, had the ring always been as it is now.
  Cycles lap_origin_ = 0;
  /// Makes up for the rounds in which a seat was not as empty or as full as it is now.
  uint64_t scaled_correction_ = 0;
  uint32_t taken_ = 0;  ///< Bit n stands for seat n.
  Moment next_event_;
  /// By seat; never for an empty one. Moment::kNobody has the last, which is outside the ring.
  std::array<Moment, kMaxSeats + 1> events_;
  std::array<uint32_t, Moment::kNobody + 1> seats_{};
  std::array<Lap, kMaxTasklets> event_laps_{};
  std::array<Delay, kMaxTasklets> delays_;
};

/// The same as std::popcount, which is a call unless the build may assume a recent processor.
inline uint32_t count_bits(uint32_t bits) {
  bits -= bits >> 1 & 0x5555'5555;
  bits = (bits & 0x3333'3333) + (bits >> 2 & 0x3333'3333);
  return ((bits + (bits >> 4)) & 0x0f0f'0f0f) * 0x0101'0101 >> 24;
}

inline void Rotation::find_next_event(uint32_t seat, Moment event) {
  events_[seat] = event;
  const auto of_four = [&](uint32_t first) {
    const Moment* four = &events_[first];
    return earlier(earlier(four[0], four[1]), earlier(four[2], four[3]));
  };
  // The chip's own ring needs no loop.
  Moment earliest = earlier(earlier(of_four(0), of_four(4)), of_four(8));
  for (uint32_t first = 12; first < period_; first += 4) {
    earliest = earlier(earliest, of_four(first));
  }
  next_event_ = earliest;
}

/// Whoever loses a slot tries for the next, until one finds an empty seat.
inline Lap Rotation::join(Rank rank) {
  const uint32_t joiner = rank.ready().tasklet();
  members_ |= 1U << joiner;
  if (size_ == period_) return grow(rank);
  ++size_;
  Cycles slot = now_;
  Moment event(slot, joiner);
  uint32_t seat = seat_at(slot);
  for (; (taken_ >> seat & 1) != 0; seat = after(seat), ++slot, event.put_off(1)) {
    const Moment seated = events_[seat];
    const Rank seated_rank = rank_in(slot, seated.tasklet());
    if (seated_rank < rank) continue;
    take_seat(seat, slot, rank, event);
    rank = seated_rank;
    event = seated;
  }
  take_seat(seat, slot, rank, event);
  taken_ |= 1U << seat;
  scaled_correction_ += slot - origin_ - seat;

  const Cycles own_slot = event_of(joiner).cycle();
  const auto since_origin = static_cast<uint32_t>(own_slot - lap_origin_);
  const Lap lap = event_laps_[joiner] = since_origin / period_;
  // A member that was pushed past the end of the lap takes that end with it.
  lap_origin_ += since_origin % period_ + (slot - own_slot) >= period_ ? 1 : 0;
  return lap;
}

inline void Rotation::leave(uint32_t tasklet) {
  members_ &= ~(1U << tasklet);
  if (size_ > revolver_) return shrink();
  const uint32_t seat = seats_[tasklet];
  --size_;
  taken_ &= ~(1U << seat);
  scaled_correction_ -= now_ + period_ - origin_ - seat;
  if (size_ > 0) return find_next_event(seat, {});
  next_event_ = events_[seat] = {};
}

inline uint64_t Rotation::scaled_empty_slots(Cycles cycle) const {
  if (size_ == 0) return period_ * (cycle - origin_) + scaled_correction_;
  const uint32_t seat = seat_at(cycle);
  const uint64_t passed_empty = seat - count_bits(taken_ & ((1U << seat) - 1));
  return (period_ - size_) * (cycle - origin_ - seat) + passed_empty * revolver_ +
         scaled_correction_;
}

}  // namespace pimgc::dpu::fast
