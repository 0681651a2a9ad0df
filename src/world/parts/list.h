/* Every part, a line each. Parts of the body act in this order. It is read several times, so it has no guard.
 * SK_MORE_PARTS names a file like this one, with parts from outside the tree. */
/* clang-format off */
#include "world/parts/nearest.h"
#include "world/parts/density.h"
#include "world/parts/energy.h"
#include "world/parts/velocity.h"
#include "world/parts/walls.h"
#include "world/parts/age.h"
#include "world/parts/speed.h"
#include "world/parts/health.h"
#include "world/parts/eye.h"
#include "world/parts/rays.h"
#include "world/parts/direct.h"
#include "world/parts/steer.h"
#include "world/parts/actions.h"
#include "world/parts/vector.h"
#include "world/parts/zones.h"
#include "world/parts/handling.h"
#include "world/parts/attempts.h"
#include "world/parts/diet.h"
#include "world/parts/combat.h"
#include "world/parts/heading.h"
#include "world/parts/solid.h"
#include "world/parts/effort.h"
#include "world/parts/lifespan.h"
#include "world/parts/corpses.h"
#include "world/parts/memory.h"
#include "world/parts/signals.h"
#include "world/parts/signal.h"
#include "world/parts/marks.h"
#include "world/parts/smell.h"
#include "world/parts/gain.h"
#include "world/parts/constant.h"
/* clang-format on */
#ifdef SK_MORE_PARTS
#include SK_MORE_PARTS
#endif
#include "world/parts/tally.h"
