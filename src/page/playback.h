#pragma once

#include "impinge/page/playback.h"
