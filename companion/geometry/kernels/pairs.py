"""The facts of one observer and one subject."""

from companion.facts import (
    BEHIND,
    BEST_SHIFT,
    BEYOND,
    CENTRE_SHIFT,
    LIGHT_SHIFT,
    NEAR_SHIFT,
    NOTHING,
    OBSCUREMENT_SHIFT,
    OBSERVER_DAYLIGHT,
    SOUND,
    Cover,
    Obscurement,
)
from companion.geometry.kernels.areas import entering
from companion.geometry.kernels.jit import inline, inner
from companion.geometry.kernels.lattice import count_points, hand_of
from companion.geometry.kernels.light import DARK, HAIR, darkness_between, light_facts
from companion.geometry.kernels.rays import ALL, fan, kind_for, origin_of, point_of, shadow
from companion.geometry.kernels.sound import carries
from companion.geometry.kernels.world import BLOCKS, FOG, HAZE, SECTORS, SIGHT, SILENCE, Row, World, darks, tiles, walls

_NO_COVER, _HALF, _THREE_QUARTERS, _TOTAL = map(int, Cover)
_HEAVY = int(Obscurement.HEAVY)
_NEIGHBOURS = (0, 1, -1, 4, -4)
_UNBANDED = NOTHING & ~(BEYOND << CENTRE_SHIFT)


@inline
def facing_tiles(w: World, observer: Row, subject: Row) -> tuple[int, int]:
    """The range of tiles by which a subject shows to an observer."""
    if subject.wall < 0:
        return subject.tile, subject.tile + subject.tiles
    face = subject.tile + 1 + hand_of(walls(w)[subject.wall], observer.x, observer.y)
    return face, face + 1


@inline
def _sector(x: int, y: int) -> int:
    """Which of SECTORS slices of the compass holds a direction."""
    quarter = SECTORS / 4
    turned = quarter * (1 + x / (abs(x) + abs(y) + 1))
    return int(turned if y < 0 else SECTORS - turned) & SECTORS - 1


@inline
def _remember(sight: Row, observer: Row, wall: Row, index: int) -> None:
    """Make a wall the first to try in each sector that it spans."""
    first = _sector(wall.ax - observer.x, wall.ay - observer.y)
    last = _sector(wall.bx - observer.x, wall.by - observer.y)
    if last - first & SECTORS - 1 > SECTORS // 2:
        first, last = last, first
    for sector in range(first + 1, first + (last - first & SECTORS - 1)):
        sight.blockers[sector & SECTORS - 1] = index


@inline
def look(w: World, observer: Row, sight: Row, subject: Row) -> int:
    """Find which of a subject's points are in line. Gives the tiles' masks, merged.

    Indoors one wall hides most of what lies in a direction, so those that last did, there or nearby, are tried first.
    """
    origin = origin_of(observer)
    merged: int = 0
    first, last = facing_tiles(w, observer, subject)
    for index in range(first, last):
        tile = tiles(w)[index]
        spread = (tile.x, tile.y, subject.step)
        seen: int = tile.valid
        sector = _sector(tile.x - observer.x, tile.y - observer.y)
        for offset in _NEIGHBOURS:
            blocker = sight.blockers[sector + offset & SECTORS - 1] + 0
            if blocker and kind_for(walls(w)[blocker], SIGHT, origin) == BLOCKS:
                seen &= ~shadow(walls(w)[blocker], observer.x, observer.y, spread)
                if not seen:
                    break
        if seen:
            seen, blocker = fan(w, SIGHT, origin, spread, seen)
            if blocker > 0:
                _remember(sight, observer, walls(w)[blocker], blocker)
        if not seen and blocker > 0:
            sight.blockers[sector] = blocker
        tile.seen = seen
        merged |= seen
    return merged


@inline
def _band(sight: Row, squared: int) -> int:
    band = 0
    while squared > sight.limits[band]:
        band += 1
    return band if sight.limits[band] < 1 << 62 else BEYOND


@inline
def _squared(observer: Row, x: int, y: int, z: int) -> int:
    squared: int = (x - observer.x) ** 2 + (y - observer.y) ** 2 + (z - observer.z) ** 2
    return squared


@inline
def in_earshot(observer: Row, subject: Row) -> bool:
    """Whether a subject is near enough for a sound path to be sought."""
    near: bool = _squared(observer, subject.x, subject.y, subject.z) <= observer.earshot
    return near


@inline
def unseen_facts(w: World, observer: Row, sight: Row, subject: Row) -> int:
    """A pair's facts, were there no line."""
    packed = _UNBANDED | _band(sight, _squared(observer, subject.x, subject.y, subject.z)) << CENTRE_SHIFT
    audible = in_earshot(observer, subject) and not (observer.effect | subject.effect) >> SILENCE & 1
    return packed | SOUND if audible and carries(w, origin_of(subject), observer.x, observer.y, 0) else packed


@inner
def seen_facts(w: World, observer: Row, sight: Row, subject: Row, unseen: int) -> int:
    """A pair's facts, once `look` has found a line. Sound and the centre's band are taken from `unseen`."""
    in_line = best = 0
    best_rank, best_squared, nearest = -1, 0, 1 << 62
    own_light = observer.glare >> LIGHT_SHIFT & 7
    first, last = facing_tiles(w, observer, subject)
    for index in range(first, last):
        tile = tiles(w)[index]
        spread = (tile.x, tile.y, subject.step)
        in_line += count_points(tile.seen)
        haze = fog = 0
        if w.effects and tile.seen:
            fog = ALL if observer.effect >> FOG & 1 else entering(w, FOG, observer.x, observer.y, spread, tile.seen)
            haze = ALL if observer.effect >> HAZE & 1 else entering(w, HAZE, observer.x, observer.y, spread, tile.seen)
        for bit in range(9):
            if not tile.seen >> bit & 1:
                continue
            x, y = point_of(spread, bit) if subject.rings else (subject.x, subject.y)
            squared = _squared(observer, x, y, subject.z)
            nearest = min(nearest, squared)
            if best_rank == 5 and squared >= best_squared:
                continue
            packed = light_facts(tile.light, bit)
            if len(darks(w)):
                gloom = min(own_light, darkness_between(w, observer, *point_of(spread, bit), subject.z))
                if gloom < DARK:
                    packed = min(gloom, packed >> LIGHT_SHIFT & 7) << LIGHT_SHIFT
            obscurement = _HEAVY if fog >> bit & 1 else haze >> bit & 1
            band = _band(sight, squared)
            rank = sight.grades[(band * 5 + (packed >> LIGHT_SHIFT & 7)) * 3 + obscurement] + 3
            if (x - observer.x) * observer.ahead_x + (y - observer.y) * observer.ahead_y < -HAIR:
                rank, packed = rank - 3, packed | BEHIND
            if rank > best_rank or (rank == best_rank and squared < best_squared):
                best_rank, best_squared = rank, squared
                best = packed | obscurement << OBSCUREMENT_SHIFT | band << BEST_SHIFT
    cover = _NO_COVER if in_line == subject.points else _HALF if 2 * in_line > subject.points else _THREE_QUARTERS
    kept = unseen & (SOUND | BEYOND << CENTRE_SHIFT) | observer.glare & OBSERVER_DAYLIGHT
    whole: int = kept | max(cover, subject.cover) | best | _band(sight, nearest) << NEAR_SHIFT
    return whole
