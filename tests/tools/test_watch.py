import av
import numpy as np
import pytest
from PIL import Image
from toy import ToyBackend

from orebound.macro import macro
from orebound.utility.viewer import film
from orebound.utility.viewer.screen import Screen
from orebound.utility.viewer.spectator import Spectator


def late_chopper(player):
    yield macro(100)
    yield macro(1000, attack=1)


class Clock:
    """A screen whose picture is the tick."""

    def draw(self, spectator):
        return spectator.ticks


def filmed(spans, speed, rate=20):
    spectator = Spectator(ToyBackend(1, max_ticks=200), late_chopper, 0)
    ticks = list(film.pictures(spectator, Clock(), spans, speed, rate))
    return ticks[: -round(film.LAST_FRAME_SECONDS * rate)]


def test_speed_skips_or_repeats_ticks():
    assert filmed([(0, 12)], 4) == filmed([(0, 12)], 2, rate=10) == [4, 8, 12]
    assert filmed([(0, 2)], 0.5) == [1, 1, 2, 2]
    assert filmed([(0, 999)], 150) == [150, 200]
    assert filmed([(5, 8), (6, 9), (50, 51)], 1) == [6, 7, 8, 9, 51]


def test_highlights_lead_up_to_each_milestone_and_the_end():
    rehearsal = Spectator(ToyBackend(1, max_ticks=200), late_chopper, 0)
    rehearsal.advance(1)
    log, end = film.highlights(rehearsal, 1)
    assert 100 < log[1] < 110
    assert (log[1] - log[0], end) == (20, (180, 200))


@pytest.mark.parametrize("name", ["a.mp4", "new/b.GIF"])
def test_watch_writes_a_film_that_players_can_read(orebound, untrained, name):
    untrained("agent")
    assert "after 0:01" in orebound(f"watch --agent agent --seconds 1 --height 200 --out {name}")
    with av.open(name) as video:
        codec = video.streams.video[0].codec_context.name
        frames = [frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)]
    assert (codec, len(frames)) == (("h264", 50) if name == "a.mp4" else ("gif", 25))
    assert frames[0].shape[0] == 200
    assert frames[0][:, :260].std() > 10


def test_an_interrupted_film_can_be_played_but_replaces_no_other(tmp_path):
    screen = Screen(ToyBackend(1), 200, "")

    def pictures():
        yield from [Image.new("RGB", (screen.width, screen.height))] * 3
        raise KeyboardInterrupt

    (tmp_path / "old.mp4").write_bytes(b"whole")
    for name in ("a.mp4", "old.mp4"):
        with pytest.raises(KeyboardInterrupt):
            film.write_film(tmp_path / name, screen, pictures())
    assert (tmp_path / "old.mp4").read_bytes() == b"whole"
    with av.open(tmp_path / "a.mp4") as video:
        assert len(list(video.decode(video=0))) == 3


def test_the_panel_follows_the_inventory_and_the_option():
    game = ToyBackend(1, max_ticks=200)
    game.task = game.task.changed({"rewards.possess": False})
    screen, spectator = Screen(game, 240, ""), Spectator(game, late_chopper, 0)

    def panel():
        return np.asarray(screen.draw(spectator))[:, screen.view_width :]

    spectator.advance(1)
    first = panel()
    spectator.player.option = "dig"
    second = panel()
    spectator.player.inventory = spectator.player.inventory + 1
    assert (first != second).any()
    assert (second != panel()).any()


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        ("--out a.avi", "mp4"),
        ("--speed 0", "speed"),
        ("--height 9", "height"),
        ("--seed -1", "seed"),
    ],
)
def test_a_bad_flag_is_named(orebound, untrained, flags, named):
    untrained("agent")
    with pytest.raises(SystemExit, match=named):
        orebound(f"watch --agent agent {flags}")


def test_the_return_comes_with_a_word_on_teachers(orebound):
    said = orebound("watch --seconds 0.1 --height 200")
    assert "return 0 " in said
    assert "; trained by teachers with ground truth" in said
