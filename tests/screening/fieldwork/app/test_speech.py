"""Read aloud, with a voice that calls itself local, as all of Android's do."""

import pytest

from tests.support.answers import memory_answers

pytestmark = [pytest.mark.offline, pytest.mark.browser]
VOICES = """(localService) => {
  window.said = [];
  window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text } };
  speechSynthesis.getVoices = () => [{ lang: "en-IN", localService }];
  speechSynthesis.speak = (utterance) => said.push(utterance);
}"""


def heard(app):
    return " ".join(app.page.evaluate("said.splice(0).map(({ text }) => text)"))


def test_a_voice_that_says_it_is_on_the_network_is_not_used(app):
    app.page.evaluate(VOICES, False)
    app.go("register")
    assert app.main.locator(".speak").count() == 0


def test_consent_and_questions_are_spoken_but_a_result_only_offline(app):
    app.page.evaluate(VOICES, True)
    app.go("register")
    app.tap("read_aloud")
    assert heard(app) == app.says("consent_words")

    app.register("Asha")
    app.begin()
    app.answer(memory_answers(), until="knows_season")
    app.page.go_back()
    app.main.locator(".chosen").wait_for()
    questions = heard(app)
    assert "Which season are we in?" in questions and "Is that all right?" in questions
    assert "Asha" not in questions and app.says("your_answer") not in questions

    app.answer(memory_answers(errors=3, points_worse=13))
    app.shows(app.says("spoken_offline"))
    online = heard(app)
    script, next_step = app.main.locator("[data-spoken=offline]").all_inner_texts()
    assert script not in online and next_step not in online
    app.page.context.set_offline(True)
    app.page.wait_for_function("said.length")
    assert heard(app) == f"{script} {next_step}"


def test_nothing_that_gives_an_answer_away_is_spoken(app):
    app.page.evaluate(VOICES, True)
    app.register("Asha")
    app.begin()
    app.tap("read_aloud")
    answers = memory_answers(words_repeated=1, words_recalled=3)
    app.answer(answers, until="words_repeated")
    three_words = app.page.inner_text("[data-shown]")
    assert three_words in heard(app)
    app.answer(answers, until="informant")
    questions = heard(app)
    assert "What were the three words" in questions
    assert three_words not in questions and "a home or a clinic" not in questions


def test_a_voice_that_fails_offline_says_so(app):
    app.page.evaluate(VOICES, True)
    app.go("register")
    app.tap("read_aloud")
    app.page.evaluate("said[0].onerror({ error: 'network' })")
    app.shows(app.says("no_voice"))
