#include "models/dpu/fast/rotation.hpp"

#include <bit>

namespace pimgc::dpu::fast {
namespace {

/// The same as std::popcount, which is a call unless the build may assume a recent processor.
uint32_t count_bits(uint32_t bits) {
  bits -= bits >> 1 & 0x5555'5555;
  bits = (bits & 0x3333'3333) + (bits >> 2 & 0x3333'3333);
  return ((bits + (bits >> 4)) & 0x0f0f'0f0f) * 0x0101'0101 >> 24;
}

}  // namespace

struct Rotation::Member {
  Rank rank;
  Lap next_lap;
  Lap event_lap;
};

Rotation::Rotation(uint32_t revolver_cycles) : revolver_(revolver_cycles) { restart(0, 0); }

void Rotation::restart(Slot now, Lap lap) {
  set_period(revolver_);
  size_ = taken_ = end_of_ids_ = scaled_correction_ = 0;
  now_ = seat_origin_ = end_of_delays_ = now;
  lap_origin_ = now - lap * period_;
  occupants_.fill(Moment::kNobody);
  events_.fill(next_event_ = {});
  origins_.fill(kLongAgo);
  delays_.fill({});
}

void Rotation::set_period(uint32_t period) {
  period_ = period;
  reciprocal_ = (uint64_t{1} << kReciprocalBits) / period + 1;
}

uint32_t Rotation::taken_from(uint32_t seat) const {
  return std::countr_one((uint64_t{taken_} << period_ | taken_) >> seat);
}

[[gnu::noinline]] Lap Rotation::join(Rank rank) {
  if (size_ == period_) return grow(rank);
  const uint32_t seat = seat_at(now_);
  const uint32_t taken = taken_from(seat);
  uint32_t ahead = 0;
  while (ahead < taken && rank_in(now_ + ahead, occupants_[wrapped(seat + ahead)]) < rank) ++ahead;
  return squeeze_in(rank, seat, ahead);
}

/// The members between the joiner's slot and the next empty seat each move back by one.
[[gnu::noinline]] Lap Rotation::squeeze_in(Rank rank, uint32_t seat, uint32_t ahead) {
  const uint32_t taken = taken_from(seat);
  const Slot end = now_ + taken;
  fill(wrapped(seat + taken), end);
  end_of_delays_ = std::max(end_of_delays_, end + 1);
  const Lap lap = enter_lap(rank.tasklet(), now_ + ahead);
  // A member that moves past the end of the lap takes that end with it.
  lap_origin_ += origins_[rank.tasklet()] - lap_origin_ + (taken - ahead) >= period_ ? 1 : 0;

  Moment next_event = next_event_;
  seat = wrapped(seat + ahead);
  for (Slot slot = now_ + ahead;; seat = wrapped(seat + 1), ++slot) {
    const uint32_t displaced = occupants_[seat];
    seat_in(seat, rank.tasklet());
    delays_[rank.tasklet()] = {slot, rank};
    if (slot == end) break;
    rank = rank_in(slot, displaced);
    ++origins_[displaced];
    events_[displaced].put_off();
    next_event = displaced == next_event.tasklet() ? events_[displaced] : next_event;
  }
  next_event_ = next_event;
  return lap;
}

/// The members of a full ring, in the order in which they issue from now on.
void Rotation::list_members(Member* members) const {
  const uint32_t seat = seat_at(now_);
  for (uint32_t place = 0; place < period_; ++place) {
    const uint32_t tasklet = occupants_[wrapped(seat + place)];
    members[place] = {rank_in(now_ + place, tasklet), next_lap(tasklet),
                      laps_in(events_[tasklet].slot() - origins_[tasklet])};
  }
}

void Rotation::seat_in_order(Slot start, const Member* members, uint32_t count) {
  set_period(count);
  size_ = count;
  taken_ = (1U << count) - 1;
  seat_origin_ = start;
  end_of_delays_ = start + count;
  next_event_ = {};
  const Lap present = members[0].next_lap;
  lap_origin_ = start - (present + 1) * count;
  for (uint32_t seat = 0; seat < count; ++seat) {
    const Member& member = members[seat];
    const uint32_t tasklet = member.rank.tasklet();
    seat_in(seat, tasklet);
    delays_[tasklet] = {start + seat, member.rank};
    origins_[tasklet] = start + seat - member.next_lap * count;
    set_event(tasklet, member.event_lap);
    lap_origin_ += member.next_lap == present ? 1 : 0;
  }
}

Lap Rotation::grow(Rank rank) {
  std::array<Member, kMaxTasklets> members;
  list_members(members.data() + 1);
  Lap lap = members[1].next_lap;
  uint32_t place = 0;
  for (; place < period_ && members[place + 1].rank < rank; ++place) {
    members[place] = members[place + 1];
    lap = members[place].next_lap;
  }
  members[place] = {rank, lap, Stamp::kLastLap};
  seat_in_order(now_, members.data(), period_ + 1);
  return lap;
}

[[gnu::noinline]] void Rotation::shrink() {
  std::array<Member, kMaxTasklets> members;
  list_members(members.data());
  seat_in_order(now_ + 1, members.data() + 1, period_ - 1);
}

[[gnu::noinline]] void Rotation::hasten_first_after(Stamp turn, TaskletSet candidates) {
  const Slot start = slot_of(turn.tasklet(), turn.lap());
  Moment first;
  for_each_in(candidates, [&](uint32_t tasklet) {
    const Slot in_same_lap = slot_of(tasklet, turn.lap());
    first = earlier(first, {in_same_lap + (in_same_lap < start ? period_ : 0), tasklet});
  });
  events_[first.tasklet()] = earlier(events_[first.tasklet()], first);
  next_event_ = earlier(next_event_, first);
}

[[gnu::noinline]] uint32_t Rotation::scaled_empty_seats(Slot slot) const {
  const uint32_t seat = seat_at(slot);
  const uint32_t passed_empty = seat - count_bits(taken_ & ((1U << seat) - 1));
  return (period_ - size_) * (slot - seat_origin_ - seat) + passed_empty * revolver_;
}

}  // namespace pimgc::dpu::fast
