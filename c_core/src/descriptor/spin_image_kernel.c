/* An image takes three steps: sift out the neighbours inside the support, add each to the square
 * of the image that it falls in with one four-wide sum, and fold the squares' corners into bins. */
#include "base/wide_vec.h"
#include "descriptor/spin_image.h"

enum { BATCH = 512, ROOM = BATCH + 2 * SC_MAX_LANES };

typedef float quad __attribute__((vector_size(16), may_alias));

typedef struct spinner {
  const sc_points* points;
  const sc_spin_query* query;
  const spincue_spin_options* options;
  quad *weights, *angles;
  size_t in_sphere, in_support;

  size_t waiting; /* neighbours that are sifted and not yet added */
  float alpha2[ROOM], beta[ROOM], cosine[ROOM];
} spinner;

/* The arc sine to a float's precision, with the polynomial of Cephes. */
SC_INLINE sc_wf wf_asin(sc_wf sine) {
  const sc_wf size = wf_min(wf_abs(sine), wf_all(1));
  const sc_wi steep = size > 0.5F;
  const sc_wf z = wf_select(steep, 0.5F * (1 - size), size * size);
  const sc_wf x = wf_select(steep, wf_sqrt(z), size);
  const sc_wf high = (4.2163199048e-2F * z + 2.4181311049e-2F) * z + 4.5470025998e-2F;
  const sc_wf angle = ((high * z + 7.4953002686e-2F) * z + 1.6666752422e-1F) * z * x + x;
  return wf_flip(wf_select(steep, SC_PI / 2 - 2 * angle, angle), sine);
}

/* Turns the waiting neighbours into squares, leaving their places within them in alpha2 and beta.
 */
static void locate(spinner* spin, int32_t* squares) {
  const bool radial = spin->options->radial;
  const int32_t width = (int32_t)spin->options->width;
  const float last = (float)width - 1;
  const float per_length = (float)(width * (radial ? 1 : sqrt(2)) / spin->query->radius);
  const size_t count = spin->waiting;
  wf_store(spin->alpha2 + count, wf_all(1));
  wf_store(spin->beta + count, wf_all(0));
  for (size_t i = 0; i < count; i += SC_LANES) {
    const sc_wf length = wf_sqrt(wf_max(wf_load(spin->alpha2 + i), wf_all(0)));
    const sc_wf height = wf_load(spin->beta + i);
    const sc_wf alpha = length * per_length;
    const sc_wf beta =
        (float)width +
        (radial ? wf_asin(height / length) * ((float)width * 2 / SC_PI) : height * per_length);
    const sc_wi row = wi_from(wf_clamp(alpha, 0, last));
    const sc_wi column = wi_from(wf_clamp(beta, 0, last + (float)width));
    wi_store(squares + i, (row + 1) * (2 * width + 2) + column + 1);
    wf_store(spin->alpha2 + i, wf_clamp(alpha - wf_from(row), 0, 1));
    wf_store(spin->beta + i, wf_clamp(beta - wf_from(column), 0, 1));
  }
}

SC_INLINE quad bilinear(float alpha, float beta) {
  return (alpha * (quad){-1, -1, 1, 1} + (quad){1, 1, 0, 0}) *
         (beta * (quad){-1, 1, -1, 1} + (quad){1, 0, 1, 0});
}

static void add_waiting(spinner* spin) {
  int32_t squares[ROOM];
  locate(spin, squares);
  const size_t count = spin->waiting;
  quad* weights = spin->weights;
  for (size_t i = 0; i < count; ++i)
    weights[squares[i]] += bilinear(spin->alpha2[i], spin->beta[i]);
  if (spin->options->angular) {
    wf_store(spin->cosine + count, wf_all(0));
    for (size_t i = 0; i < count; i += SC_LANES) {
      wf_store(spin->cosine + i, SC_PI / 2 - wf_asin(wf_load(spin->cosine + i)));
    }
    for (size_t i = 0; i < count; ++i) {
      spin->angles[squares[i]] += bilinear(spin->alpha2[i], spin->beta[i]) * spin->cosine[i];
    }
  }
  spin->in_support += count;
  spin->waiting = 0;
}

/* The flags are constants at each call, so the usual image gets a loop with no test of them. */
SC_INLINE void sift(spinner* spin, size_t begin, size_t end, bool radial, bool compares) {
  const sc_points points = *spin->points;
  const sc_w3 centre = w3_of(spin->query->centre);
  const sc_w3 axis = w3_of(spin->query->axis);
  const float radius2 = sc_square(spin->query->radius);
  size_t waiting = spin->waiting;
  size_t in_sphere = 0;
  for (size_t i = begin; i < end; i += SC_LANES) {
    const sc_w3 offset = w3_sub(w3_get(points.at, i), centre);
    const sc_wf distance2 = w3_dot(offset, offset);
    const unsigned near = wi_bits(distance2 < radius2) & ((1U << sc_fewer(end - i, SC_LANES)) - 1);
    in_sphere += (size_t)__builtin_popcount(near);
    const sc_wf beta = w3_dot(offset, axis);
    const sc_wf alpha2 = radial ? distance2 : distance2 - beta * beta;
    sc_wi inside = distance2 > 0;
    if (!radial) inside &= wf_max(alpha2, beta * beta) < radius2 / 2;
    if (compares) {
      const sc_w3 normal = w3_get(points.normal, i);
      const sc_wf cosine = wf_abs(w3_dot(normal, w3_of(spin->query->normal)));
      inside &= (cosine >= spin->options->support_angle_cos) & (w3_dot(normal, normal) > 0);
      if (spin->options->angular) {
        wi_pack(spin->cosine + waiting, (sc_wi)cosine, near & wi_bits(inside));
      }
    }
    const unsigned bits = near & wi_bits(inside);
    wi_pack(spin->alpha2 + waiting, (sc_wi)alpha2, bits);
    waiting += wi_pack(spin->beta + waiting, (sc_wi)beta, bits);
  }
  spin->waiting = waiting;
  spin->in_sphere += in_sphere;
}

static void add_range(spinner* spin, size_t begin, size_t end) {
  const bool compares = sc_spin_compares_normals(spin->options);
  for (; begin < end; begin += BATCH) {
    const size_t stop = sc_fewer(end, begin + BATCH);
    if (spin->waiting + (stop - begin) > BATCH) add_waiting(spin);
    if (spin->options->radial || compares) {
      sift(spin, begin, stop, spin->options->radial, compares);
    } else {
      sift(spin, begin, stop, false, false);
    }
  }
}

/* The sum for the bin whose lower square in alpha and beta is at `square`. */
SC_INLINE float fold(const quad* square, size_t row_length) {
  return (square[0][3] + square[1][2]) + (square[row_length][1] + square[row_length + 1][0]);
}

static void write_image(const spinner* spin, float* restrict image) {
  const size_t width = spin->options->width;
  const size_t row_length = 2 * width + 2;
  const float share = 1 / sc_max((float)spin->in_support, 1);
  for (size_t row = 0; row <= width; ++row, image += 2 * width + 1) {
    const quad* weights = spin->weights + row * row_length;
    if (spin->options->angular) {
      for (size_t column = 0; column <= 2 * width; ++column) {
        const float weight = fold(weights + column, row_length);
        const float angles = fold(spin->angles + row * row_length + column, row_length);
        image[column] = weight > 0 ? angles / weight : 0;
      }
    } else {
      for (size_t column = 0; column <= 2 * width; ++column) {
        image[column] = share * fold(weights + column, row_length);
      }
    }
  }
}

bool SC_KERNEL(sc_spin_image)(const sc_points* points, const sc_grid* grid,
                              const sc_spin_query* query, const spincue_spin_options* options,
                              sc_spin_square* squares, float* image) {
  memset(squares, 0, sc_spin_squares(options) * sizeof *squares);
  spinner spin; /* not cleared, since its lists are large */
  spin.points = points;
  spin.query = query;
  spin.options = options;
  spin.weights = (quad*)squares;
  spin.angles = spin.weights + sc_spin_squares(options) / 2;
  spin.in_sphere = spin.in_support = spin.waiting = 0;
  if (grid) {
    sc_row_walk walk = sc_grid_rows(grid, query->centre, query->radius);
    for (sc_range cells; sc_next_row(&walk, &cells);) {
      add_range(&spin, grid->start[cells.begin], grid->start[cells.end]);
    }
  } else {
    add_range(&spin, 0, points->count);
  }
  add_waiting(&spin);
  write_image(&spin, image);
  /* As in PCL, a lone point has an image of zeros, and a support that is otherwise empty has none.
   */
  const bool empty = spin.in_support == 0 && spin.in_sphere > 1 && !options->angular;
  return !empty && spin.in_sphere >= options->min_neighbours;
}
