"""Sentences about the comparison of imputers."""

from typing import Any

import pandas as pd

from bioage.documents import formats
from bioage.documents.claims import choose
from bioage.documents.document import Document
from bioage.documents.labels import IMPUTERS, SCENARIOS
from bioage.documents.markdown import Markdown, paragraph, paragraphs, sentence


def name(imputer: str) -> str:
    """For the middle of a sentence."""
    spoken = {"mean": "the mean", "autoencoder": "the autoencoder"}
    label = IMPUTERS[imputer]
    return spoken.get(imputer, label if label.isupper() else label.lower())


def summary(doc: Document) -> Markdown:
    facts = _facts(doc)
    return sentence(
        "Any missing values were filled by {in_use}, which had the least error of five imputers."
        if facts["in_use"] == facts["winner"]
        else "Any missing values were filled by {in_use}, although {winner} had the least error "
        "of five imputers.",
        in_use=name(facts["in_use"]),
        winner=name(facts["winner"]),
    )


def finding(doc: Document) -> Markdown:
    facts = _facts(doc)
    averages = doc.tables["imputation_accuracy"].query("scenario == 'all'").sort_values("mse")
    best, second = averages.to_dict("records")[:2]
    excess = second["excess"], second["excess_low"], second["excess_high"]
    return paragraph(
        sentence(
            "Hidden values were restored best by **{winner}**, with an average standardised MSE of "
            "{mse} in {n:.0f} complete rows.",
            winner=name(best["imputer"]),
            mse=formats.estimate_in_words(best["mse"], best["mse_low"], best["mse_high"]),
            n=best["n"],
        ),
        sentence(
            "The next best, {second}, was {worse}: a difference of {excess}.",
            second=name(second["imputer"]),
            worse=choose(*excess, higher="worse", unclear="not clearly worse"),
            excess=formats.estimate_in_words(*excess, 3),
        ),
        sentence(
            "The clocks use {in_use}, {why}.",
            in_use=name(facts["in_use"]),
            why="as it won" if doc.study.imputer == "auto" else "which was set beforehand",
        ),
    )


def narrowing(doc: Document) -> Markdown | None:
    facts = _facts(doc)
    if not facts["dropped"]:
        return None
    return sentence(
        "Too few rows had every marker, so the comparison was narrowed to {count} markers by "
        "giving up {dropped}.",
        count=len(facts["markers"]),
        dropped=formats.listed(map(doc.labels.inline, facts["dropped"])),
    )


def high_values(doc: Document) -> Markdown:
    rows = doc.tables["imputation_accuracy"].set_index(["imputer", "scenario"])
    winner = _facts(doc)["winner"]
    errors = [
        formats.estimate_in_words(*rows.loc[(winner, scenario)][["mse", "mse_low", "mse_high"]])
        for scenario in ("random_10", "high_values")
    ]
    return sentence(
        "With a tenth of the values hidden, the MSE of {winner} was {random} when they were hidden "
        "at random, and {high} when high values were the likelier to go.",
        winner=name(winner),
        random=errors[0],
        high=errors[1],
    )


def named(table: pd.DataFrame) -> pd.DataFrame:
    return table.replace({"scenario": SCENARIOS, "imputer": IMPUTERS})


def timings(doc: Document) -> pd.DataFrame:
    times = named(doc.tables["imputation_time"])
    return times.pivot_table("seconds", "scenario", "imputer", sort=False).reset_index()


def methods(doc: Document) -> Markdown:
    facts, chosen = _facts(doc), doc.tables["imputation_neighbours"]
    settings, rows = facts["settings"], doc.tables["imputation_accuracy"]
    trial = sentence(
        "Five imputers were compared on {which}{n:.0f} training rows with complete data, by "
        "{folds}-fold cross-validation [@yang2022]. Values were hidden completely at random at "
        "5%, 10%, 20% and 30%{observed}, and with a chance that rose with the value's rank from "
        "0% to 20%. Imputers saw sex and the markers that remained, never age. MSE was measured "
        "on hidden values in training SDs, and R² against the training mean, unweighted.{binary} "
        "The winner had the least MSE averaged over the scenarios.",
        binary=Markdown(
            " Yes/no markers were cut at 0.5 and scored apart." if "binary_error" in rows else ""
        ),
        which=sentence("a random sample of " if facts["sampled"] else "the "),
        n=rows["n"].iloc[0],
        folds=facts["folds"],
        observed=", at each marker's observed rate" if "observed" in set(rows["scenario"]) else "",
    )
    imputers = sentence(
        "The imputers were the mean; the K nearest of at most {knn[max_rows]} donors, with K tuned "
        "among {candidates} within each fold (chosen: {chosen}); MICE [@vanbuuren2011], as the "
        "mean of {mice[chains]} chains of Bayesian linear regressions, each on at most "
        "{mice[max_rows]} rows; a denoising autoencoder with hidden layers of {layers} units, "
        "trained for at most about {autoencoder[steps]} batches; and {regression[rounds]} rounds "
        "of round-robin linear regression with a small ridge penalty, on at most "
        "{regression[max_rows]} rows.",
        candidates=formats.listed(map(str, settings["knn"]["neighbours"])),
        chosen=" to ".join(map(str, sorted({chosen["k_lowest"].min(), chosen["k_highest"].max()}))),
        layers=formats.listed(map(str, settings["autoencoder"]["hidden"])),
        **settings,
    )
    return paragraphs(paragraph(trial, narrowing(doc)), imputers)


def departures(doc: Document) -> list[str]:
    return [
        'The scenario that Yang et al. call "MNAR" hides values at each marker\'s observed rate, '
        "whatever the value, and is named for that here. A scenario in which high values are the "
        "likelier to be hidden was added.",
        "Imputers were compared on training rows alone, and never saw age. K was tuned, but the "
        "other imputers' settings were fixed beforehand.",
    ]


def _facts(doc: Document) -> dict[str, Any]:
    return doc.results.chapters["imputation"].facts
