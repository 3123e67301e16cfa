/* The scene as a mixture: P(image) = pi P(image | model) + (1 - pi) P(image | clutter). */
#ifndef SC_CUE_MIXTURE_H
#define SC_CUE_MIXTURE_H

#include "spatial/layer.h"

/* Turns each cell's log(P(image | model) / P(image)) into the log-odds of keeping. */
void sc_weigh_mixture(const sc_layer* layer, float* cells);

/* Whether instances whose probabilities have this sum show a scene that is full of the model. Its
 * images then lie among other instances, unlike those that it was trained on. */
bool sc_is_plentiful(float instances);

#endif
