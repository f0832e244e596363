"""Django's admin, for editing sites, places and accounts. It holds no health data."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.decorators import method_decorator
from django.utils.translation import gettext_lazy as _

from screening.records import audit
from screening.records.actions import Action
from screening.records.models import Account, Facility, Site, Village
from screening.records.permissions import GRANTS, Reach
from screening.records.services import CHANGED_SINCE, ChangedMeanwhile
from screening.review.accounts.access_changes import ask_for_hand_over, end_sign_ins, withdraw_files
from screening.staff.stale import SeenForm


class ConsoleAdmin(admin.AdminSite):
    site_header = site_title = "MemoryCheck"
    index_title = _("Sites, places and accounts")
    site_url = "/staff/"
    enable_nav_sidebar = False

    def has_permission(self, request: HttpRequest) -> bool:
        return request.user.has_module_perms(Account._meta.app_label)

    def get_urls(self) -> list[Any]:
        """Without the views that would look up a record of any model."""
        unused = ("view_on_site", "autocomplete")
        return [url for url in super().get_urls() if getattr(url, "name", "") not in unused]

    @method_decorator(login_not_required)
    def login(self, request: HttpRequest, extra_context: Any = None) -> Any:
        """It has no form of its own, which would be a way round the second factor."""
        if request.user.is_authenticated and not self.has_permission(request):
            raise PermissionDenied
        return redirect_to_login(request.GET.get("next") or reverse("admin:index"))


site = ConsoleAdmin()
site.disable_action("delete_selected")


class NamedForm(SeenForm, forms.ModelForm):
    """Names that differ only in case or spacing would be taken for each other."""

    def refuse_taken(self, field: str, **within: Any) -> None:
        others = type(self.instance)._default_manager.filter(**within).exclude(pk=self.instance.pk)
        name = self.cleaned_data.get(field, "")
        if field in self.changed_data:
            for taken in others.values_list(field, flat=True):
                if taken.casefold().split() == name.casefold().split():
                    self.add_error(field, _("“%s” is already in use.") % taken)
                    return


class SiteForm(NamedForm):
    def clean(self) -> None:
        self.refuse_taken("name")
        if self.cleaned_data.get("dhis2_code"):  # Or one site's figures would replace another's.
            self.refuse_taken("dhis2_code")


class PlaceForm(NamedForm):
    def clean(self) -> None:
        self.refuse_taken("name", site=self.cleaned_data.get("site") or self.instance.site_id)


class AccountForm(NamedForm):
    def clean(self) -> None:
        self.refuse_taken("username")
        given = self.cleaned_data
        needs_a_site = "role" in given and GRANTS[given["role"]].reach is not Reach.EVERYONE
        if needs_a_site and given.get("is_active") and not given.get("sites"):
            self.add_error("sites", _("Tick at least one site, or they will see nobody."))
        elif needs_a_site and GRANTS[given["role"]].reach is Reach.OWN_FACILITIES:
            at_her_sites = [f.site in given.get("sites", ()) for f in given.get("facilities", ())]
            if given.get("is_active") and not (at_her_sites and all(at_her_sites)):
                self.add_error("facilities", _("Tick a clinician's facilities, and their sites."))


class Audited(admin.ModelAdmin):
    def save_form(self, request: HttpRequest, form: Any, change: bool) -> Any:
        if change and form.is_stale():
            raise ChangedMeanwhile
        return super().save_form(request, form, change)

    def change_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().change_view(request, *args, **kwargs)
        except ChangedMeanwhile:
            messages.error(request, CHANGED_SINCE)
            return redirect(request.get_full_path())

    def log_addition(self, request: Any, obj: Any, message: Any) -> Any:
        audit.log(request.user, Action[f"ADD_{self.opts.model_name}".upper()], obj.pk)
        return super().log_addition(request, obj, message)

    def log_change(self, request: Any, obj: Any, message: Any) -> Any:
        audit.log(request.user, Action[f"CHANGE_{self.opts.model_name}".upper()], obj.pk)
        return super().log_change(request, obj, message)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Screenings and the audit trail refer to these records for good."""
        return False


@admin.register(Site, site=site)
class SiteAdmin(Audited):
    form = SiteForm
    list_display = ["name", "country", "language", "time_zone"]


@admin.register(Village, Facility, site=site)
class PlaceAdmin(Audited):
    form = PlaceForm
    list_display = ["name", "site"]
    list_filter = ["site"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        """Moving a place would leave its people in another site's village."""
        return ["site"] if obj else []


@admin.register(Account, site=site)
class AccountAdmin(Audited):
    """It sets no password: each person chooses their own, through a one-time link."""

    form = AccountForm
    fields = ["username", "first_name", "last_name", "role", "sites", "facilities"]
    fields += ["needs_second_factor", "is_active", "seen"]
    list_display = ["username", "first_name", "role", "is_active"]
    list_filter = ["role", "sites"]

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        kwargs["widget"] = forms.CheckboxSelectMultiple
        return super().formfield_for_manytomany(db_field, request, **kwargs)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        """So that the last admin cannot lock everyone out."""
        return ["role", "is_active"] if obj == request.user else []

    def response_post_save_add(self, request: HttpRequest, obj: Account) -> Any:
        """On to where the new account gets its link."""
        return redirect(reverse("review:accounts", query={"state": "invited"}))

    def response_post_save_change(self, request: HttpRequest, obj: Account) -> Any:
        return redirect("review:accounts")

    def save_model(self, request: HttpRequest, obj: Account, form: Any, change: bool) -> None:
        if not change:
            obj.set_unusable_password()
        obj.is_superuser = obj.is_superuser and obj.role == Account.Role.ADMIN
        obj.save()

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if not change:
            return
        account, changed = Account.objects.filter(pk=form.instance.pk), set(form.changed_data)
        if changed & {"role", "is_active", "needs_second_factor"}:
            end_sign_ins(account)
        lost_sites = set(form.initial["sites"]) - set(form.cleaned_data["sites"])
        if lost_sites or changed & {"role", "is_active"}:
            withdraw_files(account)
            ask_for_hand_over(request, account)
