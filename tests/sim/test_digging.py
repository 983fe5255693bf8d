from sandbox import Sandbox, block

from orebound.game import things

AHEAD = (0, 11, 2)
GONE = lambda game: game.block(*AHEAD) in ("air", "flowing_water", "water")  # noqa: E731


def facing(name, tool="hand", *boxes, **options):
    kit = {} if tool == "hand" else {tool: 1}
    target = block("stone", 0, 10, 2), block(name, *AHEAD)
    rules = {"endings.ticks": 10**6} | {f"world.{key}": value for key, value in options.items()}
    return Sandbox(*boxes, *target, inventory=kit, pitch=5, rules=rules).do(2)


def test_dig_times_and_harvests_match_the_reference(oracle):
    rows = oracle("dig_ticks")["rows"]
    by_hand = {row["block"]: row for row in rows if row["tool"] == "hand"}
    for row in rows:
        reference = by_hand[row["block"]] if "disputed" in row else row
        for state, ticks in (reference["ticks"] | reference.get("ticks_f32", {})).items():
            water = [["water", 0, 10, 0, 0, 14, 0]] * ("water" in state)
            game = facing(row["block"], row["tool"], *water)
            ticks_of_one_try = hover(game) if "airborne" in state else dig(game, ticks)
            slack = max(1, ticks * 0.0015)
            assert abs(ticks_of_one_try - ticks) <= slack, (row["block"], row["tool"], state)
            if state == "ground" and things.DROP[things.BY_NAME[row["block"]]] != things.AIR:
                assert len(game.entities("item")) == row["harvested"], row


def dig(game, expected):
    """Ticks to break the block, skipping quickly to just before the expected time."""
    game.player["health"] = 1e9  # some take longer than a breath lasts
    skipped = max(int(expected * 0.998) - 2, 0)
    assert not GONE(game.do(skipped, attack=1))
    return skipped + game.ticks_until(GONE, 100, attack=1)


def hover(game):
    """Nobody stays airborne for minutes, so this works the time out from one tick's progress."""
    game.player["on_ground"] = False
    return 0 if GONE(game.do(attack=1)) else round(1 / game.world["digging"]["progress"])


def test_letting_go_loses_the_progress():
    game = facing("log").do(50, attack=1).do()
    assert game.ticks_until(GONE, 100, attack=1) == 61


def test_the_next_block_waits_five_ticks():
    game = facing("log", "iron_axe", block("log", 0, 11, 3))
    first = game.ticks_until(GONE, 100, attack=1)
    assert game.ticks_until(lambda game: game.block(0, 11, 3) == "air", 100, attack=1) == first + 5


def test_a_block_beyond_reach_is_safe():
    assert (
        Sandbox(block("dirt", 0, 11, 5), position=(0.5, 10, 0.4)).do(60, attack=1).block(0, 11, 5)
        == "dirt"
    )
    assert (
        Sandbox(block("dirt", 0, 11, 5), position=(0.5, 10, 0.6)).do(60, attack=1).block(0, 11, 5)
        == "air"
    )


def test_a_drop_waits_on_the_ground_until_the_player_comes():
    game = Sandbox(block("log", 0, 11, 4)).do(70, attack=1).do(40)
    assert (game.owned, len(game.entities("item"))) == ({}, 1)
    game.do(20, forward=1)
    assert (game.shown, game.reward, game.held) == ({"log": 1}, 1, "other")


def test_a_drop_vanishes_after_five_minutes():
    game = Sandbox(block("log", 0, 11, 4)).do(70, attack=1)
    assert len(game.do(5900).entities("item")) == 1
    assert len(game.do(100).entities("item")) == 0


def test_a_wooden_pickaxe_digs_sixty_blocks():
    shaft = ["stone", -1, 0, -1, 1, 99, 1]
    game = Sandbox(shaft, position=(0.5, 100, 0.5), pitch=90, inventory={"wooden_pickaxe": 1})
    game.ticks_until(lambda game: "wooden_pickaxe" not in game.owned, 3000, attack=1)
    assert game.do(20).owned == {"cobblestone": 60}


def test_the_three_stones_count_as_stone_and_not_cobblestone():
    for name in ("granite", "diorite", "andesite"):
        game = Sandbox(block(name, 0, 9, 0), pitch=90, inventory={"wooden_pickaxe": 1})
        assert game.do(28, attack=1).do(20).shown == {"stone": 1, "wooden_pickaxe": 1}


def test_break_speed_fells_a_log_in_one_tick():
    assert GONE(facing("log", break_speed=100).do(attack=1))
