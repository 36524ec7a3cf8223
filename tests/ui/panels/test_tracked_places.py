"""Tracking a place in the window, and what the window says once a world is filled again."""

from sandbox.kit.edits import Release, Track
from sandbox.records.groups import Region
from sandbox.worlds.islands.editing.edits import Clear
from tests.support.window import asked, run_to, until


def test_a_selected_island_is_tracked_and_charted_apart_from_a_family(window, show):
    session = show("islands", map="two islands", width=960, height=960)
    living = asked(session, lambda timeline: timeline.simulation.population())
    home = str(living.columns["island"][0])
    session.edit(Track("kin", individuals=tuple(living.ids[:15].tolist())))
    session.selection.select_group(Region(home))
    dialog = window.panels.tracking
    dialog.begin()
    until(dialog.isVisible)
    assert (dialog.of_place.isChecked(), dialog.name.text()) == (True, home)
    dialog.go.click()
    until(lambda: home in session.frame.tracked)
    run_to(session, 5)
    page = window.panels.my_creatures
    until(lambda: len(page.charts) == 2 and page.charts[1].chart_data.rows.steps[-1] == 5)
    assert [(each.plot.axis, each.chart_data.rows.values[-1].tolist()) for each in page.charts] == [
        ("Share of ancestry, %", [100 * session.frame.metrics["kin_ancestry"]]),
        ("Share of the living, %", [100]),
    ]


def test_the_news_that_all_have_died_goes_when_others_are_released(window, show):
    session, notice = show("islands", map="plain", width=640, height=480), window.world_pane.notice
    session.edit(Clear())
    until(lambda: notice.isVisible() and notice.text.text() == "Every creature has died")
    session.edit(Release("always -> move", 30))
    until(notice.isHidden)
