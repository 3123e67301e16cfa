#include "vote/cluster.h"

/* In log-odds: how much better a pose must look to be refined a second time. */
constexpr float RETRY_GAIN = 0.7F;
/* In sizes: poses this close are one cluster; centres this close compete for one object. */
constexpr float CLUSTER_DISTANCE = 0.1F;
constexpr float RIVAL_DISTANCE = 0.35F;
/* In sizes: the stretch of a bar whose votes are one cluster. */
constexpr float BAR_STRETCH = 1.2F;
constexpr float PARALLEL_BARS = 0.97F; /* a cosine */
enum { MOST_RIVALS = 2 };

/* Whether refinement would bring two proposals together. For a bar, that is from anywhere on one
 * stretch of its line. */
static bool same_cluster(const spincue_model* model, const sc_proposal* a, const sc_proposal* b) {
  const sc_pose* poses[2] = {&a->scene_from_model, &b->scene_from_model};
  if (!model->long_axis.slides)
    return sc_same_placement(&model->turns, poses[0], poses[1], CLUSTER_DISTANCE);
  if (v3_distance2(a->voter, b->voter) > sc_square(BAR_STRETCH * poses[0]->scale)) return false;
  sc_v3 ways[2], feet[2];
  for (int k = 0; k < 2; ++k) {
    ways[k] = m3_apply(poses[k]->rotation, model->long_axis.direction);
    feet[k] =
        v3_along(poses[k]->shift, ways[k], v3_dot(v3_sub(a->voter, poses[k]->shift), ways[k]));
  }
  return fabsf(v3_dot(ways[0], ways[1])) > PARALLEL_BARS &&
         v3_distance2(feet[0], feet[1]) <
             sc_square(sc_min(model->long_axis.radius, CLUSTER_DISTANCE) * poses[0]->scale);
}

void sc_offer(const sc_voting* voting, size_t target, size_t tile, sc_proposal offered) {
  if (!(offered.margin > 0)) return;
  const spincue_model* model = voting->query->targets[target].model;
  const sc_proposals held = sc_round_proposals(voting, target, tile);
  sc_proposal* at = held.begin;
  while (at < held.end && at < held.begin + SC_PROPOSALS_PER_ROUND - 1 &&
         !same_cluster(model, &offered, at))
    ++at;
  if (at < held.end && offered.margin <= at->margin) return;
  voting->voter_sets[target].counts[tile].all += at == held.end;
  for (; at > held.begin && at[-1].margin < offered.margin; --at) at[0] = at[-1];
  *at = offered;
}

static bool stands_out(const sc_voting* voting, size_t index, const sc_proposal* proposal) {
  const sc_target* target = &voting->query->targets[index];
  const sc_pose* pose = &proposal->scene_from_model;
  const sc_voter_set* voter_set = &voting->voter_sets[index];
  const sc_proposal* rivals[MOST_RIVALS + 1];
  int rival_count = 0;
  const float reach = (target->model->nearest.radius + RIVAL_DISTANCE / 2) * target->size;
  sc_row_walk walk = sc_grid_rows(&target->layer->coarse.grid, pose->shift, reach);
  for (sc_range row; sc_next_row(&walk, &row);) {
    for (size_t tile = row.begin; tile < row.end; ++tile) {
      for (size_t slot = 0; slot < voter_set->counts[tile].all; ++slot) {
        const sc_proposal* other = &voter_set->proposals[tile][slot];
        const bool earlier = slot < voter_set->counts[tile].earlier;
        const bool better = other->margin > proposal->margin ||
                            (other->margin == proposal->margin && other < proposal);
        if (earlier ? !other->chosen || other->margin < proposal->margin - RETRY_GAIN : !better)
          continue;
        if (same_cluster(target->model, proposal, other)) return false;
        /* An earlier one has had its turn. */
        if (earlier || target->model->long_axis.slides ||
            v3_distance2(pose->shift, other->scene_from_model.shift) >
                sc_square(RIVAL_DISTANCE * target->size))
          continue;
        bool known = false;
        for (int k = 0; k < rival_count; ++k)
          known |= same_cluster(target->model, rivals[k], other);
        if (!known) rivals[rival_count++] = other;
        if (rival_count > MOST_RIVALS) return false;
      }
    }
  }
  return true;
}

void sc_choose_in_tiles(void* voting, size_t target, size_t begin, size_t end) {
  for (size_t tile = begin; tile < end; ++tile) {
    const sc_proposals made = sc_round_proposals(voting, target, tile);
    for (sc_proposal* own = made.begin; own < made.end; ++own)
      own->chosen = stands_out(voting, target, own);
  }
}
