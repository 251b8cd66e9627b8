// xxHash. Include it through this header.
#pragma once

// In wasm, xxhash.h reaches <cmath> from inside extern "C" unless it has been included already.
#include <cmath>
//
#include <xxhash.h>
