"""The error table."""

from project import markdown_table

from .lab import Lab, Tables, sim_json

MODELS = ["overlapped", "serial"]


def tables(lab: Lab) -> Tables:
    errors = sim_json("validate", *(["--prim", lab.prim] if lab.prim else []))
    for name, role in [
        ("guided", "guided"),
        ("independent", "independent"),
        ("prim", "independent (prim)"),
    ]:
        cells = [
            [
                f"`{row['row']}`",
                row["unit"],
                f"{row['hardware']:.4g}",
                f"{row['overlapped']['value']:.4g}",
                *(f"{row[model]['error']:+.1%}" for model in MODELS),
            ]
            for row in errors["rows"]
            if row["role"] == role
        ]
        if cells:
            yield name, markdown_table(
                ["Row", "Unit", "Hardware", "Model", "Error", "Error of `serial`"], cells, 2
            )
    if lab.prim:
        cells = [
            [
                name,
                str(role["rows"]),
                *(f"{error:.1%}" for model in MODELS for error in role[model].values()),
            ]
            for name, role in errors["by_role"].items()
        ]
        yield "errors", markdown_table(
            ["Role", "Rows", "Mean error", "Worst", "`serial`: mean", "Worst"], cells
        )
