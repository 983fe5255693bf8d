import pygame
import pytest
from pygame.event import Event

from orebound.agents.training.demonstrations import read_or_record
from orebound.macro import to_action
from orebound.utility.viewer.window import Window


def key(code, down=True):
    return Event(pygame.KEYDOWN if down else pygame.KEYUP, key=code)


def click(button, down=True, pos=(0, 0)):
    return Event(pygame.MOUSEBUTTONDOWN if down else pygame.MOUSEBUTTONUP, button=button, pos=pos)


def pressed(tick):
    action = to_action(tick)
    action["camera"] = tuple(action["camera"].round(3))
    return {name: value for name, value in action.items() if value not in (0, "none", (0, 0))}


@pytest.fixture
def person(monkeypatch):
    """Takes a function from the window to the events of each tick."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    run = Window.run

    def act(script):
        def scripted(window, spectator):
            ticks = script(window)
            monkeypatch.setattr(pygame.event, "get", lambda: next(ticks))
            run(window, spectator)

        monkeypatch.setattr(Window, "run", scripted)

    return act


def test_keys_mouse_and_menu_become_a_demonstration_that_training_reads(orebound, person, tmp_path):
    def script(window):
        yield [key(pygame.K_w), key(pygame.K_SPACE), key(pygame.K_SPACE, down=False)]
        yield [Event(pygame.MOUSEMOTION, rel=(20, 200)), click(1)]
        yield [key(pygame.K_w, down=False), click(1, down=False), key(pygame.K_LEFT)]
        yield [
            key(pygame.K_LEFT, down=False),
            key(pygame.K_e),
            Event(pygame.MOUSEMOTION, rel=(9, 9)),
        ]
        yield [click(1, pos=window.buttons["place", "torch"].center), click(1, down=False)]
        yield [key(pygame.K_ESCAPE), click(3)]
        yield [key(pygame.K_ESCAPE)]

    person(script)
    orebound("play --record --seed 1 --height 200 --data demos")
    [run] = read_or_record(tmp_path / "demos", tmp_path / "unused", 1, 0, "craftrl", video=True)
    assert list(map(pressed, run.actions)) == [
        {"forward": 1, "jump": 1},
        {"forward": 1, "attack": 1, "camera": (30, 3)},
        {"camera": (0, -6)},
        {},
        {"place": "torch"},
        {"place": "torch"},
    ]
    assert (run.source, len(list(run.frames()))) == ("played", 7)


def test_an_interrupted_play_is_saved(orebound, person, tmp_path):
    def script(window):
        yield []
        yield []
        raise KeyboardInterrupt

    person(script)
    with pytest.raises(SystemExit):
        orebound("play treechop --record --height 200 --data demos")
    assert len(list(tmp_path.glob("demos/MineRLTreechop-v0/v4_played_*_0-2"))) == 1


def test_an_arena_counts_a_persons_ticks_as_steps(orebound, person):
    person(lambda window: iter([[]] * 20))
    printed = orebound("play zombies --seed 1 --set endings.steps=4 --height 200")
    assert printed == "Return 0.2 after 0:01\n"


def test_no_display_is_one_line(orebound, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "offscreen")
    with pytest.raises(SystemExit, match="cannot open a window"):
        orebound("play")
