/* A simulated partial scan of a model, resampled by the same code as a real one. */
#ifndef SC_MODEL_VIEW_H
#define SC_MODEL_VIEW_H

#include "model/surface.h"
#include "spatial/layer.h"

/* Passed for a view: the whole surface, with no noise. */
enum { SC_WHOLE_MODEL = -1 };

typedef struct sc_view {
  sc_layer layer;    /* in sizes, shifted against the model */
  size_t count;      /* of the surface points scanned */
  uint32_t* scanned; /* their indices, in the order of the layer's source */
} sc_view;

/* Takes its memory from the scratch arena. */
bool sc_view_scan(spincue_context* context, const sc_surface* surface, int view, sc_view* scan);

#endif
