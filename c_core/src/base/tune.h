#pragma once
#include <stdlib.h>
#include <stdio.h>
#define T(n, d) ({static float v_; static int s_; if(!s_){const char*e_=getenv(#n); v_=e_?(float)atof(e_):(float)(d); s_=1;} v_;})
