"""bioage simulate"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option


def simulate(
    out: Annotated[Path, Option(help="Folder for cohort.csv, study.yml and truth.csv.")],
    rows: Annotated[int, Option(help="Rows in the table.")] = 2000,
    seed: Annotated[int, Option(help="The same seed gives the same cohort.")] = 1,
    smoking_years: Annotated[
        float, Option(help="Years that current smoking adds to biological age.")
    ] = 5.0,
    former_years: Annotated[float, Option(help="Years that former smoking adds.")] = 0.0,
    markers: Annotated[int, Option(help="25 or 50.")] = 25,
    exposed_younger: Annotated[bool, Option(help="Smoking is commoner in the young.")] = True,
    visits: Annotated[int, Option(help="Visits by each person, two years apart.")] = 1,
    missing: Annotated[float, Option(help="Share of each marker's values left blank.")] = 0.01,
    patchy_markers: Annotated[int, Option(help="Markers, up to 8, that are 30-60% blank.")] = 0,
    moved_marker: Annotated[
        str | None, Option(help="A marker that current smoking moves directly.")
    ] = None,
    moved_sd: Annotated[float, Option(help="How far that marker moves, in SDs.")] = 1.0,
    survivor_bias: Annotated[
        float, Option(help="Share of the oldest smokers, the sickest, who die before being seen.")
    ] = 0.0,
    survey: Annotated[bool, Option(help="Add weights, strata and sampling units.")] = False,
    sites: Annotated[int, Option(help="Number of sites.")] = 3,
    site_shift: Annotated[float, Option(help="Analyser bias at site A, in SDs.")] = 0.0,
    lab_shift: Annotated[float, Option(help="Analyser bias at every site, in SDs.")] = 0.0,
    pollutant_years: Annotated[
        float | None, Option(help="Add a continuous exposure, with these years for each doubling.")
    ] = None,
    measured_sd: Annotated[
        float | None,
        Option(help="Add the true biological age, with this SD of error, as the clock."),
    ] = None,
    smoking_pace: Annotated[
        float, Option(help="Years that each year of smoking adds between visits.")
    ] = 0.0,
    pace_sd: Annotated[float, Option(help="SD of people's pace, in years per year.")] = 0.0,
    quitting: Annotated[
        float, Option(help="Share of smokers who quit after the first visit.")
    ] = 0.0,
    drop_out: Annotated[float, Option(help="Chance of leaving before each later visit.")] = 0.0,
    dropped_marker: Annotated[
        str | None, Option(help="A marker that is measured only at the first visit.")
    ] = None,
    trial_years: Annotated[
        float | None, Option(help="Make it a trial, whose treatment adds these years.")
    ] = None,
    causes: Annotated[bool, Option(help="Add competing causes of death.")] = False,
    incident_disease: Annotated[bool, Option(help="Add stroke, prevalent and incident.")] = False,
    late_entry: Annotated[
        float, Option(help="Most years by which follow-up starts before the first visit.")
    ] = 0.0,
) -> None:
    """Write a simulated cohort, its study file and the truth planted in it."""
    options = {name: value for name, value in locals().items() if name != "out"}
    from bioage.cohort import simulate as simulator

    simulation = simulator.simulate(**options)
    study = simulator.write_simulation(simulation, out)
    typer.echo(f"Wrote {len(simulation.table):,} simulated rows and {study}.")
