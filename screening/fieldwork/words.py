"""Everything that the field app says in its own words. Its scripts hold no text."""

from django.utils.translation import gettext_lazy as _

from questionnaires import as_data
from screening.records.models import Attempt, Person, Referral
from screening.records.models.people import Finding

# Stored with each person. Raise it whenever CONSENT changes.
CONSENT_VERSION = 1
CONSENT = _(
    "I would like to ask some questions about memory and health. Your name and answers are kept "
    "by this health programme and seen only by its staff, and by a doctor if we send you to one. "
    "You can say no, stop at any time, or ask us to erase them. Your care will not change."
)
CONSENTS = {"own": _("They agreed themselves"), "proxy": _("A relative or carer agreed for them")}

WITHDRAWN = _("This check does not count")

# Lines of today's list that only the phone knows of. The others are the pathway's steps.
TASKS = {
    "rejected": _("Not accepted: mend it"),
    "signed": _("The doctor has signed a finding"),
    "undone": _("The doctor's finding was withdrawn"),
    "note": _("A note from your supervisor"),
    "draft": _("Finish the check"),
}

# The answers that she records with one tap, by the kind of fact that each makes.
CHOICES = {
    "not_seen": dict(Attempt.Outcome.choices),
    "followed_up": dict(Referral.Outcome.choices),
    "finding": dict(Finding.choices),
    "left": {status: Person.Status(status).label for status in Person.LEFT},
}

LOCK = {
    "app": _("Home visits"),
    "sign_in": _("Sign in"),
    "sign_in_first": _("Sign in once with a network. After that, this app works without one."),
    "needs_network": _("This needs a network. Try again when you have one."),
    "needs_https": _("This address is not secure. Ask your admin for the one that starts https."),
    "sign_in_again": _("Find a network and try again. If that fails, sign in again."),
    "choose_pin": _("Choose a PIN"),
    "pin_hint": _("Six digits. It keeps your people private on this phone."),
    "pin": _("PIN"),
    "pin_again": _("The same PIN again"),
    "pin_six_digits": _("Enter six digits."),
    "pin_too_easy": _("That PIN is too easy to guess. Choose another."),
    "pins_differ": _("The two PINs are not the same."),
    "enter_pin": _("Enter your PIN"),
    "wrong_pin": _("That PIN is wrong. Tries left: %s."),
    "no_tries_left": _("Too many wrong PINs. Sign in with a network. Nothing is lost."),
    "who": _("Who is using the phone?"),
    "open": _("Open"),
    "forgot_pin": _("Forgot your PIN? Sign in again. Nothing is lost."),
    "someone_else": _("Someone else"),
    "lock": _("Lock"),
}

PEOPLE = {
    "today": _("Today"),
    "people": _("People"),
    "nothing_today": _("Nothing is due today."),
    "show_more": _("Show more (%s left)"),
    "this_month": _("This month"),
    "checks": _("Checks"),
    "referrals": _("Referrals"),
    "no_visit": _("No visit"),
    "why_no_visit": _("Why was there no visit?"),
    "search": _("Search by name, household, village, phone or referral code"),
    "found": _("Found: %s"),
    "register": _("Register a person"),
    "finish_registering": _("Finish registering"),
    "change_details": _("Change their details"),
    "name": _("Name"),
    "village": _("Village"),
    "outside_id": _("Health id (optional)"),
    "household": _("Household (optional)"),
    "phone": _("Phone (optional)"),
    "birth_date": _("Or their date of birth, if it is known"),
    "about_age": _("about %s years"),
    "exact_age": _("%s years"),
    "consent": _("Who agreed to this?"),
    "consent_words": CONSENT,
    "read_out": _("Read this out:"),
    "enter_name": _("Enter their name."),
    "bad_phone": _("Enter only the digits of the phone number."),
    "age_or_birth": _("The age and the date of birth disagree. Leave one empty."),
    "no_villages": _("No villages have reached this phone. Find a network, or ask your admin."),
    "save_again": _("If it is right, press Save again."),
    "maybe_known": _("Is this one of these people?"),
    "someone_new": _("No, this is someone else"),
    "save": _("Save"),
    "history": _("Checks so far"),
    "no_history": _("No checks yet."),
    "left": _("Moved away or died"),
    "will_leave": _("They will leave today's list. You can still find them, and undo this."),
    "has_left": _("They are not on today's list."),
    "move_waits": _(
        "Recorded as moved away, but they stay on your list until the urgent sign is answered. "
        "Try to reach the family."
    ),
    "moved_back": _("They have moved back"),
    "off_list": _("They are no longer on your list. Still tell the family this result."),
    "due_from": _("Due on %s"),
    "called": _("I have spoken to the family"),
    "read_it": _("I have read it"),
}

UNDOING = {
    "saved": _("Saved. %s"),
    "undo": _("Undo"),
    "redo": _("Put back"),
    "was_undone": _("Undone"),
    "undo_something": _("Undo a mistake"),
    "undo_hint": _("You can undo what you entered. For anything else, ask your supervisor."),
    "undo_after_sync": _("Older entries can be undone once this phone has reached the server."),
    "undo_this": _("Undo “%s”?"),
    "redo_this": _("Put back “%s”?"),
    "then_next": _("Their next step will then be:"),
    "then_nothing": _("They will then have no next step."),
    "answers_corrected": _("A check was corrected"),
    "wrong_person": _("This check was of someone else"),
    "whose_check": _("Whose check was it?"),
    "whose_check_hint": _("If they are not here, register them first."),
    "no_ones_check": _("No one's: take this check away"),
    "move_check_to": _("Move this check to %s?"),
    "slip_goes_too": _("Its referral will be undone. Refer the right person afterwards."),
    "move_check": _("Move the check"),
}

CHECKS = {
    "back": _("Back"),
    "stop_for_now": _("Stop for now"),
    "read_aloud": _("Read aloud"),
    "spoken_offline": _(
        "To keep it private, a result is read aloud only with no network. Turn on flight mode."
    ),
    "no_voice": _("The phone could not speak. Download this language's voice in its settings."),
    "continue": _("Continue"),
    "left_out": _("This question is left out"),
    "too_late": _("More than %s minutes have passed, so its answer would mean little."),
    "too_old": _("This check was begun on %s. They may have changed since then, so ask afresh."),
    "start_again": _("Start the check again"),
    "was": _("Before: %s"),
    "check_answers": _("Check the answers"),
    "see_result": _("See the result"),
    "discard_draft": _("Throw away these answers"),
    "confirm_discard": _("Throw this away? It cannot be brought back."),
    "leave_unchanged": _("Leave it as it was"),
    "say": _("Say to the family"),
    "next_step": _("Your next step"),
    "still_needs_doctor": _("Whatever this check says, they still need a doctor."),
    "tell_too": _("Tell them this too"),
    "why": _("Why this advice"),
    "figures": _("The figures"),
    "changed_by": _("%s corrected the answers."),
    "answers_are_right": _("I have checked: the answers are right"),
    "mismatch": _("%(what)s: this check has “%(check)s”, but their details say “%(details)s”."),
    "use_details": _("Score it again with their details"),
    "use_check": _("The check is right: correct their details"),
    "change_answers": _("See or change the answers"),
    "supervisor_note": _("Your supervisor says:"),
    "advice_changed": _("The family was told “%(told)s”. The advice is now “%(now)s”."),
    "told_them": _("I have told the family"),
    "pdf": _("Download the report (PDF)"),
    "pdf_later": _("The PDF report will be here once this visit is sent."),
    "done": _("Done"),
    "refer": _("Refer to a doctor"),
    "why_refer": _("Why do you want a doctor to see them?"),
    "give_reason": _("Give a reason, in a few words."),
    "already_referred": _("They already have a referral:"),
    "nearest_doctor": _("The nearest doctor"),
    "slip_closed": _("This referral is closed."),
    "model": _("Model"),
    "invitation": _(
        "Your name was drawn by chance, not because of your answers. We ask a few people to see "
        "the doctor, to learn whether our questions work well. You can say no, and nothing will "
        "change for you. Would you like to come?"
    ),
    "invitation_hint": _("Ask everyone in the same way, however well or unwell they seem."),
    "will_come": _("They will come"),
    "will_not_come": _("They do not want to come"),
    "no_need": _("No doctor is needed"),
    "no_need_hint": _("This ends the steps below. Your supervisor will see your name and reason."),
    "why_no_need": _("Why is no doctor needed?"),
    "facility": _("Where should they go?"),
    "due_on": _("By which day?"),
    "bad_day": _("Choose a day in the next 12 months."),
    "no_facilities": _("No facilities are set up. Send them to the nearest doctor."),
    "slip": _("Referral slip"),
    "copy_slip": _("Write this on paper for the family."),
    "code": _("Code"),
    "slip_urgent": _("Urgent: please see them now."),
    "slip_soon": _("Worse over weeks: please assess soon."),
    "slip_signs": _("A memory check found signs: please assess."),
    "slip_assess": _("Please assess memory and thinking."),
    "slip_review": _("Follow-up: please review."),
    "slip_orientation": _("Orientation: %(wrong)s wrong of %(asked)s"),
    "qr_code": _("A QR code for the doctor to scan"),
    "print": _("Print"),
    "from_the_slip": _("If the doctor handed back a slip, choose what is ticked on it."),
    "share": _("Send as a message"),
    "change_slip": _("Change the place or day"),
    "what_happened": _("What happened?"),
    "diagnosis": _("What did the doctor find?"),
    "not_known_yet": _("Not known yet"),
}

SENDING = {
    "waiting": _("Waiting to send: %s"),
    "this_phone": _("This phone"),
    "last_sync": _("Last reached the server: %s"),
    "send_now": _("Send now"),
    "sending": _("Sending…"),
    "unreachable": _("The server cannot be reached. Your visits are kept, and will be sent later."),
    "unknown_phone": _("The server does not know this phone. Tell your admin. Nothing is lost."),
    "switched_off": _(
        "Your account has changed, or this phone was switched off. Sign in again, or ask your "
        "admin. Visits that are waiting will still be sent."
    ),
    "rejected": _("Not accepted"),
    "mend": _("Mend it"),
    "send_again": _("Send again"),
    "leave_to_staff": _("Leave it to my supervisor"),
    "confirm_leave": _("It will leave this phone. Your supervisor keeps a copy."),
    "rescue": _("Save a rescue file"),
    "rescue_hint": _(
        "If this phone cannot send, save its waiting visits in a file and give it to your "
        "supervisor. Only the server can read it."
    ),
    "not_persistent": _(
        "This browser may clear waiting visits if the phone gets full. Add the app to the home "
        "screen, and send them soon or save a rescue file."
    ),
    "not_installed": _("Stay online: the app is not yet ready to work without a network."),
    "wrong_clock": _(
        "This phone's date or time looks wrong. Please set it. Visits are still kept."
    ),
    "language_needs_network": _(
        "This language is not on the phone yet. Find a network, open the app again and choose it."
    ),
    "not_saved": _("That was NOT saved. Free some space on the phone, then try again."),
    "failed": _("Something went wrong. What was saved is safe. Close the app and open it again."),
    "remove": _("Remove my records from this phone"),
    "confirm_remove": _("Sent visits stay on the server. Unfinished checks will be lost."),
}

# The same sentences as the site's, so that each is translated once.
SHARED = {
    "not_given": _("Not given"),
    "cmhg": _("%(value)s looks like cmHg, so it is read as %(mmhg)s mmHg."),
    "added": _("This is added to the box before it."),
    "impossible": _("The other answers make this %.1f, which is not possible."),
    "disagrees": _("The other answers make this %.1f. Correct one, or leave it empty."),
    "help_lines": _("Help lines"),
    "drivers": _("What raised and lowered it"),
}

WORDS = LOCK | PEOPLE | UNDOING | CHECKS | SENDING | SHARED | as_data.WORDS
