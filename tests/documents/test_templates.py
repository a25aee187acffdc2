"""The template engine: what it escapes, what it refuses and how it treats blank lines."""

from math import nan

import jinja2
import pytest

from bioage.documents.estimate import Estimate
from bioage.documents.markdown import plain
from bioage.documents.report import Report
from bioage.documents.templates import Templates, message


@pytest.fixture
def fill(tmp_path):
    def filled(source, **values):
        (tmp_path / "it.md").write_text(source)
        return Templates(tmp_path).fill("it.md", **values)

    return filled


@pytest.mark.parametrize(
    "expression",
    ["name", "bold(name)", "bold('') ~ name", "bold('') + name", "[bold(''), name] | join",
     "[bold(''), name] | listed", "bold('x') | replace('x', name)", "name | capital",
     "name | one_line", "'%s' | format(name)", "name | citation"],
)  # fmt: skip
def test_no_operation_lets_a_users_text_through_as_markup(fill, expression):
    source = "{% macro bold(text) %}**{{ text }}**{% endmacro %}{{ " + expression + " }}"
    assert not set("<>{}@$") & set(fill(source, name="<b>{{< env HOME >}}@key$x$"))


def test_a_macros_own_markup_is_kept_and_its_values_are_escaped_once(fill):
    source = "{% macro stress(text) %} *{{ text }}* {% endmacro %}"
    source += "{{ stress(name) }} {{ 1234 }} {{ -0.5 }}"
    assert fill(source, name="*") == "*&#42;* 1,234 −0.50"


def test_only_typed_blank_lines_start_a_paragraph(fill):
    source = "One\n  {% if false %} gone {% endif %}\n  {{ '' }}\n"
    source += "  , two ({{ '' }} three).\n\n\nFour {{ name }}"
    assert fill(source, name="a\n\nb\x01c") == "One, two (three).\n\nFour a b c"


@pytest.mark.parametrize("source", ["{{ typo }}", "{% if typo %}{% endif %}", "{{ gap.valeu }}"])
def test_an_undefined_name_is_an_error(fill, source):
    with pytest.raises(jinja2.UndefinedError):
        fill(source, gap=Estimate(1, 0, 2))


@pytest.mark.parametrize("value", [None, [1, 2], True, {"a": 1}])
def test_a_raw_value_is_never_printed(fill, value):
    with pytest.raises(TypeError, match="can't print"):
        fill("{{ value }}", value=value)


def test_a_withheld_count_says_so_in_a_sentence(fill):
    assert fill("{{ gap }}, n = {{ n | count }}", gap=nan, n=nan) == "–, n = withheld"


def test_a_message_is_plain_text_in_python_and_the_authors_in_a_document(tmp_path):
    said = message("clocks", "few_rows", rows=1000)
    assert said.startswith("The stacked clock learned from fewer than 1,000 records")
    (tmp_path / "chapters/clocks").mkdir(parents=True)
    edited = "{% macro few_rows(rows) %}Only {{ rows }}.{% endmacro %}"
    (tmp_path / "chapters/clocks/messages.md").write_text(edited)
    assert plain(Templates(tmp_path).printed(said)) == "Only 1,000."


def test_a_misspelt_chapter_analysis_or_figure_is_an_error(results):
    assert results.ran("toy") and not results.ran("toy.dose") and not results.ran("mortality")
    for misspelt in ("toy.does", "mortalty", "mortality.curvs"):
        with pytest.raises(KeyError, match="named"):
            results.ran(misspelt)
    with pytest.raises(KeyError, match="no figure named"):
        Report(results).drawn("toy_forrest")


def test_a_macros_table_never_runs_into_the_sentence_before_it(fill):
    source = "{% macro shown() %}::: {#tbl-x}\n:::{% endmacro %}Before.\n{{ shown() }}\nAfter."
    assert fill(source) == "Before.\n\n::: {#tbl-x}\n:::\n\nAfter."
