"""What mistakes and tests cost: the model, its file, and its arithmetic."""

from .file import costs_from_dict, costs_to_dict, costs_to_toml, read_costs
from .model import Costs
from .tariff import Tariff

__all__ = ["Costs", "Tariff", "costs_from_dict", "costs_to_dict", "costs_to_toml", "read_costs"]
