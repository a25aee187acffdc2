"""Body-mass index and body shape, from whichever body measurements a cohort has."""

import pandas as pd


def body_shape(measured: pd.DataFrame) -> pd.DataFrame:
    """Returns `bmi`, `absi` and `whtr`: computed where they can be, and otherwise as recorded."""
    body = measured.reindex(columns=["waist", "height", "weight", "bmi", "absi", "whtr"])
    waist, height = body["waist"] / 100, body["height"] / 100
    bmi = (body["weight"] / height**2).fillna(body["bmi"])
    absi = waist / (bmi ** (2 / 3) * height**0.5)
    shapes = {"absi": absi.fillna(body["absi"]), "whtr": (waist / height).fillna(body["whtr"])}
    return pd.DataFrame({"bmi": bmi} | shapes)
