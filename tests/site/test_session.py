import numpy as np
import pytest

from mixteach.site.cells import Cell
from mixteach.site.published import PublishedPanels
from mixteach.site.session import Session


@pytest.fixture
def last():
    """Runs the last of some cells in one session, and gives the last value shown."""
    shown = []
    session = Session(shown.append)

    def run(*cells):
        shown.clear()
        session.run(cells)
        return shown[-1] if shown else None

    return run


def test_earlier_cells_run_first_and_again_when_changed(last):
    assert last("a = 2", "b = a + 1", "a * b") == 6
    assert last("a = 3", "b = a + 1", "a * b") == 12


def test_a_cell_gives_the_same_however_often_it_is_run(last):
    cells = "found = []", "def add(): found.append(1)", "add()\nlen(found)"
    assert [last(*cells) for _ in range(3)] == [1, 1, 1]


def test_an_edit_that_is_undone_leaves_no_trace(last):
    start = "import numpy as np\nprior = np.array([0.3, 0.7])"
    last(start, "prior[0] = 9\nextra = 1")
    assert last(start, "pass", "prior[0]") == 0.3
    with pytest.raises(NameError):
        last(start, "pass", "extra")


def test_a_failed_cell_leaves_no_trace(last):
    with pytest.raises(ZeroDivisionError):
        last("a = 1", "a = 2\n1 / 0")
    assert last("a = 1", "a") == 1


def test_trying_a_cell_again_does_not_repeat_those_above(last, capsys):
    for attempt in "123":
        last("print('fitting')\nfit = [1]", attempt)
    assert capsys.readouterr().out == "fitting\n"


def test_what_cannot_be_copied_is_made_again(last):
    cells = "numbers = (n for n in range(5))", "next(numbers)"
    assert [last(*cells), last(*cells)] == [0, 0]


def test_a_function_sees_an_import_below_it(last):
    assert last("def f(x): return math.sqrt(x)", "import math", "f(4)") == 2


def test_a_draw_is_the_same_however_often_it_is_tried(last):
    cells = "import numpy as np\nnp.random.seed(1)", "np.random.rand()", "np.random.rand()"
    assert [last(*cells) for _ in range(3)] == [np.random.RandomState(1).rand(2)[1]] * 3


@pytest.mark.parametrize(
    ("above", "cell"),
    [
        ("class Count: n = 0", "Count.n += 1\nCount.n"),
        ("def add(to=[]):\n    to.append(0)\n    return len(to)", "add()"),
        ("add = (lambda to: lambda: to.append(0) or len(to))([])", "add()"),
        ("import numpy as np\nall = np.zeros(2)\npart = all[:1]", "all += 1\npart[0]"),
    ],
)
def test_what_a_copy_would_miss_is_made_again(last, above, cell):
    assert [last(above, cell) for _ in range(3)] == [1, 1, 1]


def test_a_setting_holds_for_the_cells_below_and_nowhere_else(last):
    imports = "import numpy as np, pandas as pd, matplotlib as mpl"
    read = (
        "str(np.array([1 / 8])), pd.get_option('display.precision'), "
        "mpl.rcParams['font.size']"
    )
    change = (
        "np.set_printoptions(1); pd.set_option('display.precision', 2)\n"
        "mpl.rcParams['font.size'] = 30"
    )
    assert [last(imports, change, read) for _ in "12"] == [("[0.1]", 2, 30)] * 2
    assert str(np.array([1 / 8])) == "[0.125]"
    assert last(imports, read) == ("[0.125]", 6, 10)


def test_an_import_is_not_hidden_by_an_earlier_use_of_its_name(last):
    assert last("e = 1", "from math import e", "round(e, 1)") == 2.7
    assert last("from math import e", "e = 1", "e") == 1
    cells = (
        "import xml.dom",
        "xml.dom",
        "import xml.sax.saxutils",
        "xml.sax.saxutils.escape('<')",
    )
    assert last(*cells) == "&lt;"


def test_a_call_made_for_its_effect_is_not_passed_over(last):
    assert last("import random", "random.seed(1)", "random.random()") == 0.13436424411240122


def test_a_semicolon_hides_the_value(last):
    assert last("1 + 1;") is None


def test_a_published_panel_may_use_the_variables_above_it():
    cells = (
        "from mixteach.explorers import explore\nrare = 0.05",
        'explore("bayes-table", prior=rare)',
    )
    explorer = PublishedPanels([Cell(one) for one in cells]).at(1)
    assert explorer.controls["prior"].value == 0.05


def test_a_published_panel_runs_nothing_that_it_does_not_need():
    cells = "import no_such_module\nfrom mixteach.explorers import explore", "1 / 0"
    panels = PublishedPanels([*map(Cell, cells), Cell('explore("bayes-table")')])
    assert panels.at(2).name == "bayes-table"
