#include "detail/rivals.h"

/* Poses that differ in fewer places than this, in view or not, are one to this sensor. */
constexpr float LEAST_TELLING = 6;
constexpr float OBSCURED_VOTES = 2;
/* In diameters: a pose this near is the same one, a little off. */
constexpr float DISTINCT_POSE = 0.05F;
/* Votes for the pose that is in hand count this much more, so that noise does not move it. */
constexpr float INERTIA = 1.5F;
/* In pixels of outline. */
constexpr float MOST_UNBOUNDED = 12;

static void offer(sc_rivals* rivals, sc_rival rival) {
  size_t place = rivals->count;
  for (; place > 0 && rivals->best[place - 1].lead < rival.lead; --place) {
    if (place < SC_MOST_RIVALS) rivals->best[place] = rivals->best[place - 1];
  }
  if (place < SC_MOST_RIVALS) rivals->best[place] = rival;
  rivals->count = sc_fewer(rivals->count + 1, SC_MOST_RIVALS);
}

/* A neighbour that happens to lie where the rival would gives it a few votes too. */
static bool is_fuller(const sc_tally* tally) {
  return tally->other.on >= 2 * SC_DECIDING_VOTES + 4 * tally->own.on &&
         tally->other.on >= 0.3F * tally->other.through;
}

sc_rivals sc_compare_self_similar(spincue_isa isa, const sc_sighting* sighting,
                                  const sc_outline* outline) {
  const spincue_model* model = sighting->model;
  /* Past a seam, a level face is a neighbour's, as in a layer of cartons. A rival that lay on it
   * would have the seam across its own face. */
  const bool bounded = outline->joined + outline->overrun < MOST_UNBOUNDED * sighting->pixel;
  sc_rivals rivals = {};
  for (size_t i = 0; i < model->similar.count; ++i) {
    const sc_self_similar* similar = &model->similar.poses[i];
    const sc_tally tally = SC_PICK(isa, sc_tally_differences)(sighting, similar);
    if (tally.own.telling + tally.other.telling < LEAST_TELLING) continue;
    const bool seam = bounded && tally.other.beside >= 2 * SC_DECIDING_VOTES;
    const float for_own = tally.own.on + tally.other.through + (seam ? tally.other.beside : 0);
    const float for_other = tally.other.on + tally.own.through;
    const bool fuller = is_fuller(&tally);
    const float lead =
        sc_max(for_other - INERTIA * for_own, fuller ? SC_DECIDING_VOTES : -INFINITY);
    if (fuller || for_own < SC_DECIDING_VOTES + 2 * for_other)
      offer(&rivals,
            (sc_rival){&similar->model_from_other, lead, lead > SC_DECIDING_VOTES / 2, fuller});
    if (similar->distance < DISTINCT_POSE * model->fine.diameter ||
        for_own >= SC_DECIDING_VOTES + for_other / 4)
      continue;
    ++rivals.undecided;
    rivals.obscured += for_own - for_other < SC_DECIDING_VOTES / 2 &&
                       SC_PICK(isa, sc_obscured_votes)(sighting, similar) >= OBSCURED_VOTES;
  }
  return rivals;
}
