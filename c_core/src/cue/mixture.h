/* The scene as a mixture: P(image) = pi P(image | model) + (1 - pi) P(image | clutter). */
#ifndef SC_CUE_MIXTURE_H
#define SC_CUE_MIXTURE_H

#include "cue/target.h"

/* Turns a target's odds from log(P(image | model) / P(image)) into the log-odds of keeping. */
void sc_weigh_mixture(sc_target* target);

/* Whether instances whose probabilities have this sum show a scene that is full of the model. Its
 * images then lie among other instances, unlike those that it was trained on. */
bool sc_is_plentiful(float instances);

#endif
