import re

import pytest

from mixteach.explorers import explore, names


def hidden_widgets(explorer):
    wanted, drawn, _ = explorer.widget.children[2].children
    sent = []
    drawn.observe(lambda change: sent.append(change.new), "value")
    return wanted, sent


@pytest.mark.parametrize("name", names())
def test_a_frame_drawn_ahead_is_the_one_that_a_move_gives(name):
    explorer, moved = explore(name), explore(name)
    if explorer.refits or not explorer.controls:
        assert len(explorer.widget.children) == 3  # controls, view and style
        return
    for control in moved.controls.values():
        if hasattr(control, "options"):
            control.index = 1
        else:
            control.value = control.min + control.step if hasattr(control, "min") else True
    before = explorer.view.value, explorer.values, repr(explorer)
    wanted, sent = hidden_widgets(explorer)
    wanted.value = "1 " + re.search('data-settings="(.*?)"', moved.view.value)[1]
    assert sent == [f"<template>{moved.view.value}</template>", ""]
    assert (explorer.view.value, explorer.values, repr(explorer)) == before


def test_a_half_typed_number_is_drawn_within_its_slider():
    wanted, sent = hidden_widgets(explore("bayes-table"))
    wanted.value = "1 0.5,0.1,1e9"
    assert "to 0.3333" in sent[0]  # the slider ends at 0.2
