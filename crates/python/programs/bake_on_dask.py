"""Bakes a level in ranges of tiles on a Dask cluster, and merges them into the navmesh of one bake.

pip install "dask[distributed]"
cargo xtask level world world.obj
python bake_on_dask.py world.obj world.nav
"""

import argparse
from pathlib import Path

import walkable
from distributed import Client

# A range may reach past the level's last tile.
LAST = 2**31


def bake_columns(columns: tuple[int, int], level: bytes) -> walkable.Nav | None:
    """The part with these columns of tiles, unless the level ends before them."""
    try:
        return walkable.bake(level, tile_size=128, tiles=(columns[0], 0, columns[1], LAST))
    except walkable.InvalidSettingError:
        if columns[0] == 0:
            raise
        return None


def main() -> None:
    parser = argparse.ArgumentParser(description="Bake a level on a Dask cluster.")
    parser.add_argument("level", type=Path, help="an OBJ or a glTF")
    parser.add_argument("out", type=Path, help="the .nav to write")
    parser.add_argument("--scheduler", help="a cluster's address; by default one is started on this machine")
    parser.add_argument("--parts", type=int, default=8)
    parser.add_argument("--columns", type=int, default=4, help="of tiles in each part; the last takes the rest")
    arguments = parser.parse_args()
    firsts = [part * arguments.columns for part in range(arguments.parts)]
    ranges = [(first, after - 1) for first, after in zip(firsts, [*firsts[1:], LAST], strict=True)]
    local = {} if arguments.scheduler else {"dashboard_address": None}
    with Client(arguments.scheduler, **local) as client:
        level = client.scatter(arguments.level.read_bytes(), broadcast=True)
        parts = [part for part in client.gather(client.map(bake_columns, ranges, level=level)) if part]
    nav = walkable.merge(parts)
    nav.save(arguments.out)
    print(f"Merged {len(parts)} parts into {arguments.out}: {nav}")


if __name__ == "__main__":
    main()
