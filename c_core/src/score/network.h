/* The four judgements of the search, each by small networks from clues to log-odds. apps/fit finds
 * the weights, and includes this header from C++. */
#ifndef SC_SCORE_NETWORK_H
#define SC_SCORE_NETWORK_H

#include <spincue/spincue.h>

typedef enum sc_question {
  SC_ASK_VOTER,      /* will this sample vote for a right pose? */
  SC_ASK_VOTE,       /* will this vote align to one? */
  SC_ASK_ROUGH_POSE, /* is this roughly aligned pose right? */
  SC_ASK_POSE,       /* is this refined pose right? */
  SC_QUESTIONS
} sc_question;

enum { SC_MOST_CLUES = 41, SC_UNITS = 32 };

typedef struct sc_clues {
  sc_question question;
  size_t rising; /* the odds never fall as one of this many leading clues rises */
  size_t count;
  const float* values;
} sc_clues;

/* A row of biases, then a row per clue. The log-odds are the sum of the first half of the units,
 * less that of the second half, each unit cut off at 0. */
typedef struct sc_network {
  float weights[1 + SC_MOST_CLUES][SC_UNITS];
} sc_network;

/* A network for each question, in order, but several for the last. One fit's luck decides many of
 * its close calls, and the mean of a few has less of that. */
enum { SC_POSE_NETWORKS = 3, SC_NETWORK_COUNT = SC_ASK_POSE + SC_POSE_NETWORKS };
extern const sc_network SC_NETWORKS[SC_NETWORK_COUNT];

float sc_network_odds(const sc_network* network, const sc_clues* clues);
/* The mean log-odds of the question's networks. */
float sc_judge(const sc_clues* clues);

/* Is shown every judgement of a context's searches, with the pose that it is about. Those searches
 * follow up every voter and vote, so that the witness also sees what the weights would turn down.
 */
typedef void (*sc_witness)(void* user, const spincue_instance* about, const sc_clues* clues);
void sc_watch(spincue_context* context, sc_witness witness, void* user);

#endif
