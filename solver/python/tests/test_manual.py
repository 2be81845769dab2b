"""The manual's examples print what it shows."""

import doctest
import inspect
import re

import pytest
from conftest import ROOT

import patdb


@pytest.mark.filterwarnings("ignore:.*overestimates")
def test_the_manual():
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", page, re.DOTALL))
    test = doctest.DocTestParser().get_doctest(examples, {}, "python.md", None, 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(
        test
    )
    assert result.attempted > 20 and not result.failed
    assert doctest.testmod(patdb) == (0, 2)


def test_all_that_is_public_has_a_docstring():
    for kind in (getattr(patdb, name) for name in patdb.__all__):
        members = [it for name, it in vars(kind).items() if not name.startswith("_")]
        assert all(inspect.getdoc(it) for it in [kind, *members]), kind
