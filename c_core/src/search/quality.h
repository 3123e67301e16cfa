/* What a robot needs to know of each instance besides its pose. */
#ifndef SC_SEARCH_QUALITY_H
#define SC_SEARCH_QUALITY_H

#include "search/search.h"

/* Fills in the rest of the instances, which are the finds' and in the base's frame. */
bool sc_report_quality(const sc_query* query, const sc_finds* finds, spincue_instance* instances);

#endif
