"""The line at the foot of each page and report that says where its wording came from."""

from django.utils.translation import gettext as _

from screening.languages.installed import active


def credit() -> str:
    """Empty for our own English."""
    language = active()
    if not language.edition:
        if not language.has_our_translation:
            return ""
        if language.ours_is_by_model:
            return _("This language is model-translated from English and has not been validated.")
        return _("This translation has not been validated.")
    if language.has_our_translation or language.has_our_english:
        sentences = [_("Part of this wording was reviewed by %s.") % language.reviewed_by]
    else:
        sentences = [_("This wording was reviewed by %s.") % language.reviewed_by]
    if language.upload_is_by_model:
        sentences.append(_("It was first model-translated."))
    if language.has_our_translation and language.ours_is_by_model:
        sentences.append(_("The rest is model-translated from English and has not been validated."))
    return " ".join(sentences)
