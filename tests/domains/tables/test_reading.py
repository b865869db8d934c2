from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from lakatos.arithmetic import reals
from lakatos.domains import texts
from lakatos.domains.tables import grids
from lakatos.domains.tables.reading import read_table
from lakatos.errors import InputError

CLEAN = "name,count,mass,ok\nAnn,1200,1.5,true\nCé,-3,,false\nBo,7,1234.25,true\n"
CELLS = {
    "name": ("text", ["Ann", "Cé", "Bo"]),
    "count": ("number", ["1200", "-3", "7"]),
    "mass": ("number", ["1.5", "", "1234.25"]),
    "ok": ("boolean", ["1", "0", "1"]),
}


@pytest.fixture
def read(tmp_path):
    def from_text(text, **options):
        (file := tmp_path / "table.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_table(file, **options)

    return from_text


def contents(table):
    return {name: (column.kind, column.cells) for name, column in table.columns.items()}


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",\n") + ",,,\n\n",
        "sep=|\n" + CLEAN.replace(",", "|"),
        "Survey of 2024\nExported,2024\n\n" + CLEAN,
        "# a comment, with, some, commas, in it\n" + CLEAN,
        f"```csv\n{CLEAN}```\n",
        CLEAN + "Total,1204,1235.75,\n\nSource: our own\n",
        CLEAN.replace("ok\n", "ok\n,pieces,kg,\n"),
        CLEAN.replace("Bo,", "name,count,mass,ok\nBo,"),
        CLEAN.replace("é", "e\u0301").replace("true", "Yes").replace("false", "NO").replace(",,", ",#DIV/0!,"),
        'name,count,mass,ok\n"Ann","1,200",$1.5,TRUE\nCé,(3),NA,FALSE\nBo,７,"1,234.25",TRUE\n',
        "name;count;mass;ok\nAnn;1.200;1,5;WAHR\nCé;−3;;FALSCH\nBo;7;1\xa0234,25;WAHR\n",
        CLEAN.replace(".5", ".5 kg").replace(".25", ".25 kg"),
    ],
)
def test_variants_give_the_same_table(read, text):
    assert contents(read(text)) == CELLS


def test_workbooks_and_frames_give_the_same_table(read, tmp_path):
    table = read(CLEAN)
    frame = pd.read_csv(tmp_path / "table.csv")
    frame.to_excel(tmp_path / "plain.xlsx", index=False)
    frame.to_excel(tmp_path / "moved.XLSX", index=False, startrow=3, startcol=2, engine="openpyxl")
    for source in (frame, frame.convert_dtypes(), frame.set_index("name"), tmp_path / "plain.xlsx"):
        assert read_table(source).digest == table.digest
    moved = read_table(tmp_path / "moved.XLSX")
    assert (contents(moved), moved.lines) == (CELLS, [5, 6, 7])


def test_a_workbook_s_whole_number_among_decimals_is_a_decimal(tmp_path):
    frame = pd.DataFrame({"x": [40, 50, 0], 2024: [6.3, 7.0, -1.0]})
    frame.to_excel(tmp_path / "table.xlsx", index=False)
    expected = {"x": ("number", ["40", "50", "0"]), "2024": ("number", ["6.3", "7.0", "-1.0"])}
    assert contents(read_table(tmp_path / "table.xlsx")) == contents(read_table(frame)) == expected


def test_a_workbook_s_dates_are_text_and_its_uncomputed_formulas_get_a_note(tmp_path):
    frame = pd.DataFrame({"day": pd.to_datetime(["2024-01-13", "2024-02-14"]), "twice": ["=2*1", "=2*2"], "n": [1, 2]})
    frame.to_excel(tmp_path / "table.xlsx", index=False)
    table = read_table(tmp_path / "table.xlsx")
    assert contents(table)["day"] == ("text", ["2024-01-13", "2024-02-14"])
    assert len(table.notes) == 1 and "'twice' has no values; if it holds formulas" in table.notes[0]


def test_a_space_that_does_not_break_is_a_space(read):
    assert read("name,n\nAnn\xa0Lee,1\n").columns["name"].cells == ["Ann Lee"]
    assert texts.literal("Ann\xa0Lee") is texts.literal("Ann Lee")


def test_lines_count_empty_rows_and_breaks_inside_cells(read):
    assert read('title\n\na,b\n"x\ny",1\n\nz,2\n').lines == [4, 7]


@pytest.mark.parametrize("space", ["", " ", "\xa0", "\u202f"])
def test_a_percentage_is_in_hundredths_with_or_without_a_space(read, space):
    table = read(f"rate;n\n12,5{space}%;1\n-3{space}%;2\n")
    assert list(map(Fraction, table.columns["rate"].cells)) == [Fraction(1, 8), Fraction(-3, 100)]


def test_a_header_as_numpy_writes_it(read):
    for separator in " ,":
        table = read("# x y\n1.5 2\n3 4\n".replace(" ", separator).replace("#,", "# "))
        assert contents(table) == {"x": ("number", ["1.5", "3"]), "y": ("number", ["2", "4"])}


def test_a_last_row_with_gaps_is_data(read):
    assert read("name,score\nAnn Lee,3\nBob Ray,\n").lines == [2, 3]


def test_a_long_table_keeps_every_row(read):
    table = read("n,square\n" + "".join(f"{n},{n * n}\n" for n in range(3000)) + "Sum,1\n")
    assert table.columns["square"].values.tolist() == [n * n for n in range(3000)]
    assert table.lines == list(range(2, 3002)) and "3002: passed over" in table.notes[0]


@pytest.mark.parametrize("form", ["{}.0", "{:e}"])
def test_integers_written_as_floats_are_exact(read, form):
    column = read("x\n" + "\n".join(map(form.format, range(12)))).columns["x"]
    assert column.is_whole and column.cells == list(map(str, range(12)))


def test_a_frame_s_integers_survive_a_gap_and_short_floats_keep_their_precision():
    table = read_table(pd.DataFrame({"n": [1, None, 3], "x": np.array([0.1, 0.2, 0.3], np.float32)}))
    assert contents(table) == {"n": ("number", ["1", "", "3"]), "x": ("number", ["0.1", "0.2", "0.3"])}


def test_fast_intervals_are_the_exact_ones(read):
    cells = ["7", "2/3", "2.5", "-0.125", "3.", "1.5e3", "4E-7", "7.000000000000002", "-2.220446049250313e-16", "12%"]
    column = read("x\n" + "\n".join(cells)).columns["x"]
    assert column.radii == pytest.approx([0, 0, 0.1, 0.001, 1, 100, 1e-7, 7e-12, 1e-12, 0.01], rel=1e-9, abs=0)
    assert [column.exact(row, row) for row in (0, 1)] == [7, Fraction(2, 3)]
    for row in range(2, len(cells)):
        ball = reals.ball_at(column.exact(row, row), 100)
        assert (float(ball.mid()), float(ball.rad())) == pytest.approx((column.values[row], column.radii[row]), 1e-6, 0)


def test_an_ambiguous_mark_is_asked_for(read):
    text = "a;b\n5;1\n1.234;2\n"
    with pytest.raises(InputError, match=r":3: '1\.234' in the column 'a' may be 1\.234 or 1234.*--decimal"):
        read(text)
    assert [read(text, decimal=mark).columns["a"].cells[1] for mark in ".,"] == ["1.234", "1234"]


def test_doubtful_cells_get_a_note(read):
    notes = read("x,colour\n1,red\nabout 2,Red\n3,blue\n").notes
    assert "line 3 has 'about 2'" in notes[0] and "'red' and 'Red'" in notes[1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("a,b\n", "no rows"),
        ("1,2\n3,4\n", ":1: .*no header"),
        ("a,a\n1,2\n", ":1: two columns are named 'a'"),
        ("a,b\n1,2\n3,4\n5,6,7\n", ":4: this row has 3 cells"),
        ('a,b\n1,2\n"3,4\n5,6\n', ":3: this row cannot be read"),
        (CLEAN.encode("utf-16"), "UTF-8"),
    ],
)
def test_bad_input_names_its_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_table_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(grids, "MAX_CELLS", 10)
    with pytest.raises(InputError, match="more than 10 cells"):
        read(CLEAN)
