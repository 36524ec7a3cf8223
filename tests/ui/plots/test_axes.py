from sandbox.ui.plots.axes import ABOVE_PLOT, TITLE_HEIGHT, Axes


def test_a_title_and_the_row_for_labels_take_their_room_only_when_asked(qtbot):
    qtbot.addWidget(axes := Axes())
    axes.resize(400, 300)
    axes.show()

    def top():
        axes.grid.activate()
        return axes.box.geometry().top()

    bare = top()
    axes.set_title("")
    assert top() == bare + TITLE_HEIGHT
    axes.set_title(None)
    axes.grid.setRowMinimumHeight(ABOVE_PLOT, 11)
    assert top() == bare + 11
