#include "models/dpu/fast/rotation.hpp"

namespace pimgc::dpu::fast {

struct Rotation::Member {
  Rank rank;
  Lap next_lap;
};

Rotation::Rotation(uint32_t revolver_cycles) : revolver_(revolver_cycles) {
  seats_[Moment::kNobody] = kMaxSeats;
  restart(0, 0);
}

void Rotation::restart(Cycles now, Lap lap) {
  set_period(revolver_);
  size_ = members_ = taken_ = 0;
  now_ = origin_ = now;
  lap_origin_ = now - Cycles{lap} * period_;
  scaled_correction_ = 0;
  events_.fill(next_event_ = {});
}

void Rotation::set_period(uint32_t period) {
  period_ = period;
  reciprocal_ = ~uint64_t{0} / period + 1;
}

/// The members of a full ring, in the order in which they issue from now on.
void Rotation::list_members(Member* members) const {
  const Lap present = lap();
  const Cycles end_of_lap = lap_origin_ + Cycles{present + 1} * period_;
  uint32_t seat = seat_at(now_);
  for (Cycles slot = now_; slot < now_ + period_; ++slot, seat = after(seat)) {
    *members++ = {rank_in(slot, events_[seat].tasklet()), present + (slot < end_of_lap ? 0 : 1)};
  }
}

void Rotation::seat_in_order(Cycles start, const Member* members, uint32_t count) {
  set_period(count);
  size_ = count;
  taken_ = (1U << count) - 1;
  origin_ = start;
  const Lap present = members[0].next_lap;
  lap_origin_ = start - Cycles{present + 1} * count;
  for (uint32_t seat = 0; seat < count; ++seat) {
    const auto& [rank, next_lap] = members[seat];
    const uint32_t tasklet = rank.ready().tasklet();
    const Cycles turns_left = event_laps_[tasklet] - next_lap;
    take_seat(seat, start + seat, rank, {start + seat + turns_left * count, tasklet});
    lap_origin_ += next_lap == present ? 1 : 0;
  }
  find_next_event(count, {});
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
  const uint32_t joiner = rank.ready().tasklet();
  members[place] = {rank, event_laps_[joiner] = lap};
  seat_in_order(now_, members.data(), period_ + 1);
  // The joiner's first event is not set yet, so the next must be another's.
  const Moment first_turn = event_of(joiner);
  find_next_event(place, {});
  events_[place] = first_turn;
  return lap;
}

[[gnu::noinline]] void Rotation::shrink() {
  std::array<Member, kMaxTasklets> members;
  list_members(members.data());
  seat_in_order(now_ + 1, members.data() + 1, period_ - 1);
}

Stamp Rotation::first_after(Stamp turn, TaskletSet candidates) const {
  uint32_t seat = after(seats_[turn.tasklet()]);
  // An empty seat names Moment::kNobody, whom no set holds.
  while ((candidates >> events_[seat].tasklet() & 1) == 0) seat = after(seat);
  const Stamp in_same_lap(turn.lap(), events_[seat].tasklet());
  return in_same_lap.after(cycle_of(in_same_lap) > cycle_of(turn) ? 0 : 1);
}

Rank Rotation::next_rank(uint32_t tasklet) const {
  return rank_in(now_ + cycles_to_event(tasklet) % period_, tasklet);
}

}  // namespace pimgc::dpu::fast
