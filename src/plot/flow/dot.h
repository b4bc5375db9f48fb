/* A flow graph in Graphviz's DOT language. */
#pragma once

#include "analysis/query/query.h"
#include "plot/style.h"

/* Everything is unfolded, unless the query says otherwise. */
GBytes *hr_flow_dot(const HrQuery *query, const HrStyle *style, GError **error);
