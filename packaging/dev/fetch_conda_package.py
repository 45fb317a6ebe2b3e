"""Unpacks one conda-forge package, without its dependencies: fetch_conda_package.py SPEC PREFIX"""

import asyncio
import sys
from pathlib import Path

from rattler import Gateway, Platform, install


async def fetch(spec: str, prefix: Path) -> None:
    cache = prefix.parent / "conda-cache"
    found = await Gateway(cache_dir=cache).query(["conda-forge"], [Platform.current()], [spec], recursive=False)
    records = [record for channel in found for record in channel]
    if not records:
        sys.exit(f"conda-forge has no {spec} for {Platform.current()}")
    await install(records[:1], target_prefix=prefix, cache_dir=cache, show_progress=False)


asyncio.run(fetch(sys.argv[1], Path(sys.argv[2])))
