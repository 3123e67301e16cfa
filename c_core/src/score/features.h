/* What each network is told. The files here work the values out; weights.inc has a row for each.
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

/* What is known of a vote, before and after its alignment. */
#define SC_VOTE_EVIDENCE(X, network) \
  X(network, support, RISES)         \
  X(network, fitting, RISES)         \
  X(network, pierced, FALLS)         \
  X(network, buried, FALLS)          \
  X(network, voted_area, RISES)      \
  X(network, voted_share, RISES)     \
  X(network, surprise, RISES)        \
  X(network, cast_share, EITHER)     \
  X(network, unseen, EITHER)         \
  X(network, facing_area, EITHER)    \
  X(network, roughness, EITHER)      \
  X(network, has_viewpoint, EITHER)  \
  X(network, model_creases, EITHER)  \
  X(network, model_is_bar, EITHER)   \
  X(network, edges_around, EITHER)   \
  X(network, unknown, EITHER)        \
  X(network, unseen_square, FALLS)   \
  X(network, model_area, EITHER)

/* Will this vote align to a right pose? */
#define SC_VOTE_FEATURES(X) SC_VOTE_EVIDENCE(X, vote)

/* Is this roughly aligned pose right? */
#define SC_ROUGH_FEATURES(X)     \
  SC_VOTE_EVIDENCE(X, rough)     \
  X(rough, aligned_area, RISES)  \
  X(rough, closeness, RISES)     \
  X(rough, residual, FALLS)      \
  X(rough, normal_spread, RISES) \
  X(rough, stability, RISES)     \
  X(rough, inliers, RISES)       \
  X(rough, aligned_edges, RISES)

/* What does the scan do across the model's silhouette? verify/silhouette_kernel.c works these out,
 * at seven steps from well inside to well outside. */
#define SC_PROFILE_STEP(X, step)    \
  X(profile, level_##step, EITHER)  \
  X(profile, height_##step, EITHER) \
  X(profile, lost_##step, EITHER)
#define SC_PROFILE_FEATURES(X)    \
  SC_PROFILE_STEP(X, 1)           \
  SC_PROFILE_STEP(X, 2)           \
  SC_PROFILE_STEP(X, 3)           \
  SC_PROFILE_STEP(X, 4)           \
  SC_PROFILE_STEP(X, 5)           \
  SC_PROFILE_STEP(X, 6)           \
  SC_PROFILE_STEP(X, 7)           \
  X(profile, near_rise, EITHER)   \
  X(profile, far_rise, EITHER)    \
  X(profile, drop, EITHER)        \
  X(profile, outer_slope, EITHER) \
  X(profile, grounded, EITHER)    \
  X(profile, step_length, EITHER)

/* What the `profile` network makes of one end or side. It chooses the meaning of each number. */
#define SC_READINGS(X, place) \
  X(pose, place##_1, EITHER)  \
  X(pose, place##_2, EITHER)  \
  X(pose, place##_3, EITHER)  \
  X(pose, place##_4, EITHER)  \
  X(pose, place##_5, EITHER)  \
  X(pose, place##_6, EITHER)  \
  X(pose, place##_7, EITHER)  \
  X(pose, place##_8, EITHER)

/* How a refined pose fits. */
#define SC_FIT_EVIDENCE(X, network)      \
  X(network, closeness, RISES)           \
  X(network, inliers, RISES)             \
  X(network, residual_over_noise, FALLS) \
  X(network, normal_spread, RISES)       \
  X(network, stability, RISES)           \
  X(network, matched_area, RISES)        \
  X(network, fitting, RISES)             \
  X(network, log_fitting, RISES)         \
  X(network, pierced, FALLS)             \
  X(network, grazed, FALLS)              \
  X(network, buried, FALLS)              \
  X(network, unseen, FALLS)              \
  X(network, unknown, EITHER)            \
  X(network, unseen_square, FALLS)       \
  X(network, facing_area, EITHER)        \
  X(network, roughness, EITHER)          \
  X(network, scan_noise, EITHER)         \
  X(network, model_closed, EITHER)       \
  X(network, model_creases, EITHER)      \
  X(network, model_is_bar, EITHER)       \
  X(network, model_area, EITHER)

/* Is this refined pose worth inspecting? */
#define SC_FIT_FEATURES(X) SC_FIT_EVIDENCE(X, fit)

/* Is it right? */
#define SC_POSE_FEATURES(X)            \
  SC_FIT_EVIDENCE(X, pose)             \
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
  X(pose, matched_creases, RISES)      \
  X(pose, matched_crease_share, RISES) \
  X(pose, enclosed, RISES)             \
  X(pose, weakest_side, RISES)         \
  X(pose, unmatched_creases, FALLS)    \
  X(pose, crossing_edges, FALLS)       \
  X(pose, pixel_size, EITHER)          \
  X(pose, scan_sharpness, EITHER)      \
  X(pose, lost_around, EITHER)         \
  X(pose, has_ground, EITHER)          \
  X(pose, ground_waviness, EITHER)     \
  SC_READINGS(X, higher_end)           \
  SC_READINGS(X, lower_end)            \
  SC_READINGS(X, higher_side)          \
  SC_READINGS(X, lower_side)

/* Is this find right, given the scan's other finds? score/peers.c works these out. */
#define SC_REPORT_FEATURES(X)                \
  X(report, own_odds, RISES)                 \
  X(report, model_finds, RISES)              \
  X(report, model_is_present, RISES)         \
  X(report, model_hopes, EITHER)             \
  X(report, model_odds, EITHER)              \
  X(report, lead, RISES)                     \
  X(report, model_is_bar, EITHER)            \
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
#define SC_NETWORKS(X)                               \
  X(voter, SC_ASK_VOTER, SC_VOTER_FEATURES, 1)       \
  X(vote, SC_ASK_VOTE, SC_VOTE_FEATURES, 1)          \
  X(rough, SC_ASK_ROUGH, SC_ROUGH_FEATURES, 1)       \
  X(fit, SC_ASK_FIT, SC_FIT_FEATURES, 1)             \
  X(profile, SC_ASK_PROFILE, SC_PROFILE_FEATURES, 1) \
  X(pose, SC_ASK_POSE, SC_POSE_FEATURES, 4)          \
  X(report, SC_ASK_REPORT, SC_REPORT_FEATURES, 4)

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

enum {
  SC_PROFILE_INPUTS = sizeof(sc_profile_fields) / sizeof(float),
  SC_QUARTERS = 4, /* of a silhouette: two ends, then two sides */
  SC_QUARTER_PROFILES = 16,
  SC_PROFILES = SC_QUARTERS * SC_QUARTER_PROFILES,
  SC_CHANNELS = 8, /* the readings of a quarter */
  SC_SILHOUETTE_FEATURES = SC_QUARTERS * SC_CHANNELS,
  SC_FIRST_SILHOUETTE = sizeof(sc_pose_fields) / sizeof(float) - SC_SILHOUETTE_FEATURES
};

/* Each from -1 to 1. */
typedef struct sc_profiles {
  float values[SC_PROFILE_INPUTS][SC_PROFILES];
} sc_profiles;

#endif
