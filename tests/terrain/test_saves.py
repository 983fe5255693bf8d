import gzip
import io
import itertools
import zlib

import nbtlib
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orebound.errors import OreboundError
from orebound.game import biomes, things
from orebound.sim.terrain import anvil
from orebound.sim.terrain.choice import open_terrain
from orebound.sim.terrain.saves import Save, largest_rectangle

QUICK = settings(deadline=None, derandomize=True, max_examples=150)
STONE, GRASS, WATER, LOG, UNKNOWN, SWAMP = 1, 2, 9, 17, 253, 6


def chunk_nbt(cx, cz, populated=True, version=922):
    """Grass at y = 64, and on it a birch log whose place tells the chunk and any mirroring."""
    ids, data = np.zeros((2, 80, 16, 16), np.uint8)
    ids[:64], ids[64] = STONE, GRASS
    ids[65, cz % 8, cx % 8], data[65, cz % 8, cx % 8] = LOG, 2
    ids[1, 0, :4], data[1, 0, :4] = (STONE, STONE, WATER, UNKNOWN), (1, 5, 3, 0)
    nibbles = data[..., ::2] | data[..., 1::2] << 4
    sections = [
        nbtlib.Compound(
            Y=nbtlib.Byte(y),
            Blocks=nbtlib.ByteArray(ids.reshape(5, -1)[y].view(np.int8)),
            Data=nbtlib.ByteArray(nibbles.reshape(5, -1)[y].view(np.int8)),
        )
        for y in (0, 1, 3, 4)  # the game leaves out a section of air
    ]
    level = nbtlib.Compound(
        xPos=nbtlib.Int(cx),
        zPos=nbtlib.Int(cz),
        TerrainPopulated=nbtlib.Byte(populated),
        Biomes=nbtlib.ByteArray([SWAMP] * 256),
        Sections=nbtlib.List(sections),
    )
    versioned = {"DataVersion": nbtlib.Int(version)} if version else {}
    out = io.BytesIO()
    nbtlib.File({"Level": level, **versioned}).write(out)
    return out.getvalue()


def region(chunks, compress=zlib.compress, scheme=2):
    header, body = b"", b""
    for chunk in chunks:
        packed = compress(chunk)
        record = (len(packed) + 1).to_bytes(4) + bytes([scheme]) + packed
        sectors = -(-len(record) // 4096)
        header += (2 + len(body) // 4096).to_bytes(3) + bytes([sectors])
        body += record.ljust(sectors * 4096, b"\0")
    return header.ljust(8192, b"\0") + body


def write_save(folder, *regions):
    (folder / "region").mkdir(exist_ok=True)
    (folder / "level.dat").touch()
    for number, content in enumerate(regions):
        (folder / "region" / f"r.{number}.0.mca").write_bytes(content)
    return folder


def patch(xs=range(2), zs=range(2), **options):
    return [chunk_nbt(cx, cz, **options) for cx in xs for cz in zs]


def blocks_at(terrain, cx, cz):
    blocks, tops, _ = terrain.chunks(0, np.array([[cx, cz]]))
    return blocks[0, : tops[0]].copy()


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    west, east = patch(range(-3, 0), range(4)), patch(range(2), range(4))
    edge = patch([2], range(4), populated=False)
    return Save(write_save(tmp_path_factory.mktemp("save"), region(west), region(east + edge), b""))


def test_blocks_keep_their_places_and_kinds(save):
    blocks = blocks_at(save, 1, 2)
    assert blocks.shape == (66, 16, 16)
    assert np.argwhere(blocks == things.BIRCH_LOG).tolist() == [[65, 2, 1]]
    expected = [things.GRANITE, things.ANDESITE, things.WATER + 3, things.COBBLESTONE]
    assert blocks[1, 0, :4].tolist() == expected
    assert not blocks[32:48].any()
    assert (save.chunks(0, np.array([[1, 2]])).biomes == biomes.SWAMP).all()


def test_only_finished_chunks_are_used(save):
    assert (save.xs, save.zs) == (range(-2, 2), range(1, 4))


def test_the_world_is_mirrored_beyond_them(save):
    corner = blocks_at(save, 1, 1)
    assert (blocks_at(save, 2, 1) == corner[:, :, ::-1]).all()
    assert (blocks_at(save, 1, 0) == corner[:, ::-1]).all()
    assert (blocks_at(save, 2, 0) == corner[:, ::-1, ::-1]).all()
    assert (blocks_at(save, 1 - 8 * 10**6, 1 + 6 * 10**6) == corner).all()


def test_the_seed_picks_the_start(save):
    assert save.spawn(0) == save.spawn(0)
    assert len({save.spawn(seed) for seed in range(20)}) > 15


@pytest.mark.parametrize("part", ["", "level.dat", "region", "region/r.0.0.mca"])
def test_any_part_of_a_save_names_it_and_it_is_read_once(tmp_path, part):
    path = write_save(tmp_path, region(patch(version=None), gzip.compress, 1)) / part
    assert open_terrain("default", path) is open_terrain("forest", path)
    assert blocks_at(open_terrain("default", path), 1, 1)[64, 0, 0] == things.GRASS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (region(patch(version=1519)), "Minecraft 1.13;"),
        (region(patch(version=2586)), "Minecraft 1.16;"),
        (region(patch(version=4189)), "Minecraft 1.21 or later"),
        (region(patch(), scheme=4), "1.15 or later"),
        (region(patch(populated=False)), "no finished chunks"),
        (b"not a region", "too short"),
        (region(patch())[:-4096], "beyond the end"),
        (region([bytes(anvil.MAX_CHUNK_BYTES + 1)]), "over 4 MB"),
        (region([b"\x0a\0\0" * 5000]), "damaged"),
        (region([b"\x0a\0\0\x09\0\0\x01\x7f\xff\xff\xff"]), "middle of a tag"),
        (region([b"\x0a\0\0\x09\0\0\x00\x7f\xff\xff\xff"]), "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_region_is_refused_with_the_reason(tmp_path, content, message):
    with pytest.raises(OreboundError, match=message):
        Save(write_save(tmp_path, content))


@pytest.mark.parametrize(
    ("name", "message"),
    [("r.0.0.mcr", "McRegion"), ("db/CURRENT", "Bedrock"), ("notes.txt", "not a save")],
)
def test_other_formats_are_refused_by_name(tmp_path, name, message):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).touch()
    with pytest.raises(OreboundError, match=message):
        Save(tmp_path)


def test_a_missing_or_huge_save_is_refused(tmp_path):
    with pytest.raises(OreboundError, match="no save at"):
        Save(tmp_path / "absent")
    with pytest.raises(OreboundError, match="over 65,536 chunks"):
        Save(write_save(tmp_path, *[b"\1" * 8192] * 65))


@QUICK
@given(st.data(), st.booleans())
def test_damage_gives_terrain_or_a_clear_error(tmp_path_factory, data, inside_chunk):
    chunks = patch()
    victim = bytearray(chunks[-1] if inside_chunk else region(chunks))
    # The tags' names and lengths, and the region's header, are where damage matters.
    places = st.integers(0, 500) | st.integers(-30, -1) | st.integers(8192, 8300)
    for place, value in data.draw(st.lists(st.tuples(places, st.integers(0, 255)), min_size=1)):
        victim[place] = value
    content = region([*chunks[:-1], victim]) if inside_chunk else victim
    try:
        terrain = Save(write_save(tmp_path_factory.mktemp("damaged"), content))
    except OreboundError:
        return
    assert blocks_at(terrain, 0, 0).max() < len(things.THINGS)


@QUICK
@given(st.sets(st.tuples(st.integers(-2, 2), st.integers(-2, 2)), min_size=1))
def test_the_rectangle_is_the_largest(places):
    sides = list(itertools.starmap(range, itertools.combinations(range(-2, 4), 2)))
    rectangles = (set(itertools.product(xs, zs)) for xs in sides for zs in sides)
    found = set(itertools.product(*largest_rectangle(places)))
    assert found <= places
    assert len(found) == max(len(each) for each in rectangles if each <= places)


def test_a_real_save(shared_data):
    terrain = open_terrain("default", shared_data / "worlds" / "malmo_1.11.2")
    assert len(terrain.xs) * len(terrain.zs) == 529
    blocks = np.concatenate([blocks_at(terrain, cx, 15) for cx in terrain.xs])
    assert 100 < (blocks == things.IRON_ORE).sum() / len(terrain.xs) < 120
