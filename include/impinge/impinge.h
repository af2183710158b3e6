#pragma once

// Shapes and every query on them.

#include "impinge/query/batch.h"
#include "impinge/query/cast.h"
#include "impinge/query/overlap.h"
#include "impinge/query/pair.h"
#include "impinge/query/ray.h"
#include "impinge/shape/mass.h"
#include "impinge/shape/shape.h"
#include "impinge/shape/triangles.h"
#include "impinge/solid/booleans.h"
