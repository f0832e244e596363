"""Telling Hindi from English, and reading a PDF's words and fonts."""

import io
import re

from pypdf import PdfReader

NAME = "श्रीमती लक्ष्मी त्रिपाठी"
# Names and abbreviations that Hindi leaves in Latin letters; then links and model versions.
STAYS_LATIN = re.compile(
    r"MemoryCheck|\b(English|PDF|BMI|SYS|REM|TIA|APOE4|B12|[cm]mHg|IQCODE|SVM|XGBoost"
    r"|CFAS II|Lee|Older Americans|API|CSV|XLSX|FHIR|DHIS2|JSON|MB|QR"
    r"|A\.\s+F\.\s+Jorm|Anatürk|http\S+|(memory|risk|future)-[\da-f]{8})\b",
    re.ASCII,
)


def english_in(text):
    return re.findall("[A-Za-z]+", STAYS_LATIN.sub("", text))


def hindi_in(text):
    return re.findall("[ऀ-ॿ]+", text)


def pdf_pages(pdf):
    return PdfReader(io.BytesIO(pdf)).pages


def pdf_fonts(pdf):
    """Each font's name, without the tag that marks it as a subset."""
    fonts = [font for page in pdf_pages(pdf) for font in page["/Resources"]["/Font"].values()]
    return {font["/BaseFont"].partition("+")[2] for font in fonts}
