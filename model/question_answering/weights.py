"""The weights of the linear models that rank and calibrate answers."""

import json
from functools import cache
from pathlib import Path
from typing import Literal

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

type Features = dict[str, float]
type ModelName = Literal["location", "span", "relevance", "correctness"]


@cache
def load_weights() -> dict[ModelName, Features]:
    """Return each model's weight of each feature."""
    return json.loads(WEIGHTS_FILE.read_bytes())


def compute_score(model: ModelName, features: Features) -> float:
    """Return the dot product of `features` and the weights of `model`."""
    weights = load_weights()[model]
    return sum([weights.get(name, 0.0) * value for name, value in features.items()])
