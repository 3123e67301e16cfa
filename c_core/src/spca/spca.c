/* Sparse PCA after Naikal, Yang and Sastry (2011): split the variables into independent blocks,
 * solve each block's relaxation, polish the best vector, deflate and repeat. */
#include "spca/spca.h"

#include <math.h>
#include <string.h>

#include "base/vec.h"
#include "spca/alm.h"

enum { MOST_POLISH_ROUNDS = 20 };
/* Smaller loadings, as a share of the largest, start the polish as zeros. */
constexpr double NEGLIGIBLE_LOADING = 0.01;
/* Below this the gap drowns in rounding. */
constexpr double LEAST_TOLERANCE = 1e-12;

typedef struct workspace {
  const spincue_spca_options* options;
  sc_eigen eigen;
  size_t size;
  double rho;
  double* covariance; /* what the earlier components left, over the largest entry given */

  size_t* members; /* the variables of the block at hand */
  bool* placed;
  double *block, *primal;
  double *vector, *trial, *signs;
  size_t* support;
} workspace;

static double sum_of_magnitudes(const double* vector, size_t size) {
  double sum = 0;
  for (size_t i = 0; i < size; ++i) sum += fabs(vector[i]);
  return sum;
}

static size_t largest_item(const double* vector, size_t size) {
  size_t largest = 0;
  for (size_t i = 1; i < size; ++i) {
    if (fabs(vector[i]) > fabs(vector[largest])) largest = i;
  }
  return largest;
}

static double quadratic_form(const double* matrix, const double* vector, size_t size) {
  double sum = 0;
  for (size_t i = 0; i < size; ++i) sum += vector[i] * sc_inner(matrix + i * size, vector, size);
  return sum;
}

/* Variables joined by |S_ij| > rho, starting from `seed`. No optimum needs two such blocks:
 * U_ij = -S_ij is feasible between them, and makes S + U block diagonal. */
static size_t gather_block(workspace* work, size_t seed) {
  size_t count = 0;
  work->members[count++] = seed;
  work->placed[seed] = true;
  for (size_t next = 0; next < count; ++next) {
    const double* row = work->covariance + work->members[next] * work->size;
    for (size_t j = 0; j < work->size; ++j) {
      if (work->placed[j] || fabs(row[j]) <= work->rho) continue;
      work->placed[j] = true;
      work->members[count++] = j;
    }
  }
  return count;
}

/* With signs s on the support, the optimum is the top eigenvector of S - rho s s' there. */
static bool solve_on_support(workspace* work, const sc_relaxation* problem) {
  size_t count = 0;
  for (size_t i = 0; i < problem->size; ++i) {
    if (work->signs[i] != 0) work->support[count++] = i;
  }
  if (count == 0) return false;
  const size_t* support = work->support;
  for (size_t i = 0; i < count; ++i) {
    for (size_t j = 0; j < count; ++j) {
      work->eigen.vectors[i * count + j] =
          problem->covariance[support[i] * problem->size + support[j]] -
          problem->rho * work->signs[support[i]] * work->signs[support[j]];
    }
  }
  if (!sc_eigen_solve(&work->eigen, count, true)) return false;
  memset(work->trial, 0, problem->size * sizeof *work->trial);
  const double* top = sc_eigen_top_vector(&work->eigen);
  for (size_t i = 0; i < count; ++i) work->trial[support[i]] = top[i];
  if (sc_inner(work->trial, work->signs, problem->size) < 0) {
    for (size_t i = 0; i < count; ++i) work->trial[support[i]] = -top[i];
  }
  return true;
}

/* Drops the variables that came out with the wrong sign, and adds those that would gain more
 * variance than they cost. False if there are none. */
static bool revise_support(workspace* work, const sc_relaxation* problem, double cost) {
  bool changed = false;
  for (size_t i = 0; i < problem->size; ++i) {
    const double gain =
        sc_inner(problem->covariance + i * problem->size, work->trial, problem->size);
    double sign = work->signs[i] * work->trial[i] > 0 ? work->signs[i] : 0;
    if (work->signs[i] == 0 && fabs(gain) > cost) sign = copysign(1, gain);
    changed |= sign != work->signs[i];
    work->signs[i] = sign;
  }
  return changed;
}

/* Turns X's leading eigenvector into work->vector, whose zeros are exact. */
static bool polish(workspace* work, sc_relaxation* problem) {
  const size_t size = problem->size;
  memcpy(work->eigen.vectors, problem->primal, size * size * sizeof *problem->primal);
  if (!sc_eigen_solve(&work->eigen, size, true)) return false;
  const double* leading = sc_eigen_top_vector(&work->eigen);
  const double negligible = NEGLIGIBLE_LOADING * fabs(leading[largest_item(leading, size)]);
  for (size_t i = 0; i < size; ++i) {
    work->signs[i] = fabs(leading[i]) > negligible ? copysign(1, leading[i]) : 0;
  }
  double best = -INFINITY;
  for (int round = 0; round < MOST_POLISH_ROUNDS && solve_on_support(work, problem); ++round) {
    const double magnitudes = sum_of_magnitudes(work->trial, size);
    const double objective = quadratic_form(problem->covariance, work->trial, size) -
                             problem->rho * magnitudes * magnitudes;
    if (objective > best) {
      best = objective;
      memcpy(work->vector, work->trial, size * sizeof *work->trial);
    }
    if (!revise_support(work, problem, problem->rho * magnitudes)) break;
  }
  problem->lower = fmax(problem->lower, best);
  return sc_ok(work->eigen.context);
}

/* Leaves the block's sparse vector in work->vector, and bounds its optimum. */
static bool solve_block(workspace* work, size_t count, double* lower, double* upper) {
  for (size_t i = 0; i < count; ++i) {
    for (size_t j = 0; j < count; ++j) {
      work->block[i * count + j] =
          work->covariance[work->members[i] * work->size + work->members[j]];
    }
  }
  if (count == 1) {
    work->vector[0] = 1;
    *lower = *upper = work->block[0] - work->rho;
    return true;
  }
  memcpy(work->eigen.vectors, work->block, count * count * sizeof *work->block);
  if (!sc_eigen_solve(&work->eigen, count, false)) return false;
  const double norm = fmax(sc_eigen_top(&work->eigen), -work->eigen.values[0]);
  for (size_t i = 0; i < count * count; ++i) work->block[i] /= norm;
  sc_relaxation problem = {
      .covariance = work->block, .size = count, .rho = work->rho / norm, .primal = work->primal};
  if (!sc_solve_relaxation(&work->eigen, work->options, &problem) || !polish(work, &problem)) {
    return false;
  }
  *lower = problem.lower * norm;
  *upper = problem.upper * norm;
  return true;
}

static bool find_component(workspace* work, double* loadings, spincue_spca_component* component) {
  const size_t size = work->size;
  double best_lower = -INFINITY;
  double best_upper = -INFINITY;
  work->eigen.calls = 0;
  memset(work->placed, 0, size * sizeof *work->placed);
  for (size_t seed = 0; seed < size; ++seed) {
    if (work->placed[seed]) continue;
    const size_t count = gather_block(work, seed);
    double lower = 0;
    double upper = 0;
    if (!solve_block(work, count, &lower, &upper)) return false;
    best_upper = fmax(best_upper, upper);
    if (seed > 0 && lower <= best_lower) continue;
    best_lower = lower;
    const double sign = copysign(1, work->vector[largest_item(work->vector, count)]);
    memset(loadings, 0, size * sizeof *loadings);
    for (size_t i = 0; i < count; ++i) {
      if (work->vector[i] != 0) loadings[work->members[i]] = sign * work->vector[i];
    }
  }
  *component =
      (spincue_spca_component){.variance = quadratic_form(work->covariance, loadings, size),
                               .objective = best_lower,
                               .gap = fmax(best_upper - best_lower, 0),
                               .decompositions = work->eigen.calls};
  for (size_t i = 0; i < size; ++i) component->nonzeros += loadings[i] != 0;
  return true;
}

/* S <- (I - xx') S (I - xx'). */
static void deflate(workspace* work, const double* x, double variance) {
  const size_t size = work->size;
  double* product = work->trial;
  for (size_t i = 0; i < size; ++i) product[i] = sc_inner(work->covariance + i * size, x, size);
  for (size_t i = 0; i < size; ++i) {
    for (size_t j = 0; j < size; ++j) {
      work->covariance[i * size + j] +=
          variance * (x[i] * x[j]) - (x[i] * product[j] + product[i] * x[j]);
    }
  }
}

static bool create_workspace(spincue_context* context, size_t size, workspace* work) {
  sc_arena* scratch = &context->scratch;
  const size_t entries = size * size;
  work->size = size;
  work->covariance = SC_NEW(scratch, double, entries);
  work->block = SC_NEW(scratch, double, entries);
  work->primal = SC_ZEROS(scratch, double, entries);
  work->vector = SC_ZEROS(scratch, double, size);
  work->trial = SC_NEW(scratch, double, size);
  work->signs = SC_NEW(scratch, double, size);
  work->members = SC_NEW(scratch, size_t, size);
  work->support = SC_NEW(scratch, size_t, size);
  work->placed = SC_NEW(scratch, bool, size);
  return sc_eigen_create(context, size, &work->eigen);
}

bool sc_sparse_pca(spincue_context* context, const double* covariance, size_t size, double rho,
                   size_t count, const spincue_spca_options* options, double* loadings,
                   spincue_spca_component* components) {
  const sc_mark mark = sc_arena_mark(&context->scratch);
  workspace work = {.options = options};
  if (!create_workspace(context, size, &work)) return false;

  /* In a unit that keeps every product in range. x'Sx sees only the symmetric part of S. */
  const double largest = fmax(fabs(covariance[largest_item(covariance, size * size)]), rho);
  const double unit = largest > 0 ? largest : 1;
  work.rho = rho / unit;
  for (size_t i = 0; i < size; ++i) {
    for (size_t j = 0; j < size; ++j) {
      work.covariance[i * size + j] =
          (covariance[i * size + j] / unit + covariance[j * size + i] / unit) / 2;
    }
  }
  for (size_t k = 0; k < count; ++k) {
    spincue_spca_component component;
    if (!find_component(&work, loadings + k * size, &component)) break;
    deflate(&work, loadings + k * size, component.variance);
    component.variance *= unit;
    component.objective *= unit;
    component.gap *= unit;
    if (components) components[k] = component;
  }
  sc_arena_release(&context->scratch, mark);
  return sc_ok(context);
}

spincue_spca_options spincue_spca_defaults() {
  return (spincue_spca_options){
      .method = SPINCUE_SPCA_ALTERNATING, .tolerance = 1e-3, .max_decompositions = 10000};
}

static bool check_problem(spincue_context* context, const double* covariance, size_t size,
                          double rho, size_t count, const spincue_spca_options* options) {
  if (size > SPINCUE_MAX_SPCA_VARIABLES) {
    return sc_fail(context, SPINCUE_TOO_LARGE, "sparse PCA takes at most %u variables, not %zu",
                   SPINCUE_MAX_SPCA_VARIABLES, size);
  }
  const char* fault = nullptr;
  if (count == 0 || count > size) {
    fault = "the number of components must be from 1 to the number of variables";
  } else if (!isfinite(rho) || rho < 0) {
    fault = "rho must be finite and not negative";
  } else if ((unsigned)options->method > SPINCUE_SPCA_PAPER) {
    fault = "the sparse PCA method is unknown";
  } else if (!(options->tolerance >= LEAST_TOLERANCE && options->tolerance <= 1)) {
    fault = "the tolerance must be from 1e-12 to 1";
  }
  for (size_t i = 0; i < size * size && !fault; ++i) {
    if (!isfinite(covariance[i])) fault = "the covariance has an entry that is not finite";
  }
  return !fault || sc_fail(context, SPINCUE_INVALID_ARGUMENT, "%s", fault);
}

spincue_status spincue_sparse_pca(spincue_context* context, const double* covariance, size_t size,
                                  double rho, size_t count, const spincue_spca_options* options,
                                  double* loadings, spincue_spca_component* components) {
  if (!sc_begin(context)) return SPINCUE_INVALID_ARGUMENT;
  const spincue_spca_options chosen = options ? *options : spincue_spca_defaults();
  if (!covariance || !loadings) {
    sc_fail(context, SPINCUE_INVALID_ARGUMENT, "the covariance or the loadings are null");
  } else if (check_problem(context, covariance, size, rho, count, &chosen) &&
             sc_progress(context, "sparse PCA", 0)) {
    sc_sparse_pca(context, covariance, size, rho, count, &chosen, loadings, components);
  }
  return sc_end(context);
}
