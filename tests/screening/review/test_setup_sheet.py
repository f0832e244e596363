from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from openpyxl import Workbook

from screening.records.models import Account, AuditEvent, Facility, Site, Village

pytestmark = pytest.mark.review

HEADER = "site,country,language,time_zone,village,facility,username,name,role"
CLEAN = f"""{HEADER}
North,IN,en,Asia/Kolkata,रामपुर,District Hospital,sita,सीता देवी,worker
North,,,,Lake,,ravi,,reviewer
South,GB,,Europe/London,Lake,,ravi,,
"""
AS_TYPED = """Our programme

Site;Country;Language;Time zone;Village;Facility;Username;Name;Role;Remarks
North ;India;English;asia/kolkata;रामपुर;District  Hospital;sita;सीता देवी;Health worker;new

-do-;;;;Lake;district hospital;ravi;;Reviewer
NORTH;;;;;;;;
South;uk;;Europe/London;Lake;;Ravi;;
"""
IN_HINDI = CLEAN.replace(HEADER, "साइट,देश,भाषा,टाइम ज़ोन,गाँव,स्वास्थ्य केंद्र,यूज़रनेम,नाम,भूमिका")
IN_HINDI = IN_HINDI.replace("reviewer", "समीक्षक").replace("IN", "भारत")


def workbook(text):
    book, file = Workbook(), BytesIO()
    for line in text.splitlines():
        book.active.append(line.split(","))
    book.save(file)
    return file.getvalue()


def upload(admin, content):
    return admin.post("/staff/sites/set-up/", {"file": SimpleUploadedFile("sheet", content)})


@pytest.mark.parametrize(
    "content",
    [CLEAN.encode(), AS_TYPED.encode("utf-16"), workbook(CLEAN), IN_HINDI.encode()],
    ids=["clean", "typed", "xlsx", "Hindi"],
)
def test_one_sheet_sets_up_everything_and_a_second_upload_adds_nothing(admin, content):
    assert upload(admin, content).url == "/staff/accounts/?state=invited"
    assert upload(admin, content).url == "/staff/sites/"
    assert list(Site.objects.values_list("name", "country", "language", "time_zone")) == [
        ("North", "IN", "en", "Asia/Kolkata"),
        ("South", "GB", "en", "Europe/London"),
    ]
    assert sorted(Village.objects.values_list("site__name", "name")) == [
        ("North", "Lake"),
        ("North", "रामपुर"),
        ("South", "Lake"),
    ]
    assert Facility.objects.get().name == "District Hospital"
    invited = admin.get("/staff/accounts/?state=invited").context["page"].rows
    assert [(str(each), each.role, each.sites.count()) for each in invited] == [
        ("ravi", "reviewer", 2),
        ("सीता देवी", "worker", 1),
    ]


@pytest.mark.parametrize(
    ("row", "column"),
    [
        (",,,,Hill,,,,", "site"),
        ("East,Narnia,en,Asia/Kolkata,,,,,", "country"),
        ("East,IN,xx,Asia/Kolkata,,,,,", "language"),
        ("East,IN,en,,,,,,", "time_zone"),
        ("North,US,,,,,,,", "country"),
        (f"North,,,,{'x' * 101},,,,", "village"),
        ("North,,,,,,two words,,", "username"),
        ("North,,,,,,,No Username,", "username"),
        ("North,,,,,,boss,,admin", "role"),
        ("North,,,,,,sita,,reviewer", "role"),
        ("North,,,,,,sita,Another Sita,", "name"),
    ],
)
def test_a_fault_is_named_by_row_and_column_and_nothing_is_added(admin, row, column):
    faults = upload(admin, (CLEAN + row).encode()).context["faults"]
    assert [(fault.row, fault.column) for fault in faults] == [(5, column)]
    assert (Site.objects.count(), Account.objects.count()) == (0, 1)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"place,name\nNorth,x", "no column called site"), (b"site\n" + b"x\n" * 5001, "5,000 rows")],
    ids=["no site", "too long"],
)
def test_an_unusable_file_says_why(admin, content, cause):
    assert cause in upload(admin, content).context["form"].errors["file"][0]


def test_the_example_sheet_is_accepted_as_it_is(admin):
    upload(admin, admin.get("/staff/sites/set-up/example.csv").content)
    assert (Village.objects.count(), Account.objects.count()) == (2, 4)


def test_an_old_sheet_says_to_whom_it_gives_a_site_back(admin):
    def said():
        return admin.get(upload(admin, CLEAN.encode()).url).text

    assert "already had an account" not in said() + said()
    ravi = Account.objects.get(username="ravi")
    ravi.sites.remove(Site.objects.get(name="South"))
    assert "ravi (South)" in said()
    assert AuditEvent.objects.filter(action="change account", subject=ravi.pk).count() == 1
