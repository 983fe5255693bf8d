"""The competition's MINERL_* variables, and ours that go with them."""

from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field

from orebound.agents.settings import Positive
from orebound.real.choice import ENV_IDS
from orebound.real.settings import Whole, from_environment
from orebound.tasks.sections import one_of

DEFAULT_STEPS = 8_000_000
EnvId = Annotated[str, one_of(ENV_IDS, "env")]


class Variables(BaseModel, frozen=True):
    env: EnvId = Field("MineRLObtainDiamond-v0", alias="MINERL_GYM_ENV")
    data_root: Path = Field(Path("data"), alias="MINERL_DATA_ROOT")
    max_steps: Whole | None = Field(None, alias="MINERL_TRAINING_MAX_STEPS")
    # The minerl backend obeys this one; any backend checks it.
    max_instances: Whole | None = Field(None, alias="MINERL_TRAINING_MAX_INSTANCES")
    timeout_minutes: Positive = Field(5760, alias="MINERL_TRAINING_TIMEOUT_MINUTES")
    episodes: Whole = Field(5, alias="MINERL_MAX_EVALUATION_EPISODES")
    from_scratch: bool = Field(False, alias="OREBOUND_FROM_SCRATCH")


def read_variables() -> Variables:
    return from_environment(Variables)
