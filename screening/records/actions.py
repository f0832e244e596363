"""Everything that the audit trail can record. A code is stored, so it never changes."""

from enum import StrEnum
from typing import Any, Self

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _


class Kind(TextChoices):
    VIEW = "view", _("Views and searches")
    CHANGE = "change", _("Changes")
    EXPORT = "export", _("Exports and downloads")
    ERASE = "erase", _("Erasures")
    SIGN_IN = "sign", _("Signing in and out")
    REFUSED = "refused", _("Refused")


class Action(StrEnum):
    kind: Kind
    label: Any

    def __new__(cls, code: str, kind: Kind, label: Any) -> Self:
        action = str.__new__(cls, code)
        action._value_, action.kind, action.label = code, kind, label
        return action

    VIEW = "view", Kind.VIEW, _("Opened a page")
    SEARCH = "search", Kind.VIEW, _("Searched for a person")
    LOOK_UP = "look up", Kind.VIEW, _("Found a person by their slip's code")
    SYNC_FETCH = "sync fetch", Kind.VIEW, _("Received the person's record on a phone")

    DOWNLOAD = "download", Kind.EXPORT, _("Downloaded a file")
    PHONE_PDF = "phone pdf", Kind.EXPORT, _("Downloaded a PDF on a phone")
    EXPORT_IDENTIFIED = "export identified", Kind.EXPORT, _("Exported records with names")
    EXPORT_UNIDENTIFIED = "export unidentified", Kind.EXPORT, _("Exported records without names")
    MONTHLY_REPORT = "report monthly", Kind.EXPORT, _("Made a monthly report")
    ACCURACY_REPORT = "report accuracy", Kind.EXPORT, _("Made an accuracy report")
    BACKUP = "backup", Kind.EXPORT, _("Made a backup")

    REGISTER = "register", Kind.CHANGE, _("Registered a person")
    CHANGE_PERSON = "change person", Kind.CHANGE, _("Changed a person's details")
    SCREEN = "screen", Kind.CHANGE, _("Recorded a screening")
    CORRECT = "correct", Kind.CHANGE, _("Corrected a screening")
    REVIEW = "review", Kind.CHANGE, _("Reviewed a screening")
    MOVE_SCREENING = "move screening", Kind.CHANGE, _("Moved a screening to another person")
    ATTEMPT = "attempt", Kind.CHANGE, _("Recorded a call with no screening")
    REFER = "refer", Kind.CHANGE, _("Made a referral")
    MOVE_REFERRAL = "move referral", Kind.CHANGE, _("Changed a referral's place or day")
    OUTCOME = "outcome", Kind.CHANGE, _("Recorded what came of a referral")
    FINDING = "finding", Kind.CHANGE, _("Recorded what the doctor found")
    SIGN_AGAINST_CODE = "sign against code", Kind.CHANGE, _("Signed a finding against a code")
    PLACE_FINDING = "place finding", Kind.CHANGE, _("Joined a finding to its visit")
    DISCARD_FINDING = "discard finding", Kind.CHANGE, _("Withdrew a finding that had no visit")
    # One action for both, since the trail outlives an erasure and must not say who died.
    LEAVE = "leave", Kind.CHANGE, _("Recorded that a person moved away or died")
    ASSIGN = "reassign", Kind.CHANGE, _("Put a person on a worker's list")
    RETURN = "return", Kind.CHANGE, _("Recorded that a person is back")
    TELL = "tell", Kind.CHANGE, _("Recorded that a family was told a result")
    ASK_FOR_CALL = "ask for call", Kind.CHANGE, _("Asked to be contacted")
    CALL = "call", Kind.CHANGE, _("Recorded that a family was called")
    RESCORE = "rescore", Kind.CHANGE, _("Tried a screening against new rules")
    JUDGE_NEED = "judge need", Kind.CHANGE, _("Recorded whether a doctor is needed")
    VISIT = "visit", Kind.CHANGE, _("Recorded a visit")
    SAMPLE = "sample", Kind.CHANGE, _("Recorded an invitation to the clinic")
    CHOOSE = "choose version", Kind.CHANGE, _("Chose between two versions")
    ACCEPT = "accept", Kind.CHANGE, _("Accepted a held entry")
    MERGE = "merge", Kind.CHANGE, _("Merged two records")
    KEEP_APART = "keep apart", Kind.CHANGE, _("Recorded that two records are two people")
    MISTAKE = "mistake", Kind.CHANGE, _("Marked a record as entered by mistake")
    UNDO = "undo", Kind.CHANGE, _("Undid an entry")
    SYNC_STORE = "sync store", Kind.CHANGE, _("Sent a visit from a phone")
    RESCUE = "rescue", Kind.CHANGE, _("Took in a phone's rescue file")

    CHECK_IMPORT = "import check", Kind.CHANGE, _("Uploaded a file to import")
    START_IMPORT = "import start", Kind.CHANGE, _("Started an import")
    UNDO_IMPORT = "import undo", Kind.CHANGE, _("Undid an import")
    IMPORT_RECORD = "import record", Kind.CHANGE, _("Imported a record")
    CANCEL_TASK = "cancel task", Kind.CHANGE, _("Cancelled a task")
    UPLOAD_MODEL = "upload model", Kind.CHANGE, _("Uploaded a model")
    ACTIVATE_MODEL = "activate model", Kind.CHANGE, _("Activated a model")
    CALIBRATE = "calibrate", Kind.CHANGE, _("Started a calibration")
    SET_BASE_RATES = "set base rates", Kind.CHANGE, _("Changed a site's base rates")
    SET_SAMPLE = "set sample", Kind.CHANGE, _("Changed a site's accuracy sample")
    RESTORE = "restore", Kind.CHANGE, _("Restored a backup")

    SET_UP = "set up from a spreadsheet", Kind.CHANGE, _("Set up from a spreadsheet")
    ADD_SITE = "add site", Kind.CHANGE, _("Added a site")
    CHANGE_SITE = "change site", Kind.CHANGE, _("Changed a site")
    ADD_VILLAGE = "add village", Kind.CHANGE, _("Added a village")
    CHANGE_VILLAGE = "change village", Kind.CHANGE, _("Changed a village")
    ADD_FACILITY = "add facility", Kind.CHANGE, _("Added a facility")
    CHANGE_FACILITY = "change facility", Kind.CHANGE, _("Changed a facility")
    CHANGE_HELP_LINE = "change help line", Kind.CHANGE, _("Changed a help line")
    UPLOAD_WORDING = "upload wording", Kind.CHANGE, _("Made a draft of a language")
    DISCARD_WORDING = "discard wording", Kind.CHANGE, _("Discarded a draft of a language")
    PUBLISH_WORDING = "publish wording", Kind.CHANGE, _("Published a language")
    WITHDRAW_WORDING = "withdraw wording", Kind.CHANGE, _("Withdrew a language")
    ADD_ACCOUNT = "add account", Kind.CHANGE, _("Added an account")
    CHANGE_ACCOUNT = "change account", Kind.CHANGE, _("Changed an account")
    INVITE = "invite", Kind.CHANGE, _("Made a sign-in link")
    ACTIVATE = "activate", Kind.CHANGE, _("Activated an account")
    DEACTIVATE = "deactivate", Kind.CHANGE, _("Deactivated an account")
    REQUIRE_SECOND_FACTOR = "require second factor", Kind.CHANGE, _("Required a second factor")
    RESET_SECOND_FACTOR = "reset second factor", Kind.CHANGE, _("Reset an authenticator app")
    WITHDRAW_LINK = "withdraw link", Kind.CHANGE, _("Ended a family's link")
    REVOKE_PHONE = "revoke phone", Kind.CHANGE, _("Revoked a phone")

    ERASE = "erase", Kind.ERASE, _("Erased a person")
    SCRUB = "erase leftovers", Kind.ERASE, _("Cleared what erasures left in the database's file")

    SIGN_IN = "sign in", Kind.SIGN_IN, _("Signed in")
    SIGN_OUT = "sign out", Kind.SIGN_IN, _("Signed out")
    CHOOSE_PASSWORD = "choose password", Kind.SIGN_IN, _("Chose a password")
    ENROL_PHONE = "enrol phone", Kind.SIGN_IN, _("Signed in on a phone")

    REFUSED_PAGE = "refused", Kind.REFUSED, _("Was refused a page")
    UNKNOWN_CODE = "unknown code", Kind.REFUSED, _("Gave a slip's code that found nobody")
    REFUSED_SIGN_IN = "refused sign in", Kind.REFUSED, _("Gave a wrong username or password")
    REFUSED_SECOND_FACTOR = "refused second factor", Kind.REFUSED, _("Gave a wrong code")


def action_choices() -> list[tuple[str, Any]]:
    """A function, so that a new action needs no migration."""
    return [(action.value, action.label) for action in Action]
