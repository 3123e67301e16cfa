/* An image takes three steps, none with a branch for each point: sift out the neighbours inside the
 * support, add each to the square of the image that it falls in with one four-wide sum, and fold
 * the squares' corners into bins. */
#include "base/wide_vec.h"
#include "descriptor/spin_image.h"

enum { BATCH = 1024, ROOM = BATCH + 2 * SC_MAX_LANES };

typedef float quad __attribute__((vector_size(16), may_alias));

typedef struct spinner {
  const sc_points* points;
  const sc_spin_query* query;
  const spincue_spin_options* options;
  quad *weights, *angles;
  size_t in_sphere, in_support;
} spinner;

/* Neighbours in the support. In a radial image, alpha2 is the squared distance. */
typedef struct neighbours {
  size_t count;
  float alpha2[ROOM], beta[ROOM], cosine[ROOM];
} neighbours;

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

/* The flags are constants at each call, so the usual images get loops with no test of them. */
SC_INLINE void sift(spinner* spin, sc_range range, bool radial, bool compares, bool angular,
                    neighbours* to) {
  const sc_points points = *spin->points;
  const sc_w3 centre = w3_of(spin->query->centre);
  const sc_w3 axis = w3_of(spin->query->axis);
  const sc_w3 own_normal = w3_of(spin->query->normal);
  const float least_cosine = spin->options->support_angle_cos;
  const float radius2 = sc_square(spin->query->radius);
  size_t count = 0;
  sc_wi in_sphere = {};
  sc_wi left = (int32_t)(range.end - range.begin) - wi_lanes();
  for (size_t i = range.begin; i < range.end; i += SC_LANES, left -= SC_LANES) {
    const sc_w3 offset = w3_sub(w3_get(points.at, i), centre);
    const sc_wf distance2 = w3_dot(offset, offset);
    const sc_wf beta = w3_dot(offset, axis);
    const sc_wf alpha2 = radial ? distance2 : distance2 - beta * beta;
    sc_wi inside = (distance2 < radius2) & (left > 0);
    in_sphere -= inside;
    inside &= distance2 > 0;
    if (!radial) inside &= wf_max(alpha2, beta * beta) < radius2 / 2;
    sc_wf cosine = {};
    if (compares) {
      const sc_w3 normal = w3_get(points.normal, i);
      cosine = wf_abs(w3_dot(normal, own_normal));
      inside &= cosine >= least_cosine;
      if (angular) inside &= w3_dot(normal, normal) > 0;
    }
    const unsigned bits = wi_bits(inside);
    if (angular) wi_pack(to->cosine + count, (sc_wi)cosine, bits);
    wi_pack(to->alpha2 + count, (sc_wi)alpha2, bits);
    count += wi_pack(to->beta + count, (sc_wi)beta, bits);
  }
  to->count = count;
  spin->in_sphere += (size_t)wf_sum(wf_from(in_sphere));
}

/* Finds each neighbour's square, and leaves its place within that in alpha2 and beta. */
static void locate(const spinner* spin, neighbours* found, int32_t* squares) {
  const bool radial = spin->options->radial;
  const int32_t width = (int32_t)spin->options->width;
  const float last = (float)width - 1;
  const float per_length = (float)(width * (radial ? 1 : sqrt(2)) / spin->query->radius);
  const size_t count = found->count;
  wf_store(found->alpha2 + count, wf_all(1));
  wf_store(found->beta + count, wf_all(0));
  for (size_t i = 0; i < count; i += SC_LANES) {
    const sc_wf length = wf_sqrt(wf_max(wf_load(found->alpha2 + i), wf_all(0)));
    const sc_wf height = wf_load(found->beta + i);
    const sc_wf alpha = length * per_length;
    const sc_wf beta =
        (float)width +
        (radial ? wf_asin(height / length) * ((float)width * 2 / SC_PI) : height * per_length);
    const sc_wi row = wi_from(wf_clamp(alpha, 0, last));
    const sc_wi column = wi_from(wf_clamp(beta, 0, last + (float)width));
    wi_store(squares + i, (row + 1) * (2 * width + 2) + column + 1);
    wf_store(found->alpha2 + i, wf_clamp(alpha - wf_from(row), 0, 1));
    wf_store(found->beta + i, wf_clamp(beta - wf_from(column), 0, 1));
  }
}

SC_INLINE quad bilinear(float alpha, float beta) {
  return (alpha * (quad){-1, -1, 1, 1} + (quad){1, 1, 0, 0}) *
         (beta * (quad){-1, 1, -1, 1} + (quad){1, 0, 1, 0});
}

static void add_batch(spinner* spin, sc_range range) {
  const spincue_spin_options* options = spin->options;
  neighbours found;
  if (options->radial || options->angular) {
    sift(spin, range, options->radial, sc_spin_compares_normals(options), options->angular, &found);
  } else if (options->support_angle_cos > 0) {
    sift(spin, range, false, true, false, &found);
  } else {
    sift(spin, range, false, false, false, &found);
  }
  int32_t squares[ROOM];
  locate(spin, &found, squares);
  const size_t count = found.count;
  quad* weights = spin->weights;
  for (size_t i = 0; i < count; ++i)
    weights[squares[i]] += bilinear(found.alpha2[i], found.beta[i]);
  if (options->angular) {
    wf_store(found.cosine + count, wf_all(0));
    for (size_t i = 0; i < count; i += SC_LANES) {
      wf_store(found.cosine + i, SC_PI / 2 - wf_asin(wf_load(found.cosine + i)));
    }
    for (size_t i = 0; i < count; ++i) {
      spin->angles[squares[i]] += bilinear(found.alpha2[i], found.beta[i]) * found.cosine[i];
    }
  }
  spin->in_support += count;
}

static void add_range(spinner* spin, size_t begin, size_t end) {
  for (; begin < end; begin += BATCH)
    add_batch(spin, (sc_range){(uint32_t)begin, (uint32_t)sc_fewer(end, begin + BATCH)});
}

SC_INLINE float folded(const float* corner, size_t row) {
  return (corner[3] + corner[6]) + (corner[row + 1] + corner[row + 4]);
}

/* Adds up the four corners that meet at each bin of one row of the image. */
SC_INLINE void fold_row(const quad* squares, size_t width, float factor, float* bins) {
  const float* corners = (const float*)squares;
  const size_t row = 4 * (2 * width + 2);
  size_t bin = 0;
  for (; bin + SC_LANES / 4 <= 2 * width + 1; bin += SC_LANES / 4) {
    const float* at = corners + 4 * bin;
    const sc_wf sums = factor * ((wf_load(at + 3) + wf_load(at + 6)) +
                                 (wf_load(at + row + 1) + wf_load(at + row + 4)));
    for (size_t part = 0; part < SC_LANES / 4; ++part) bins[bin + part] = sums[4 * part];
  }
  for (; bin <= 2 * width; ++bin) bins[bin] = factor * folded(corners + 4 * bin, row);
}

static void write_image(const spinner* spin, float* image) {
  const size_t width = spin->options->width;
  const bool angular = spin->options->angular;
  const float share = angular ? 1 : 1 / sc_max((float)spin->in_support, 1);
  for (size_t row = 0; row <= width; ++row, image += 2 * width + 1) {
    fold_row(spin->weights + row * (2 * width + 2), width, share, image);
    if (!angular) continue;
    float angles[2 * SPINCUE_MAX_SPIN_WIDTH + 1];
    fold_row(spin->angles + row * (2 * width + 2), width, 1, angles);
    for (size_t bin = 0; bin <= 2 * width; ++bin)
      image[bin] = image[bin] > 0 ? angles[bin] / image[bin] : 0;
  }
}

bool SC_KERNEL(sc_spin_gather)(const sc_points* points, const sc_grid* grid, sc_ball ball,
                               sc_points* to) {
  const sc_points from = *points;
  const sc_points near = *to;
  size_t count = 0;
  sc_row_walk walk = sc_grid_rows(grid, ball.centre, ball.radius);
  for (sc_range cells; sc_next_row(&walk, &cells);) {
    const size_t end = grid->start[cells.end];
    for (size_t i = grid->start[cells.begin]; i < end; i += SC_LANES) {
      const sc_w3 point = w3_get(from.at, i);
      const sc_w3 offset = w3_sub(point, w3_of(ball.centre));
      const unsigned bits =
          wi_bits((w3_dot(offset, offset) < sc_square(ball.radius)) & wi_before(i, end));
      if (from.normal.x) w3_pack(near.normal, count, w3_get(from.normal, i), bits);
      count += w3_pack(near.at, count, point, bits);
      if (count > SC_MOST_GATHERED) return false;
    }
  }
  to->count = count;
  return true;
}

bool SC_KERNEL(sc_spin_image)(const sc_points* points, const sc_grid* grid,
                              const sc_spin_query* query, const spincue_spin_options* options,
                              sc_spin_square* squares, float* image) {
  const size_t bins = spincue_spin_bins(options->width);
  for (size_t bin = 0; bin < bins; bin += 16) __builtin_prefetch(image + bin, 1);
  memset(squares, 0, sc_spin_squares(options) * sizeof *squares);
  quad* weights = (quad*)squares;
  spinner spin = {points, query, options, weights, weights + sc_spin_squares(options) / 2, 0, 0};
  if (grid) {
    sc_row_walk walk = sc_grid_rows(grid, query->centre, query->radius);
    for (sc_range cells; sc_next_row(&walk, &cells);) {
      add_range(&spin, grid->start[cells.begin], grid->start[cells.end]);
    }
  } else {
    add_range(&spin, 0, points->count);
  }
  write_image(&spin, image);
  /* As in PCL, a lone point has an image of zeros; any other empty support has no image. */
  const bool empty = spin.in_support == 0 && spin.in_sphere > 1 && !options->angular;
  return !empty && spin.in_sphere >= options->min_neighbours;
}
