/* How a scan departs from a posed model, in the ways that a sensor's errors also make it depart. */
#ifndef SC_SCORE_MISFIT_H
#define SC_SCORE_MISFIT_H

enum {
  SC_MISFIT_RESIDUAL,
  SC_MISFIT_PIERCED,
  SC_MISFIT_UNSEEN,
  SC_MISFIT_BORDER,  /* it runs on into its surroundings */
  SC_MISFIT_CREASES, /* they meet no edge of the scan */
  SC_MISFIT_KINDS
};

typedef struct sc_misfit {
  float odds;        /* the log-odds of the pose on its own */
  float least_score; /* that it keeps whatever the networks say */
  float kinds[SC_MISFIT_KINDS];
} sc_misfit;

#endif
