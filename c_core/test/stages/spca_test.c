/* The optima for Zou's example (2006) and for the pitprops correlations (Jeffers 1967) come from a
 * separate solver. */
#include "stage_test.h"

enum { ZOU = 10, PITPROPS = 13 };
static const spincue_spca_method METHODS[] = {SPINCUE_SPCA_ALTERNATING, SPINCUE_SPCA_PAPER};

static void make_zou(double* covariance, double factor) {
  static const double GROUPS[3][3] = {{290, 0, -87}, {0, 300, 277.5}, {-87, 277.5, 283.7875}};
  for (int i = 0; i < ZOU; ++i) {
    for (int j = 0; j < ZOU; ++j)
      covariance[i * ZOU + j] = factor * (GROUPS[i / 4][j / 4] + (i == j));
  }
}

static void make_pitprops(double* covariance) {
  // clang-format off
  static const int THOUSANDTHS[] = {
       954,
       364,  297,
       342,  284,  882,
      -129, -118, -148, 220,
       313,  291,  153, 381,  364,
       496,  503,  -29, 174,  296,  813,
       424,  419,  -54, -59,    4,   90,  372,
       592,  648,  125, 137,  -39,  211,  465,  482,
       545,  569,  -81, -14,   37,  274,  679,  557,  526,
        84,   76,  162,  97,  -91,  -36, -113,   61,   85, -319,
       -19,  -36,  220, 169, -145,   24, -232, -357, -127, -368, 29,
       134,  144,  126,  15, -208, -329, -424, -202,  -76, -291,  7, 184};
  // clang-format on
  const int* next = THOUSANDTHS;
  for (int i = 0; i < PITPROPS; ++i) {
    covariance[i * PITPROPS + i] = 1;
    for (int j = 0; j < i; ++j)
      covariance[i * PITPROPS + j] = covariance[j * PITPROPS + i] = *next++ / 1000.0;
  }
}

typedef struct known {
  double rho, optimum;
  double loadings[PITPROPS];
} known;

/* `top` is the covariance's largest eigenvalue, rounded up. */
static void assert_solves(spincue_context* context, const double* covariance, size_t size,
                          double top, const known* answer) {
  for (size_t m = 0; m < COUNT_OF(METHODS); ++m) {
    spincue_spca_options options = spincue_spca_defaults();
    options.method = METHODS[m];
    double loadings[PITPROPS];
    spincue_spca_component component;
    assert_ok(context, spincue_sparse_pca(context, covariance, size, answer->rho, 1, &options,
                                          loadings, &component));
    assert_near(component.objective, answer->optimum, 1e-8 + 1e-9 * answer->optimum);
    assert_between(component.gap, 0, options.tolerance * top);
    size_t nonzeros = 0;
    for (size_t i = 0; i < size; ++i) {
      assert_near(loadings[i], answer->loadings[i], answer->loadings[i] == 0 ? 0 : 1e-4);
      nonzeros += answer->loadings[i] != 0;
    }
    assert_int_equal(component.nonzeros, nonzeros);
    if (METHODS[m] == SPINCUE_SPCA_ALTERNATING) assert_in_range(component.decompositions, 1, 100);
  }
}

static void solves_zous_example(void** state) {
  static const double ANSWERS[][4] = {{50, 1431.14882499, .4157, .3930},
                                      {150, 831.87262328, .4211, .3813},
                                      {250, 236.93491874, .4539, .2966},
                                      {280, 81, .5, 0}};
  double covariance[ZOU * ZOU];
  make_zou(covariance, 1);
  for (size_t i = 0; i < COUNT_OF(ANSWERS); ++i) {
    const double* a = ANSWERS[i];
    const known answer = {a[0], a[1], {[4] = a[2], a[2], a[2], a[2], a[3], a[3]}};
    assert_solves(*state, covariance, ZOU, 1764, &answer);
  }
}

static void solves_pitprops(void** state) {
  static const known ANSWERS[] = {
      {.2, 2.64808215, {.4546, .4655, 0, 0, 0, .1844, .3960, .2730, .3808, .4077}},
      {.4, 1.45894488, {.5499, .5720, 0, 0, 0, 0, .2754, .1229, .3753, .3723}},
      {.6, 0.75625956, {.7017, .7080, [8] = .0796}},
      {.9, 0.154, {.7071, .7071}}};
  double covariance[PITPROPS * PITPROPS];
  make_pitprops(covariance);
  for (size_t i = 0; i < COUNT_OF(ANSWERS); ++i)
    assert_solves(*state, covariance, PITPROPS, 4.22, &ANSWERS[i]);
}

static void keeps_a_variable_whose_variance_is_below_rho(void** state) {
  const double covariance[] = {1, 0.3, 0.3, 0.09};
  double loadings[2];
  spincue_spca_component component;
  assert_ok(*state,
            spincue_sparse_pca(*state, covariance, 2, 0.2, 1, nullptr, loadings, &component));
  assert_near(component.objective, 0.81085942, 1e-8);
  assert_int_equal(component.nonzeros, 2);
}

static void finds_the_second_group_after_the_first_in_any_unit(void** state) {
  const double factors[] = {1, 1e-200, 1e200};
  for (size_t f = 0; f < COUNT_OF(factors); ++f) {
    double covariance[ZOU * ZOU], loadings[2 * ZOU];
    spincue_spca_component components[2];
    make_zou(covariance, factors[f]);
    assert_ok(*state, spincue_sparse_pca(*state, covariance, ZOU, 280 * factors[f], 2, nullptr,
                                         loadings, components));
    for (int i = 0; i < ZOU; ++i) assert_near(loadings[ZOU + i], i < 4 ? 0.5 : 0, 1e-9);
    assert_near(components[0].variance / factors[f], 1201, 1e-6);
    assert_near(components[1].variance / factors[f], 1161, 1e-6);
  }
}

static void an_early_stop_still_brackets_the_optimum(void** state) {
  double covariance[PITPROPS * PITPROPS], loadings[PITPROPS];
  make_pitprops(covariance);
  for (size_t m = 0; m < COUNT_OF(METHODS); ++m) {
    const spincue_spca_options options = {
        .method = METHODS[m], .tolerance = 1e-9, .max_decompositions = 1};
    spincue_spca_component component;
    assert_ok(*state, spincue_sparse_pca(*state, covariance, PITPROPS, 0.4, 1, &options, loadings,
                                         &component));
    assert_between(1.45894488, component.objective - 1e-8, component.objective + component.gap);
    assert_between(component.gap, 1e-3, 5);
  }
}

static void both_forms_close_the_gap_on_random_covariances(void** state) {
  enum { SIZE = 8, SAMPLES = 5 };
  uint64_t seed = 1;
  for (int trial = 0; trial < 8; ++trial) {
    double covariance[SIZE * SIZE] = {}, trace = 0;
    for (int sample = 0; sample < SAMPLES; ++sample) {
      double row[SIZE];
      for (int i = 0; i < SIZE; ++i) row[i] = next_normal(&seed);
      for (int i = 0; i < SIZE * SIZE; ++i) covariance[i] += row[i / SIZE] * row[i % SIZE];
      for (int i = 0; i < SIZE; ++i) trace += row[i] * row[i];
    }
    spincue_spca_component found[2];
    for (size_t m = 0; m < 2; ++m) {
      spincue_spca_options options = spincue_spca_defaults();
      options.method = METHODS[m];
      double loadings[SIZE];
      assert_ok(*state, spincue_sparse_pca(*state, covariance, SIZE, 0.4 * trial, 1, &options,
                                           loadings, &found[m]));
      assert_between(found[m].gap, 0, options.tolerance * trace);
    }
    assert_near(found[0].objective, found[1].objective, fmax(found[0].gap, found[1].gap) + 1e-9);
  }
}

static void takes_a_zero_matrix_and_refuses_bad_input(void** state) {
  spincue_context* context = *state;
  double covariance[4] = {}, loadings[4];
  assert_ok(context, spincue_sparse_pca(context, covariance, 2, 0, 2, nullptr, loadings, nullptr));
  assert_near(hypot(loadings[2], loadings[3]), 1, 1e-12);

  assert_refused(context, spincue_sparse_pca(context, nullptr, 2, 0, 1, nullptr, loadings, nullptr),
                 "null");
  assert_refused(context,
                 spincue_sparse_pca(context, covariance, 2, -1, 1, nullptr, loadings, nullptr),
                 "rho");
  assert_refused(context,
                 spincue_sparse_pca(context, covariance, 2, 0, 3, nullptr, loadings, nullptr),
                 "components");
  assert_refused(context,
                 spincue_sparse_pca(context, covariance, 0, 0, 0, nullptr, loadings, nullptr),
                 "components");
  const spincue_spca_options zeroed = {};
  assert_refused(context,
                 spincue_sparse_pca(context, covariance, 2, 0, 1, &zeroed, loadings, nullptr),
                 "tolerance");
  assert_int_equal(
      spincue_sparse_pca(context, covariance, SIZE_MAX, 0, 1, nullptr, loadings, nullptr),
      SPINCUE_TOO_LARGE);
  covariance[1] = NAN;
  assert_refused(context,
                 spincue_sparse_pca(context, covariance, 2, 0, 1, nullptr, loadings, nullptr),
                 "finite");
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(solves_zous_example),
      cmocka_unit_test(solves_pitprops),
      cmocka_unit_test(keeps_a_variable_whose_variance_is_below_rho),
      cmocka_unit_test(finds_the_second_group_after_the_first_in_any_unit),
      cmocka_unit_test(an_early_stop_still_brackets_the_optimum),
      cmocka_unit_test(both_forms_close_the_gap_on_random_covariances),
      cmocka_unit_test(takes_a_zero_matrix_and_refuses_bad_input),
  };
  return cmocka_run_group_tests(tests, open_context, close_context);
}
