"""A lesson gives tabs only to the pages that it uses."""

from tests.support.window import until


def test_a_lessons_other_pages_are_under_more_until_another_world_opens(window, show):
    tabs = window.plots.tabs

    def tabbed():
        return set(map(tabs.bar.tabText, range(tabs.bar.count())))

    show("islands/camouflage")
    until(lambda: tabbed() == {"Coats", "Whole island"})
    tabs.more.menu().aboutToShow.emit()
    assert {"Population", "Tree of life"} <= {it.text() for it in tabs.more.menu().actions()}
    show("islands", width=640, height=640)
    until(lambda: {"Population", "Tree of life"} <= tabbed())
