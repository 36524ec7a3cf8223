"""A script's likely mistakes are answered with what was meant."""

import pytest

import sandbox

SMALL = {"map": "plain", "width": 480, "height": 480}


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda run: run.advance(until="creatures == 0"), "needs the most steps to take"),
        (lambda run: run.advance(9, until="morph_frequency > 50%"), "so 50% is 0.5$"),
        (lambda run: run.advance(9, until="morph_frequency > half"), "one number, not 'half'$"),
        (lambda run: run.advance(9, until="morph > 0.5"), "did you mean 'morph_frequency'"),
        (lambda run: run.plot("jaw"), "did you mean 'mean_jaw'"),
        (lambda run: run.switch("orig"), r"\(there are: 'Original'\)"),
        (lambda run: sandbox.start("islands", steps=100), "give it to run.advance"),
    ],
)
def test_a_mistake_is_refused_with_advice(mistake, words, qapp):
    run = sandbox.start("islands", 1, **SMALL)
    with pytest.raises(sandbox.SandboxError, match=words):
        mistake(run)
    assert run.step == 0
