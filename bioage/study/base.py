"""What every group of settings shares: strictness, and the shorthands of a study file."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field


class Settings(BaseModel):
    """A group of settings. Unknown keys are refused, and nothing changes once it is made."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, coerce_numbers_to_str=True, serialize_by_alias=True
    )


def _as_list(value: Any) -> Any:
    if value is None:
        return []
    return value if isinstance(value, list | tuple) else [value]


def _as_column(value: Any) -> Any:
    return value if isinstance(value, dict | BaseModel) else {"column": value}


# Lets one entry stand for a list of one.
ListShorthand = BeforeValidator(_as_list)
# Lets `sex: gender` stand for `sex: {column: gender}`.
ColumnShorthand = BeforeValidator(_as_column)
Texts = Annotated[list[str], ListShorthand]
Share = Annotated[float, Field(ge=0, le=1)]
