"""The memory check in a health record. Orientation has local codes: it is not the MMSE."""

from questionnaires.memory_scores import IQCODE_ITEMS, score_informant, score_orientation
from questionnaires.models import Answers
from screening.instruments.descriptor import Panel, Score

IQCODE = Panel(
    "iqcode", "Compared with 10 years ago, how is this person at:", "71946-8", IQCODE_ITEMS
)


def scores(answers: Answers) -> list[Score]:
    orientation, ratings = score_orientation(answers), score_informant(answers)
    return [
        Score(
            "71493-1",
            "Short IQCODE",
            ratings.published,
            f"Short IQCODE: the mean, from 1 to 5, of the {ratings.rated} items that were rated.",
            is_loinc=True,
        ),
        Score(
            "orientation_errors",
            "Orientation errors",
            orientation.errors,
            f"{orientation.wrong} wrong of {orientation.asked} asked, scaled to 11 questions.",
        ),
    ]
