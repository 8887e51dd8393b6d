#include "models/dpu/fast/rotation.hpp"

#include <utility>

namespace pimgc::dpu::fast {

struct Rotation::Member {
  Rank rank;
  Lap next_lap;
  Lap event_lap;
};

Rotation::Rotation(uint32_t revolver_cycles) : revolver_(revolver_cycles) { restart(0, 0); }

void Rotation::restart(Cycles now, Lap lap) {
  set_period(revolver_);
  size_ = taken_ = end_of_ids_ = 0;
  now_ = seat_origin_ = end_of_delays_ = now;
  lap_origin_ = now - Cycles{lap} * period_;
  scaled_correction_ = 0;
  occupants_.fill(Moment::kNobody);
  events_.fill(next_event_ = {});
  origins_.fill(kLongAgo);
}

void Rotation::set_period(uint32_t period) {
  period_ = period;
  reciprocal_ = (uint64_t{1} << kReciprocalBits) / period + 1;
}

inline uint32_t Rotation::count_ahead_of(Rank rank, uint32_t seat, uint32_t taken) const {
  const uint32_t joiner = rank.ready().tasklet();
  if (now_ >= end_of_delays_ && rank == Rank({now_, joiner}, false)) [[likely]] {
    return occupants_[seat] < joiner ? 1 : 0;
  }
  uint32_t ahead = 0;
  while (ahead < taken && rank_in(now_ + ahead, occupants_[wrapped(seat + ahead)]) < rank) ++ahead;
  return ahead;
}

/// The members between the joiner's place and the next empty seat each move back by one.
[[gnu::noinline]] Lap Rotation::squeeze_in(Rank rank, uint32_t seat) {
  const uint32_t joiner = rank.ready().tasklet();
  const uint32_t taken = std::countr_one((uint64_t{taken_} << period_ | taken_) >> seat);
  const uint32_t ahead = count_ahead_of(rank, seat, taken);
  fill(wrapped(seat + taken), now_ + taken);
  end_of_delays_ = std::max(end_of_delays_, now_ + taken + 1);
  const Lap lap = enter_lap(joiner, now_ + ahead);
  // A member that moves past the end of the lap takes that end with it.
  lap_origin_ += origins_[joiner] - lap_origin_ + (taken - ahead) >= period_ ? 1 : 0;

  const Cycles end = now_ + taken;
  seat = wrapped(seat + ahead);
  for (Cycles slot = now_ + ahead;; seat = wrapped(seat + 1), ++slot) {
    const uint32_t mover = rank.ready().tasklet();
    const uint32_t displaced = std::exchange(occupants_[seat], mover);
    delays_[mover] = {slot, rank};
    if (slot == end) break;
    rank = rank_in(slot, displaced);
    ++origins_[displaced];
    events_[displaced].put_off(1);
  }
  next_event_ = events_[next_event_.tasklet()];
  return lap;
}

/// The members of a full ring, in the order in which they issue from now on.
void Rotation::list_members(Member* members) const {
  const uint32_t seat = seat_at(now_);
  for (uint32_t place = 0; place < period_; ++place) {
    const uint32_t tasklet = occupants_[wrapped(seat + place)];
    members[place] = {rank_in(now_ + place, tasklet), next_lap(tasklet),
                      laps_in(events_[tasklet].cycle() - origins_[tasklet])};
  }
}

void Rotation::seat_in_order(Cycles start, const Member* members, uint32_t count) {
  set_period(count);
  size_ = count;
  taken_ = (1U << count) - 1;
  seat_origin_ = start;
  end_of_delays_ = start + count;
  next_event_ = {};
  const Lap present = members[0].next_lap;
  lap_origin_ = start - Cycles{present + 1} * count;
  for (uint32_t seat = 0; seat < count; ++seat) {
    const Member& member = members[seat];
    const uint32_t tasklet = occupants_[seat] = member.rank.ready().tasklet();
    delays_[tasklet] = {start + seat, member.rank};
    origins_[tasklet] = start + seat - Cycles{member.next_lap} * count;
    set_event(tasklet, member.event_lap);
    lap_origin_ += member.next_lap == present ? 1 : 0;
  }
}

[[gnu::noinline]] Lap Rotation::grow(Rank rank) {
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

void Rotation::hasten_first_after(Stamp turn, TaskletSet candidates) {
  const Cycles start = cycle_of(turn.tasklet(), turn.lap());
  Moment first;
  for_each_in(candidates, [&](uint32_t tasklet) {
    const Cycles in_same_lap = cycle_of(tasklet, turn.lap());
    first = earlier(first, {in_same_lap + (in_same_lap < start ? period_ : 0), tasklet});
  });
  events_[first.tasklet()] = earlier(events_[first.tasklet()], first);
  next_event_ = earlier(next_event_, first);
}

}  // namespace pimgc::dpu::fast
