/* What each network is told. score.c works the values out, and weights.inc has a row for each.
 * The odds never fall as a feature marked RISES grows, nor rise with one marked FALLS.
 * docs/method.md says how to add one. apps/fit includes this header from C++. */
#ifndef SC_SCORE_FEATURES_H
#define SC_SCORE_FEATURES_H

/* clang-format off */

/* Will this sample vote for a right pose? */
#define SC_VOTER_FEATURES(X)          \
  X(voter, cue_odds, RISES)           \
  X(voter, region_cue_odds, RISES)    \
  X(voter, roughness, EITHER)         \
  X(voter, region_roughness, EITHER)  \
  X(voter, region_area, EITHER)       \
  X(voter, region_flatness, EITHER)   \
  X(voter, normal_agreement, EITHER)  \
  X(voter, centroid_distance, EITHER) \
  X(voter, centroid_height, EITHER)   \
  X(voter, has_viewpoint, EITHER)     \
  X(voter, facing, EITHER)            \
  X(voter, scan_noise, EITHER)        \
  X(voter, model_creases, EITHER)     \
  X(voter, model_is_bar, EITHER)      \
  X(voter, model_area, EITHER)

/* Will this vote align to one? */
#define SC_VOTE_FEATURES(X)      \
  X(vote, fitting, RISES)        \
  X(vote, pierced, FALLS)        \
  X(vote, buried, FALLS)         \
  X(vote, voted_area, RISES)     \
  X(vote, voted_share, RISES)    \
  X(vote, votes, RISES)          \
  X(vote, unseen, EITHER)        \
  X(vote, facing_area, EITHER)   \
  X(vote, roughness, EITHER)     \
  X(vote, has_viewpoint, EITHER) \
  X(vote, model_creases, EITHER) \
  X(vote, model_is_bar, EITHER)  \
  X(vote, edges_around, EITHER)  \
  X(vote, unknown, EITHER)       \
  X(vote, unseen_square, FALLS)  \
  X(vote, model_area, EITHER)

/* Is this roughly aligned pose right? */
#define SC_ROUGH_FEATURES(X)      \
  X(rough, fitting, RISES)        \
  X(rough, pierced, FALLS)        \
  X(rough, buried, FALLS)         \
  X(rough, aligned_area, RISES)   \
  X(rough, closeness, RISES)      \
  X(rough, residual, FALLS)       \
  X(rough, normal_spread, RISES)  \
  X(rough, stability, RISES)      \
  X(rough, inliers, RISES)        \
  X(rough, voted_area, RISES)     \
  X(rough, voted_share, RISES)    \
  X(rough, unseen, EITHER)        \
  X(rough, facing_area, EITHER)   \
  X(rough, roughness, EITHER)     \
  X(rough, has_viewpoint, EITHER) \
  X(rough, model_creases, EITHER) \
  X(rough, model_is_bar, EITHER)  \
  X(rough, edges_around, EITHER)  \
  X(rough, aligned_edges, RISES)  \
  X(rough, unknown, EITHER)       \
  X(rough, unseen_square, FALLS)  \
  X(rough, model_area, EITHER)

/* Is this refined pose right? */
#define SC_POSE_FEATURES(X)            \
  X(pose, closeness, RISES)            \
  X(pose, inliers, RISES)              \
  X(pose, residual_over_noise, FALLS)  \
  X(pose, normal_spread, RISES)        \
  X(pose, stability, RISES)            \
  X(pose, matched_area, RISES)         \
  X(pose, fitting, RISES)              \
  X(pose, log_fitting, RISES)          \
  X(pose, pierced, FALLS)              \
  X(pose, grazed, FALLS)               \
  X(pose, buried, FALLS)               \
  X(pose, unseen, FALLS)               \
  X(pose, border_length, RISES)        \
  X(pose, outline_length, RISES)       \
  X(pose, border_falls, RISES)         \
  X(pose, border_ends, RISES)          \
  X(pose, border_rises, RISES)         \
  X(pose, border_stands, RISES)        \
  X(pose, border_joined, FALLS)        \
  X(pose, border_runs_on, FALLS)       \
  X(pose, joined_fringe, FALLS)        \
  X(pose, joined_beyond, FALLS)        \
  X(pose, convex_fringe, FALLS)        \
  X(pose, convex_beyond, FALLS)        \
  X(pose, matched_view, RISES)         \
  X(pose, fine_correlation, RISES)     \
  X(pose, middle_correlation, RISES)   \
  X(pose, coarse_correlation, RISES)   \
  X(pose, fine_covariance, RISES)      \
  X(pose, middle_covariance, RISES)    \
  X(pose, coarse_covariance, RISES)    \
  X(pose, rests_on_ground, RISES)      \
  X(pose, sunk_in_ground, FALLS)       \
  X(pose, has_viewpoint, EITHER)       \
  X(pose, model_closed, EITHER)        \
  X(pose, model_creases, EITHER)       \
  X(pose, model_is_bar, EITHER)        \
  X(pose, matched_creases, RISES)      \
  X(pose, matched_crease_share, RISES) \
  X(pose, enclosed, RISES)             \
  X(pose, weakest_side, RISES)         \
  X(pose, unmatched_creases, FALLS)    \
  X(pose, crossing_edges, FALLS)       \
  X(pose, pixel_size, EITHER)          \
  X(pose, unknown, EITHER)             \
  X(pose, unseen_square, FALLS)        \
  X(pose, model_area, EITHER)          \
  X(pose, facing_area, EITHER)         \
  X(pose, roughness, EITHER)           \
  X(pose, scan_noise, EITHER)          \
  X(pose, scan_sharpness, EITHER)      \
  X(pose, lost_around, EITHER)         \
  X(pose, has_ground, EITHER)          \
  X(pose, ground_waviness, EITHER)

/* Is this find right, given the scan's other finds? score/peers.c works these out. */
#define SC_REPORT_FEATURES(X)                \
  X(report, own_odds, RISES)                 \
  X(report, model_finds, RISES)              \
  X(report, model_is_present, RISES)         \
  X(report, model_hopes, EITHER)             \
  X(report, model_odds, EITHER)              \
  X(report, other_odds, EITHER)              \
  X(report, excess_residual, FALLS)          \
  X(report, excess_pierced, FALLS)           \
  X(report, excess_unseen, FALLS)            \
  X(report, excess_border, FALLS)            \
  X(report, excess_creases, FALLS)           \
  X(report, explained_surroundings, RISES)   \
  X(report, unexplained_surroundings, FALLS) \
  X(report, model_finds_nearby, RISES)       \
  X(report, pierced, EITHER)                 \
  X(report, border, EITHER)                  \
  X(report, visible, EITHER)

/* Each network's name, constant and features, and how many fits it is the mean of. One fit's luck
 * decides many close calls, and the mean of a few has less of that. */
#define SC_NETWORKS(X)                         \
  X(voter, SC_ASK_VOTER, SC_VOTER_FEATURES, 1) \
  X(vote, SC_ASK_VOTE, SC_VOTE_FEATURES, 1)    \
  X(rough, SC_ASK_ROUGH, SC_ROUGH_FEATURES, 1) \
  X(pose, SC_ASK_POSE, SC_POSE_FEATURES, 3)    \
  X(report, SC_ASK_REPORT, SC_REPORT_FEATURES, 2)

/* clang-format on */

#define SC_QUESTION(network, question, features, fits) question,
typedef enum sc_question { SC_NETWORKS(SC_QUESTION) SC_QUESTIONS } sc_question;

/* Declares sc_voter_features and so on, whose `values` are the named fields in order. */
#define SC_FEATURE_FIELD(network, name, sign) float name;
#define SC_FEATURE_UNION(network, question, features, fits)      \
  typedef struct sc_##network##_fields {                         \
    features(SC_FEATURE_FIELD)                                   \
  } sc_##network##_fields;                                       \
  typedef union sc_##network##_features {                        \
    sc_##network##_fields named;                                 \
    float values[sizeof(sc_##network##_fields) / sizeof(float)]; \
  } sc_##network##_features;
SC_NETWORKS(SC_FEATURE_UNION)

#endif
