import shutil
import subprocess

from tests.support.hindi import pdf_fonts
from tests.support.journey import complete_memory_check
from tests.support.server import Server

ENGLISH = "These answers show changes that a doctor should look at."
GUJARATI = "આ જવાબોમાં એવા ફેરફાર દેખાય છે જે ડૉક્ટરને બતાવવા જોઈએ."


def test_a_language_takes_only_a_catalogue_and_a_font(checkout, tmp_path):
    """Gujarati, because Django itself has no catalogue for it, nor even its name."""
    subprocess.run([checkout / "scripts" / "translations", "gu"], check=True)
    catalogue = checkout / "locale" / "gu" / "LC_MESSAGES" / "django.po"
    entry = f'msgid "{ENGLISH}"\nmsgstr "%s"'
    catalogue.write_text(catalogue.read_text().replace(entry % "", entry % GUJARATI))
    for weight in ("regular", "bold"):
        find = ["fc-match", "--format=%{file}", f"Noto Sans Gujarati:{weight}"]
        shutil.copy(subprocess.check_output(find, text=True), checkout / "static" / "fonts")
    compile_all = [".venv/bin/pybabel", "compile", "--domain=django", "--directory=locale"]
    subprocess.run(compile_all, cwd=checkout, check=True)

    server = Server(tmp_path / "data", root=checkout, WEB_PROCESSES="1")
    with server:
        family = complete_memory_check(server.url, language="gu")
        assert GUJARATI in family.text
        assert "OwnNotoSansGujarati" in pdf_fonts(family.pdf())

        family.post({"language": "en", "next": family.link}, "/language/")
        assert ENGLISH in family.text and "ગુજરાતી</button>" in family.text

        pack = family.session.get(f"{server.url}/field/pack/gu").json()
        assert GUJARATI in str(pack)
