"""The results of a discovery and of a probe as HTML, from the JSON that the ledger keeps of them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from lakatos.display.charts import Series, chart
from lakatos.display.markup import badge, block, code, listed, note, table, text

_STYLES = ("first", "second", "third", "fourth")


def funnel(generated: int, counts: Mapping[str, int]) -> str:
    """`counts` has the number of statements with each status."""
    entered, proved = sum(counts.values()), counts.get("proved", 0)
    supported = proved + counts.get("conditional", 0)
    steps = [
        ("Generated", generated, "generated"),
        ("Checked", entered, "checked"),
        ("Still standing", supported + counts.get("open", 0), "open"),
        ("Proved or conditional", supported, "conditional"),
        ("Proved", proved, "proved"),
    ]
    rows = "".join(
        f'<tr data-is="{style}"><th scope="row">{label}</th><td>{count:,}</td>'
        f'<td><div class="bar" style="width:{count / max(generated, 1):.2%}"{" hidden" * (not count)}></div></td></tr>'
        for label, count, style in steps
    )
    return f'<table class="funnel">{rows}</table>'


def discovery(run: Mapping[str, Any]) -> str:
    aside = listed(f"{text(count)} {text(reason)}" for reason, count in run["dropped"].items() if count)
    return (
        f'<div class="columns"><div>{funnel(run["generated"], run["statuses"])}{"".join(map(note, run["notes"]))}</div>'
        f"<div>{block('Set aside before checking', aside)}</div></div>"
    )


def _range(interval: Sequence[float]) -> str:
    return f"{interval[0]:.2%} to {interval[1]:.2%}"


def _p(value: float) -> str:
    return "< 1e-99" if value < 1e-99 else f"{value:.2g}"


def _models(result: Mapping[str, Any]) -> str:
    rows = [
        (text(m["name"]), f"{m['accuracy']:.2%}", _range(m["interval"]), text(m["tested"]), text(_p(m["p_value"])))
        for m in result["models"]
    ]
    return table(("model", "accuracy", "95% interval", "tested on", "p"), rows, "figures")


def _curves(result: Mapping[str, Any]) -> str:
    curves = [
        Series(model["name"], style, np.array([(at["examples"], 100 * at["accuracy"]) for at in model["curve"]]), True)
        for model, style in zip((model for model in result["models"] if model["curve"]), _STYLES)
    ]
    return chart(curves, "training examples", "accuracy, %", "On the validation set.") if curves else ""


def _ablations(result: Mapping[str, Any]) -> str:
    rows = [
        (code(one["input"]), text(model["name"]), f"{one['loss']:.2%}", _range(one["interval"]))
        for model in result["models"]
        for one in model["ablations"]
    ]
    return table(("input", "model", "loss", "95% interval"), rows, "figures")


def probe_title(result: Mapping[str, Any]) -> str:
    asked = result["question"]
    where = f" where {code(asked['where'])}" if asked["where"] else ""
    return f"{code(asked['target'])}{', shuffled,' * asked['shuffle']}{where} {badge(result['verdict'])}"


def probe(result: Mapping[str, Any], conjectures_html: str) -> str:
    asked, sizes, refit = result["question"], result["sizes"], result["refit"]
    opening = note(
        f"For {asked['population']}, from {asked['inputs']}: {sizes['train']:,} examples to train on, "
        f"{sizes['validation']:,} to choose by and {sizes['test']:,} to test."
    )
    headline = (
        f"<p><strong>{result['accuracy']:.2%}</strong> right ({_range(result['interval'])}), "
        f"against {result['majority']:.2%} for the majority guess.</p>"
    )
    counts = ([text(name), *map(text, row)] for name, row in zip(result["classes"], result["confusion"]))
    words = (
        block("Models", _models(result))
        + block(f"The smallest rule gives {result['rule_accuracy']:.2%}", listed(map(code, result["rules"])))
        + block("The odds depend on", listed(map(code, result["depends_on"])))
        + block("Accuracy lost when an input is shuffled", _ablations(result))
    )
    if refit:
        words += block(f"Without {refit['without']}, {refit['accuracy']:.2%}", listed(map(code, refit["rules"])))
    pictures = block("Learning curves", _curves(result)) + block(
        f"Answers of the best model ({result['model']})",
        table(("truth \\ answer", *result["classes"]), counts, "figures"),
    )
    return (
        f'{headline}{opening}<div class="columns"><div>{words}</div><div>{pictures}</div></div>'
        + block("Rules that no example breaks", conjectures_html)
        + "".join(map(note, result["notes"]))
    )
