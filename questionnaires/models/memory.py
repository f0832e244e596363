"""The memory check: 11 orientation questions and the 16-item Short IQCODE (A. F. Jorm, 1994)."""

from dataclasses import replace
from typing import Any

from django.utils.translation import gettext_lazy as _

from questionnaires import fields
from questionnaires.conditions import one_of
from questionnaires.memory_scores import IQCODE_ITEMS, ORIENTATION_ITEMS, SOUND_HALF
from questionnaires.models.base import Questionnaire
from questionnaires.steps import (
    ABOUT,
    URGENT,
    Deadline,
    Half,
    Part,
    Rotation,
    SecondLook,
    Step,
    one_each,
)

MARKS = [(1, _("Right")), (0, _("Wrong, or did not know"))]
RATINGS = [
    (1, _("Much improved")),
    (2, _("A bit improved")),
    (3, _("Not much change")),
    (4, _("A bit worse")),
    (5, _("Much worse")),
    ("na", _("Never did this")),
    ("dk", _("Don't know")),
]
WARNING_SIGNS = [
    ("got_lost", _("Got lost in a place they know well")),
    ("fire", _("Left the gas or a fire on")),
    ("driving", _("Drove unsafely")),
    ("medicines", _("Muddled their medicines")),
    ("personality", _("A marked change in personality or speech")),
]
HINDRANCES = [
    ("sight_or_hearing", _("They cannot see or hear me well")),
    ("noise", _("It is noisy, or we are being interrupted")),
    ("language", _("I cannot ask in their best language")),
    ("prompts", _("A calendar is in view, or someone may help them")),
    ("unwell", _("They are tired, unwell or upset today")),
]
HISTORY = [
    ("low_mood", _("Low mood or lost interest, for two weeks or more")),
    ("hallucinations", _("Seeing things that are not there")),
    ("falls", _("Falls, or a changed walk")),
    ("alcohol", _("Heavy drinking")),
    ("sedatives", _("Sleeping pills, or a new medicine")),
    ("needs_help", _("Now needs help with everyday tasks")),
]
# Our own, and unrelated within a list. Translators: by meaning, with short everyday words.
WORD_LISTS = Rotation(
    "word_list",
    (
        _("goat, spoon, cloud"),
        _("onion, ladder, moon"),
        _("crow, bucket, salt"),
        _("lemon, rope, hill"),
    ),
)

CANNOT_ASK = one_of("agreed", 0, None)
NO_INFORMANT = one_of("informant", None)
OPENING = [
    URGENT,
    replace(ABOUT, required=ABOUT.fields),
    *one_each(Part.ORIENTATION, ["agreed", "hindrances"], skip_if=(CANNOT_ASK,)),
]
ORIENTATION = one_each(
    Part.ORIENTATION, ORIENTATION_ITEMS, lead=_("Ask them, with no hints:"), skip_if=(CANNOT_ASK,)
)
INFORMANT = [
    Step(
        "informant",
        Part.INFORMANT,
        ("informant", "informant_years"),
        title=_("About you"),
        hint=_("This half is for someone who knows them well. Answer it in private."),
        required=("informant", "informant_years"),
        skip_if=(NO_INFORMANT,),
        opt_out=_("No one here knows them well"),
    ),
    *one_each(
        Part.INFORMANT,
        IQCODE_ITEMS,
        lead=_("Compared with 10 years ago, how are they at:"),
        skip_if=(NO_INFORMANT,),
    ),
]
WARNINGS = Step("warning_signs", Part.CLOSING, ("warning_signs", "examples"), _("Signs to know of"))


def orientation(say: Any, short: Any, counts_as_right: Any) -> fields.YesNo:
    return fields.YesNo(
        say,
        short=short,
        help_text=counts_as_right,
        options=MARKS,
        unknown=_("Could not ask"),
        spellings={"correct": 1, "incorrect": 0, "wrong": 0, "गलत": 0},
    )


def iqcode(short: Any, item: Any) -> fields.Rating:
    return fields.Rating(
        item,
        short=short,
        help_text=_("If this was always hard and is no worse now, choose “Not much change”."),
        options=RATINGS,
        spellings={"n/a": "na"},
    )


def agreement(how_to_ask: Any) -> fields.YesNo:
    return fields.YesNo(
        _("Do they agree to answer a few questions?"),
        short=_("Agreed to answer"),
        help_text=how_to_ask,
        options=[(1, _("Yes, they agree")), (0, _("No, they would rather not"))],
        unknown=_("They are asleep or not here"),
        column=False,
    )


class MemoryQuestions(Questionnaire):
    """What every version asks."""

    slug = "memory"
    second_look = SecondLook(IQCODE_ITEMS, (1, 2), at_least=SOUND_HALF["improved"] + 1)
    halves = [
        Half(
            Part.ORIENTATION,
            _("You ask the older person about the date and the place. About 4 minutes."),
            _(
                "Someone is checking on an older person's memory. Please sit with that person and "
                "ask them 11 short questions."
            ),
            _("Thank them. Now take the phone aside, or hand it to someone who knows them well."),
        ),
        Half(
            Part.INFORMANT,
            _("Someone who has known them for 10 years rates 16 things. About 4 minutes."),
            _(
                "Someone is checking on an older person's memory. Please answer 16 short questions "
                "on how that person has changed."
            ),
            _("Now sit down with them, if they are nearby."),
        ),
    ]

    knows_year = orientation(
        _("What year are we in now?"),
        _("Year"),
        _("Right: this year, in any calendar that they use."),
    )
    knows_season = orientation(
        _("Which season are we in?"),
        _("Season"),
        _("Right: any local name for it. When the season is turning, either one counts."),
    )
    knows_month = orientation(
        _("Which month are we in?"),
        _("Month"),
        _("Right: this month, in any calendar that they use."),
    )
    knows_date = orientation(
        _("Which day of the month is it today?"),
        _("Day of the month"),
        _("Right: today's date, in any calendar that they use."),
    )
    knows_weekday = orientation(
        _("Which day of the week is it today?"),
        _("Day of the week"),
        _("Right: today's name, in any language."),
    )
    knows_state = orientation(
        _("Which state or part of the country are we in?"),
        _("State or region"),
        _("Right: the state or province. In the UK, the county or nation."),
    )
    knows_city = orientation(
        _("What is this city, town or village called?"),
        _("City or village"),
        _("Right: its name. An older or local name counts."),
    )
    knows_district = orientation(
        _("Which district or area are we in?"),
        _("District"),
        _("Right: the district, borough or neighbourhood."),
    )
    knows_place = orientation(
        _("What is this place used for?"),
        _("This place"),
        _("Right: what kind of place you are in, such as a home or a clinic."),
    )
    knows_address = orientation(
        _("Where do you live? Tell me the address."),
        _("Home address"),
        _("Right: enough for a visitor to find their home."),
    )
    knows_leader = orientation(
        _("Who leads the country's government now?"),
        _("Head of government"),
        _("Right: today's prime minister or president. The last name is enough."),
    )

    # A validated instrument: each item must be asked in its published wording.
    iqcode_1 = iqcode(
        _("Facts about family and friends"),
        _("Remembering things about family and friends e.g. occupations, birthdays, addresses"),
    )
    iqcode_2 = iqcode(_("Recent events"), _("Remembering things that have happened recently"))
    iqcode_3 = iqcode(_("Recent conversations"), _("Recalling conversations a few days later"))
    iqcode_4 = iqcode(
        _("Own address and phone number"), _("Remembering his/her address and telephone number")
    )
    iqcode_5 = iqcode(_("The day and month"), _("Remembering what day and month it is"))
    iqcode_6 = iqcode(_("Where things are kept"), _("Remembering where things are usually kept"))
    iqcode_7 = iqcode(
        _("Finding things that were moved"),
        _("Remembering where to find things which have been put in a different place from usual"),
    )
    iqcode_8 = iqcode(
        _("Using familiar machines"), _("Knowing how to work familiar machines around the house")
    )
    iqcode_9 = iqcode(
        _("Learning a new gadget"), _("Learning to use a new gadget or machine around the house")
    )
    iqcode_10 = iqcode(_("Learning new things"), _("Learning new things in general"))
    iqcode_11 = iqcode(_("Following a story"), _("Following a story in a book or on TV"))
    iqcode_12 = iqcode(_("Everyday decisions"), _("Making decisions on everyday matters"))
    iqcode_13 = iqcode(_("Shopping money"), _("Handling money for shopping"))
    iqcode_14 = iqcode(
        _("Pension and bank matters"),
        _("Handling financial matters e.g. the pension, dealing with the bank"),
    )
    iqcode_15 = iqcode(
        _("Everyday sums"),
        _(
            "Handling other everyday arithmetic problems e.g. knowing how much food to buy, "
            "knowing how long between visits from family or friends"
        ),
    )
    iqcode_16 = iqcode(
        _("Reasoning things through"),
        _("Using his/her intelligence to understand what's going on and to reason things through"),
    )

    agreed = agreement(
        _(
            "You could say: “I would like to ask you 11 short questions about the date and "
            "where we are. We can stop whenever you like. Is that all right?”"
        )
    )
    hindrances = fields.Signs(
        _("Will anything make it harder for them today?"),
        short=_("What made it harder"),
        help_text=_(
            "First fetch their glasses and hearing aid, find a quiet room and put calendars "
            "away. Use their best language, and give no hints."
        ),
        options=HINDRANCES,
        column=False,
    )
    informant = fields.Choice(
        _("Who is answering about them?"),
        short=_("Who answered about them"),
        options=[
            ("partner", _("Their husband, wife or partner")),
            ("child", _("Their child or child-in-law")),
            ("relative", _("Another relative")),
            ("friend", _("A friend or neighbour")),
            ("carer", _("A paid carer")),
        ],
        column=False,
    )
    informant_years = fields.Number(
        _("For how many years have you known them?"),
        short=_("Years known"),
        help_text=_("A rough number is fine."),
        possible=(0, 120),
        since_age=0,
        unit=fields.YEARS,
        column=False,
    )
    rapid_decline = fields.YesNo(
        _("Did the changes come on within weeks?"),
        short=_("Came on within weeks"),
        options=[(1, _("Yes, within weeks")), (0, _("No: more slowly, or no changes"))],
        column=False,
    )
    warning_signs = fields.Signs(
        _("Has any of this happened lately?"),
        short=_("Warning signs"),
        options=WARNING_SIGNS,
        column=False,
    )
    examples = fields.Text(
        _("What have you noticed? (optional)"),
        short=_("The family's examples"),
        help_text=_("One or two examples, and when they began, help the doctor most."),
        max_length=600,
        column=False,
    )

    class Meta(Questionnaire.Meta):
        abstract = True
        verbose_name = _("Memory check")


class FirstMemoryCheck(MemoryQuestions):
    steps = [
        *OPENING,
        *ORIENTATION,
        *INFORMANT,
        *one_each(Part.CLOSING, ["rapid_decline"]),
        WARNINGS,
    ]


class MemoryCheck(MemoryQuestions):
    """`onset` takes the place of `rapid_decline` on the page. A file may give either."""

    version = 2
    steps = [
        *OPENING,
        *one_each(Part.ORIENTATION, ["words_repeated"], skip_if=(CANNOT_ASK,), shows=WORD_LISTS),
        *ORIENTATION,
        *one_each(
            Part.ORIENTATION,
            ["words_recalled"],
            lead=_("Ask them, with no hints:"),
            skip_if=(CANNOT_ASK, one_of("words_repeated", 0, None)),
            deadline=Deadline("words_repeated", minutes=20),
            shows=WORD_LISTS,
        ),
        *INFORMANT,
        *one_each(Part.CLOSING, ["onset", "history"]),
        WARNINGS,
    ]

    agreed = agreement(
        _(
            "You could say: “I would like to give you three words to remember, and ask about the "
            "date and where we are. We can stop whenever you like. Is that all right?”"
        )
    )
    word_list = fields.Number(
        _("Which list of three words was used"),
        short=_("List of words"),
        possible=(1, len(WORD_LISTS.texts)),
        whole=True,
        column=False,
    )
    words_repeated = fields.YesNo(
        _("Please say these three words after me, and remember them."),
        short=_("Repeated the three words"),
        help_text=_("Say them slowly, up to three times. Keep the screen out of their sight."),
        options=[(1, _("They said all three")), (0, _("They could not hear or repeat them"))],
        unknown=_("Skip the three words"),
        column=False,
    )
    words_recalled = fields.Choice(
        _("What were the three words that I asked you to remember?"),
        short=_("Words recalled"),
        help_text=_("Do not read them out. Count those that they say, in any order."),
        options=[(3, _("All three")), (2, _("Two")), (1, _("One")), (0, _("None of the three"))],
        spellings={
            **dict.fromkeys(fields.ZERO_WORDS, 0),
            **{f"{count}/3": count for count in range(4)},
            "three": 3,
        },
        unknown=_("Could not ask"),
        column=False,
    )
    onset = fields.Choice(
        _("How long ago did the changes begin?"),
        short=_("When it began"),
        options=[
            ("weeks", _("A few weeks ago")),
            ("months", _("Some months ago")),
            ("years", _("A year or more ago")),
        ],
        unknown=_("No changes, or don't know"),
        column=False,
    )
    history = fields.Signs(
        _("Is any of this true of them lately?"),
        short=_("Recent health"),
        options=HISTORY,
        column=False,
    )
    noticed_changes = fields.YesNo(
        _("Did the family come because they had noticed changes?"),
        short=_("Came because of changes"),
        column=False,
    )
