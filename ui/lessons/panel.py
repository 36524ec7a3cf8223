"""The lesson beside the world: one step at a time, with its buttons, controls and question."""

import dataclasses
from itertools import pairwise

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtWidgets import QFrame, QLineEdit, QSizePolicy, QToolButton, QWidget

from sandbox.engine.lesson import GENERATION
from sandbox.kit.params import MAIN_GROUP, as_dict, parameters
from sandbox.lessons.variants import step_text
from sandbox.lessons.work import MAX_PUPIL, gaps_in_words

from ..common import theme
from ..common.form import ParamsForm
from ..common.widgets import (
    STRETCH,
    button,
    clear,
    column,
    flowed,
    holding,
    label,
    literal,
    progress_bar,
    row,
    set_role,
    show_text,
    tip,
)
from ..session.session import Session
from .player import LessonPlayer
from .question import FeedbackCard, Question
from .repeats import Repeats
from .step_area import StepArea

WIDTH, WIDTH_PER_SCALE = 340, 140  # at the usual size of text, and more for larger text
MOST_NUMBERS = 9  # a longer lesson has no button for each step


class LessonPanel(QFrame):
    handing_in = Signal()
    clearing = Signal()  # the next pupil wants the lesson from its beginning

    def __init__(self, session: Session, player: LessonPlayer) -> None:
        super().__init__()
        self._session, self._player = session, player
        self._form: ParamsForm | None = None
        self._shown_params: object = None
        self._numbers: list[QToolButton] = []
        self._repeats: dict[int, Repeats] = {}  # by step
        self._repeats_of: object = None
        self._look: object = None  # of the step's button
        self.question: Question | None = None
        self.outcomes: dict[int, FeedbackCard] = {}  # of earlier steps' predictions
        self._cards_shown = 0
        self._wants_name = False  # handing in was tried without one

        self._title, self._number_row = label(role="title", wrap=True), row(spacing=2)
        self.heading, self.text = label(role="changed", wrap=True), label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.go = button("", player.press)
        self._bar, self.status = progress_bar("Progress of the run"), label(role="muted", wrap=True)
        self.repeat = button("Try It Many Times", self._show_repeats, icon="chart-multiple")
        self._controls, self._question = column(), column()
        self.pupil = QLineEdit(placeholderText="Your name", maxLength=MAX_PUPIL)
        self.pupil.setAccessibleName("Your name")
        self.missing = label(role="muted", wrap=True)
        self.back = button("Back", lambda: player.go_to(player.number - 1))
        self.next = button("Next", lambda: player.go_to(player.number + 1))
        self.hand_in = button("Save to Hand In…", self._hand_in)
        self.next_pupil = button(
            "Start Afresh for the Next Pupil",
            self.clearing.emit,
            help="Open this lesson again, with no name, answers or runs",
            icon="account-switch",
        )

        task = column(self.go, self._bar, self.status, self.repeat)
        step = self.heading, self.text, self._controls, task, self._question, STRETCH
        self._scroll = StepArea(holding(column(*step, spacing=12)))
        foot = row(self.back, STRETCH, self.next, self.hand_in)
        # What comes and goes is above the name and the foot, so that those never move.
        parts = self._title, self._number_row, self._scroll, self.next_pupil, self.missing
        self.setLayout(column(*parts, self.pupil, foot, margin=14, spacing=10))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)
        self.fit_text()
        self.setAccessibleName("Lesson")
        set_role(self, "card")

        self.pupil.textEdited.connect(player.set_pupil)
        player.step_opened.connect(self._show_step)
        for signal in (player.changed, session.pace_changed, session.frame_changed):
            signal.connect(self._show_state)
        player.answering.refused.connect(lambda why: self.question and self.question.refuse(why))
        session.opened.connect(self._drop_old_repeats)

    def offer_specimens(self, letters: list[str]) -> None:
        if self.question:
            self.question.offer_specimens(letters)

    def focus_step(self) -> None:
        self.activateWindow()  # a dock may be floating
        self._scroll.setFocus()

    def fit_text(self) -> None:
        self.setFixedWidth(WIDTH + theme.scaled(WIDTH_PER_SCALE) - WIDTH_PER_SCALE)

    def _show_step(self) -> None:
        player, briefing = self._player, self._session.origin.briefing
        step, number, count = player.step, player.number, len(player.steps)
        self._wants_name = False
        self._title.setText(briefing.title)
        self.heading.setText(f"Step {number} of {count}: {step.title}")
        paragraphs = flowed(
            "\n\n".join([briefing.text * (number == 1), step_text(player.lesson, step)]).strip()
        )
        show_text(self.text, paragraphs.replace("\n", "\n\n"))
        self.go.setVisible(step.has_task or step.rewind_to is not None)
        self.repeat.setVisible(step.repeat is not None)
        self.repeat.setText(f"Try It {step.repeat.times if step.repeat else 'Many'} Times")
        self._show_numbers()
        self._show_controls()
        self._show_question()
        asks = bool(player.lesson.questions)
        self.pupil.setText(player.work.pupil)
        self.pupil.setVisible(asks and number in (1, count))
        self.hand_in.setVisible(asks and number == count)
        self.back.setVisible(number > 1)
        self.next.setVisible(number < count)
        self._cards_shown = len(player.steps)  # the step opens at its top, whatever it shows
        self._show_state()
        self._order_tabs()
        self._scroll.open_step(self.heading.text(), self.text.text())

    def _show_question(self) -> None:
        player, number = self._player, self._player.number
        clear(self._question)
        settled = player.answering.predictions_settled_by(number)
        self.outcomes = {at: FeedbackCard(player.steps[at - 1].question) for at in settled}
        for card in self.outcomes.values():
            self._question.addWidget(card)
        self.question = None
        if player.step.question:
            self.question = Question(player.step, player.work.answers.get(number, ""))
            self.question.answered.connect(player.answer)
            self.question.checking.connect(lambda: player.answering.check(number))
            self.question.returning.connect(self._go_to_question)
            self._question.addWidget(self.question)

    def _go_to_question(self) -> None:
        if place := self._player.answering.elsewhere(self._player.number):
            self._session.futures.switch(*place)

    def _astray(self) -> str:
        """Say that the window shows another moment than the question is about, if it does."""
        player, frame, clock = self._player, self._session.frame, self._session.world.step_name
        if not (place := player.answering.elsewhere(player.number)):
            return ""
        future, time = place
        if future != frame.future:
            return f"This is about your run “{future}”, but the window shows another."
        return f"This is about {clock} {time:,}, but the window shows {clock} {frame.step:,}."

    def _hand_in(self) -> None:
        if self._player.work.pupil.strip():
            self.handing_in.emit()
        else:
            self._wants_name = True
            self.pupil.setFocus()
            self._show_state()

    def _order_tabs(self) -> None:
        """Have the Tab key go down the panel. Qt would put a step's new controls last."""
        form = self._form.findChildren(QWidget) if self._form else []
        fields = [each for each in form if each.focusPolicy() & Qt.FocusPolicy.TabFocus]
        asked = [*self.outcomes.values(), *(self.question.controls if self.question else ())]
        foot = self.pupil, self.back, self.next, self.hand_in, self.next_pupil
        for pair in pairwise(
            [*self._numbers, self._scroll, *fields, self.go, self.repeat, *asked, *foot]
        ):
            self.setTabOrder(*pair)

    def _show_numbers(self) -> None:
        steps = self._player.steps if len(self._player.steps) <= MOST_NUMBERS else ()
        clear(self._number_row)
        self._numbers = [QToolButton() for _ in steps]
        for number, (each, step) in enumerate(zip(self._numbers, steps, strict=True), 1):
            each.setCheckable(True)
            each.setChecked(number == self._player.number)
            each.setToolTip(tip(step.title))
            each.setAccessibleName(f"Step {number}: {step.title}")
            each.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            each.clicked.connect(lambda *_, number=number: self._player.go_to(number))
            self._number_row.addWidget(each)

    def _show_controls(self) -> None:
        """Show the step's controls. Each resets to the lesson's value, not to the default."""
        player, declared = self._player, parameters(self._session.world.params)
        assert player.handout
        clear(self._controls)
        self._form = self._shown_params = None
        if shown := [declared[name] for name in player.step.controls if name in declared]:
            stated = player.handout.params
            self._form = ParamsForm(
                dataclasses.replace(e, group=MAIN_GROUP, default=stated.get(e.name, e.default))
                for e in shown
            )
            self._form.asked.connect(player.set_parameter)
            self._controls.addWidget(self._form)

    def _show_state(self) -> None:
        player, session = self._player, self._session
        if not player.handout:
            return
        lesson, work, frame = player.handout.lesson, player.work, session.frame
        if self._form and frame.params != self._shown_params:
            self._shown_params = frame.params
            self._form.show_values(as_dict(frame.params))
        # The buttons may still be those of a longer lesson that was open before this one.
        for number, each in enumerate(self._numbers[: len(lesson.steps)], 1):
            each.setText(f"{number} {self._sign_of(number)}".strip())
        self._show_task()
        self._show_feedback()
        lacks, missing = player.lacks(player.number), player.missing()
        self.next_pupil.setVisible(bool(lesson.questions) and work.is_answered(lesson))
        self.next.setText("Skip" if lacks else "Next")
        self.missing.setText(f"Not finished: {gaps_in_words(missing)}.")
        self._wants_name &= not work.pupil.strip()
        if self._wants_name:
            self.missing.setText("Type your name here, and then hand in.")
        set_role(self.missing, "bad" if self._wants_name else "muted")
        self.missing.setVisible(bool(missing) and not self.hand_in.isHidden())
        set_role(self.next, "" if lacks else "main")
        set_role(self.hand_in, "" if missing else "main")

    def _sign_of(self, number: int) -> str:
        """A step's sign. An answer has a tick only if it has been checked, and is right."""
        player, step = self._player, self._player.steps[number - 1]
        if not (step.has_outcome or step.question) or player.lacks(number):
            return ""
        if not step.question:
            return "✓"
        feedback = player.answering.feedback(number) if number in player.work.final else None
        return {True: "✓", False: "✗", None: "•"}[feedback.is_right if feedback else None]

    def _show_feedback(self) -> None:
        answering, number, work = self._player.answering, self._player.number, self._player.work
        for at, card in self.outcomes.items():
            card.show_feedback(answering.feedback(at))
        if question := self.question:
            feedback = answering.feedback(number)
            question.show_state(number in work.final, number in work.late, feedback, self._astray())
        cards = [*self.outcomes.values(), *([question.feedback] if question else [])]
        cards = [card for card in cards if not card.isHidden()]
        if len(cards) > self._cards_shown:  # it has its size only once it has been laid out
            QTimer.singleShot(50, cards[-1], lambda: self._scroll.ensureWidgetVisible(cards[-1]))
        self._cards_shown = len(cards)

    def _show_task(self) -> None:
        player, session = self._player, self._session
        step, goal, done = player.step, player.goal, player.is_done(player.number)
        under_way, name = player.under_way, session.world.step_name
        text, icon = step.button or ("Run" if step.waits else "Do It"), "play"
        if step.rewind_to is not None:
            text, icon = step.button or "Rewind", "rewind"
            done = session.frame.step <= step.rewind_to
        elif under_way and session.playing:
            text, icon = "Pause", "pause"
        elif player.is_spoilt or (step.waits and done and not under_way):
            is_new = player.is_spoilt or player.takes_new_seed
            text, icon = "Run It Again" if is_new else "Watch It Again", "replay"
        if (look := (text, icon, done)) != self._look:
            self._look = look
            self.go.setText(literal(text))
            self.go.setIcon(theme.icon(icon, None if done else theme.current().on_accent))
        set_role(self.go, "" if done else "main")
        self.go.setEnabled(not player.has_acted)
        self._bar.setVisible(under_way and goal is not None)
        self._bar.setValue(100 * session.frame.step // goal if goal else 0)
        stop = f"It stops at {name} {goal:,}." if goal else ""
        if goal and player.lesson.generations and GENERATION in session.frame.metrics:
            stop = "It stops by itself."  # at a turn, whose generation is not yet known
        if step.wait_for:
            stop = "It stops by itself when there is something to see."
        if player.is_spoilt:
            stop = f"This run does not count, because it had {player.open_run.by_hand}."
        elif not under_way or done:
            stop = ""
        if (own := player.open_run.own_values) and not player.is_spoilt:
            stop = f"You have changed {own}, which your teacher will see. {stop}"
        waiting = player.answering.open_predictions(player.number) if step.has_outcome else []
        if unmade := [at for at in waiting if at not in player.work.answers]:
            pressed = "this" if step.has_task else "Breed"
            stop = f"Make your prediction in step {unmade[0]} before you press {pressed}. {stop}"
        show_text(self.status, stop.strip())

    def _show_repeats(self) -> None:
        number, repeat = self._player.number, self._player.step.repeat
        assert repeat
        self._player.lock_predictions()
        if number not in self._repeats:
            window = self.window()
            self._repeats[number] = made = Repeats(window, self._session.origin, repeat)
            left = self.mapTo(window, QPoint(self.width() + 8, 0)).x()
            made.resize(window.width() - left - 16, round(0.7 * window.height()))
            made.move(self.mapToGlobal(QPoint(self.width() + 8, 0)))
        self._repeats[number].show()
        self._repeats[number].raise_()

    def _drop_old_repeats(self) -> None:
        """Close the windows of repeats when another lesson opens. A restart keeps them."""
        origin = self._session.origin
        handout = origin.briefing.handout
        lesson = handout and (origin.world, handout.lesson, handout.params, handout.edits)
        if lesson != self._repeats_of:
            self._repeats_of = lesson
            while self._repeats:
                _, old = self._repeats.popitem()
                old.close()
                old.deleteLater()
