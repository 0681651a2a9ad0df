"""Measures the figures in docs/performance.md:  python3 tests/view/speed.py [pick] [crowd] [ecology]"""

import json
import os
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

import numpy as np
from browser import Page, start_chromium
from program import CLASSIC, skerry
from serving import serving

# Milliseconds from a pick until the frame after its first has been drawn.
PICK = """new Promise((done) => {
    const start = performance.now(), generation = %d;
    const check = () => pane.drawn[0].scene.generation === generation && pane.drawn[0].tick > 0
        ? done(performance.now() - start) : requestAnimationFrame(check);
    view.paused = false;
    player.seek({ generation, tick: 0 });
    check();
})"""

# The times at which the next FRAMES frames are drawn, and who is alive in the last.
FRAMES = 200
TIMES = """new Promise((done) => {
    let last = frame;
    const times = [], check = (now) => {
        if (pane.drawn[0] !== last) times.push(now);
        last = pane.drawn[0];
        if (times.length < %d) return requestAnimationFrame(check);
        view.paused = true;
        done([times, last.alive]);
    };
    view.paused = false;
    requestAnimationFrame(check);
})"""

# A hundred classic worlds in one, in which nobody is eaten, so that all stay to be drawn.
CROWD = {
    "grid_width": 8000,
    "grid_height": 6000,
    "predator_count": 5000,
    "prey_count": 15000,
    "food_count": 20000,
    "attack_range": 0.001,
}

# 100,000 creatures that give birth in every tick, among 137,000 plants.
GRAZER = {
    "name": "grazer",
    "count": 100_000,
    "max_count": 110_000,
    "speed": 2,
    "vision_range": 30,
    "diet": {"kind": "plant", "reach": 4, "energy": 20},
    "senses": [{"sense": "nearest", "kind": "plant"}, {"sense": "energy"}],
    "breeding": "spawn",
    "spawn_interval": 40,
}
ECOLOGY = {
    "grid_width": 12000,
    "grid_height": 9000,
    "generation_ticks": 100,
    "kinds": [GRAZER, {"name": "plant", "count": 137_000, "respawn_rate": 0.05}],
}


def cpu_seconds(pid):
    """Of a process and its descendants."""
    own = sum(map(int, Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[11:13]))
    children = " ".join(file.read_text() for file in Path(f"/proc/{pid}/task").glob("*/children"))
    return own / os.sysconf("SC_CLK_TCK") + sum(map(cpu_seconds, children.split()))


def play(page, viewer, zoom):
    page.go(tick=0, zoom=zoom)
    processes = viewer.process.pid, page.driver.service.process.pid
    before = np.array(list(map(cpu_seconds, processes)))
    times, alive = page.value(TIMES % FRAMES)
    server, browser = (list(map(cpu_seconds, processes)) - before) * 1000 / FRAMES
    gaps = np.diff(times)
    print(
        f"{alive} alive, zoom {zoom}: {1000 / gaps.mean():.1f} frames/s, longest pause {gaps.max():.0f} ms; "
        f"CPU ms a frame: {server:.0f} in the server, {browser:.0f} in the browser"
    )


def pick(page, scratch):
    skerry("run", CLASSIC, "--seed", 1, "--output", f"{scratch}/run")
    with serving("view", f"{scratch}/run") as viewer:
        page.open(viewer.url + "#tick=0")
        for generation in [199, 49, 149, 99, 125, 50]:
            print(f"classic generation {generation}: {page.value(PICK % generation):.0f} ms")
        page.leave()


def main(parts):
    driver = start_chromium((1920, 1080))
    driver.set_script_timeout(600)
    page = Page(driver)
    with driver, tempfile.TemporaryDirectory() as scratch:
        if "pick" in parts:
            pick(page, scratch)
        Path(scratch, "ecology.json").write_text(json.dumps(ECOLOGY))
        worlds = {
            "crowd": [CLASSIC, *(f"--set={k}={v}" for k, v in CROWD.items())],
            "ecology": [f"{scratch}/ecology.json"],
        }
        for name in filter(parts.__contains__, worlds):
            with serving("view", *worlds[name], "--seed", 1) as viewer:
                page.open(viewer.url + "#tick=0")
                for zoom in [1, 5]:
                    play(page, viewer, zoom)
                page.leave()


if __name__ == "__main__":
    main(sys.argv[1:] or ["pick", "crowd", "ecology"])
