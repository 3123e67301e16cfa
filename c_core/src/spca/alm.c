#include "spca/alm.h"

#include <math.h>
#include <string.h>

#include "base/vec.h"

enum { MOST_INNER_STEPS = 100 };
/* The alternating form rebalances when one residual is this many times the other. */
constexpr double RESIDUAL_RATIO = 10;
/* Lets a step through whose rise is only rounding; values are of the order of 1. */
constexpr double ROUNDING = 1e-14;

typedef struct solver {
  sc_eigen* eigen;
  sc_relaxation* problem;
  size_t entries;
  double tolerance;
  size_t first_call, most_calls;
} solver;

static double clip(double value, double limit) { return fmax(-limit, fmin(limit, value)); }
static double soft(double value, double threshold) { return value - clip(value, threshold); }

static double* new_matrix(const solver* solve) {
  return SC_ZEROS(&solve->eigen->context->scratch, double, solve->entries);
}

static bool can_go_on(const solver* solve) {
  return sc_ok(solve->eigen->context) &&
         solve->eigen->calls - solve->first_call < solve->most_calls;
}

static bool is_solved(const solver* solve) {
  return solve->problem->upper - solve->problem->lower < solve->tolerance;
}

/* Any feasible X bounds the optimum from below (2), and any U, once clipped, from above (3). */
static void tighten(solver* solve, const double* primal, const double* dual, double dual_factor) {
  sc_relaxation* problem = solve->problem;
  double objective = 0;
  for (size_t i = 0; i < solve->entries; ++i) {
    objective += problem->covariance[i] * primal[i] - problem->rho * fabs(primal[i]);
    solve->eigen->vectors[i] = problem->covariance[i] + clip(dual_factor * dual[i], problem->rho);
  }
  if (objective > problem->lower) {
    problem->lower = objective;
    memcpy(problem->primal, primal, solve->entries * sizeof *primal);
  }
  if (sc_eigen_solve(solve->eigen, problem->size, false)) {
    problem->upper = fmin(problem->upper, sc_eigen_top(solve->eigen));
  }
}

/* ---- The paper's form ---- */

typedef struct lagrangian {
  solver* solve;
  double smoothing;    /* mu */
  double penalty;      /* c */
  double curvature;    /* the backtracking's estimate of the gradient's Lipschitz constant */
  double* multipliers; /* Y */
  double* dual;        /* U */
  double *lookahead, *trial, *gradient;
} lagrangian;

/* G of (7) to (9). */
static double excess(const lagrangian* alm, const double* dual, size_t i) {
  return soft(alm->multipliers[i] + alm->penalty * dual[i],
              alm->penalty * alm->solve->problem->rho);
}

/* F(U) of (7), less its constants. Unless `primal` is null, it gets X = grad f(U) of (5). */
static double evaluate(const lagrangian* alm, const double* dual, double* primal) {
  const sc_relaxation* problem = alm->solve->problem;
  sc_eigen* eigen = alm->solve->eigen;
  double excess_squares = 0;
  for (size_t i = 0; i < alm->solve->entries; ++i) {
    eigen->vectors[i] = problem->covariance[i] + dual[i];
    excess_squares += excess(alm, dual, i) * excess(alm, dual, i);
  }
  if (!sc_eigen_solve(eigen, problem->size, primal != nullptr)) return 0;
  const double top = sc_eigen_top(eigen);
  double trace = 0;
  for (size_t k = 0; k < problem->size; ++k) {
    eigen->values[k] = exp((eigen->values[k] - top) / alm->smoothing);
    trace += eigen->values[k];
  }
  if (primal) {
    for (size_t k = 0; k < problem->size; ++k) eigen->values[k] /= trace;
    sc_eigen_compose(eigen, primal);
  }
  return top + alm->smoothing * log(trace) + excess_squares / (2 * alm->penalty);
}

/* Sets `trial` a gradient step from `lookahead`, short enough to descend. */
static void backtrack(lagrangian* alm, double value, double gradient_squares) {
  alm->curvature /= 2;
  do {
    alm->curvature *= 2;
    for (size_t i = 0; i < alm->solve->entries; ++i) {
      alm->trial[i] = alm->lookahead[i] - alm->gradient[i] / alm->curvature;
    }
  } while (evaluate(alm, alm->trial, nullptr) >
               value - gradient_squares / (2 * alm->curvature) + ROUNDING &&
           can_go_on(alm->solve));
  alm->curvature *= 0.9; /* so that steps can grow again */
}

/* Minimises F over U by Nesterov's accelerated gradient, restarted when momentum leads uphill. */
static void minimise(lagrangian* alm) {
  const size_t entries = alm->solve->entries;
  memcpy(alm->lookahead, alm->dual, entries * sizeof *alm->dual);
  int run = 0;
  for (int step = 0; step < MOST_INNER_STEPS && can_go_on(alm->solve); ++step) {
    const double value = evaluate(alm, alm->lookahead, alm->gradient);
    for (size_t i = 0; i < entries; ++i) alm->gradient[i] += excess(alm, alm->lookahead, i);
    const double gradient_squares = sc_inner(alm->gradient, alm->gradient, entries);
    backtrack(alm, value, gradient_squares);
    const bool uphill =
        sc_inner(alm->gradient, alm->trial, entries) > sc_inner(alm->gradient, alm->dual, entries);
    run = uphill ? 0 : run + 1;
    for (size_t i = 0; i < entries; ++i) {
      alm->lookahead[i] = alm->trial[i] + run / (run + 3.0) * (alm->trial[i] - alm->dual[i]);
      alm->dual[i] = alm->trial[i];
    }
    if (sqrt(gradient_squares) < alm->solve->tolerance / 10) break;
  }
}

static void solve_as_in_paper(solver* solve) {
  const sc_relaxation* problem = solve->problem;
  lagrangian alm = {.solve = solve,
                    .smoothing = solve->tolerance / (2 * log((double)problem->size)),
                    .penalty = 1,
                    .curvature = 1};
  alm.multipliers = new_matrix(solve);
  alm.dual = new_matrix(solve);
  alm.lookahead = new_matrix(solve);
  alm.trial = new_matrix(solve);
  alm.gradient = new_matrix(solve);
  double* primal = new_matrix(solve);
  if (!sc_ok(solve->eigen->context)) return;
  for (size_t i = 0; i < solve->entries; ++i) {
    alm.dual[i] = -clip(problem->covariance[i], problem->rho);
  }
  do {
    minimise(&alm);
    evaluate(&alm, alm.dual, primal);
    tighten(solve, primal, alm.dual, 1);
    for (size_t i = 0; i < solve->entries; ++i) alm.multipliers[i] = excess(&alm, alm.dual, i);
    alm.penalty = fmin(2 * alm.penalty, 1 / alm.smoothing);
  } while (!is_solved(solve) && can_go_on(solve));
}

/* ---- The alternating-direction form ---- */

/* Moves ascending values to the nearest ones that are not negative and sum to 1. */
static void project_on_simplex(double* values, size_t count) {
  double sum = 0;
  double shift = 0;
  for (size_t used = 1; used <= count; ++used) {
    if (used > 1 && values[count - used] <= shift) break;
    sum += values[count - used];
    shift = (sum - 1) / (double)used;
  }
  for (size_t k = 0; k < count; ++k) values[k] = fmax(values[k] - shift, 0);
}

/* Splits X into a feasible copy and a sparse copy Z, tied by scaled multipliers W. U is -bW. */
static void solve_alternating(solver* solve) {
  const sc_relaxation* problem = solve->problem;
  sc_eigen* eigen = solve->eigen;
  double* primal = new_matrix(solve);
  double* sparse = new_matrix(solve);
  double* multipliers = new_matrix(solve);
  if (!sc_ok(eigen->context)) return;
  double penalty = 1; /* b */
  do {
    for (size_t i = 0; i < solve->entries; ++i) {
      eigen->vectors[i] = sparse[i] - multipliers[i] + problem->covariance[i] / penalty;
    }
    if (!sc_eigen_solve(eigen, problem->size, true)) return;
    project_on_simplex(eigen->values, problem->size);
    sc_eigen_compose(eigen, primal);

    double split_squares = 0;
    double step_squares = 0;
    for (size_t i = 0; i < solve->entries; ++i) {
      const double next = soft(primal[i] + multipliers[i], problem->rho / penalty);
      split_squares += (primal[i] - next) * (primal[i] - next);
      step_squares += (next - sparse[i]) * (next - sparse[i]);
      multipliers[i] += primal[i] - next;
      sparse[i] = next;
    }
    tighten(solve, primal, multipliers, -penalty);

    const double split = sqrt(split_squares);
    const double step = penalty * sqrt(step_squares);
    double factor = 1;
    if (split > RESIDUAL_RATIO * step) factor = 2;
    if (step > RESIDUAL_RATIO * split) factor = 0.5;
    penalty *= factor;
    for (size_t i = 0; i < solve->entries; ++i) multipliers[i] /= factor;
  } while (!is_solved(solve) && can_go_on(solve));
}

bool sc_solve_relaxation(sc_eigen* eigen, const spincue_spca_options* options,
                         sc_relaxation* problem) {
  solver solve = {.eigen = eigen,
                  .problem = problem,
                  .entries = problem->size * problem->size,
                  .tolerance = options->tolerance,
                  .first_call = eigen->calls,
                  .most_calls = options->max_decompositions};
  problem->lower = -INFINITY;
  problem->upper = INFINITY;
  const sc_mark mark = sc_arena_mark(&eigen->context->scratch);
  if (options->method == SPINCUE_SPCA_PAPER) {
    solve_as_in_paper(&solve);
  } else {
    solve_alternating(&solve);
  }
  sc_arena_release(&eigen->context->scratch, mark);
  return sc_ok(eigen->context);
}
