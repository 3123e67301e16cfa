/* Sparse principal components, for the stages that call it inside a public call. */
#ifndef SC_SPCA_SPCA_H
#define SC_SPCA_SPCA_H

#include <spincue/spincue.h>

#include "base/context.h"

/* spincue_sparse_pca, on arguments that are known to be valid. */
bool sc_sparse_pca(spincue_context* context, const double* covariance, size_t size, double rho,
                   size_t count, const spincue_spca_options* options, double* loadings,
                   spincue_spca_component* components);

#endif
