"""How the spellings of one name differ. It is data, which phones get too."""

TITLES = [
    *("mr", "mrs", "ms", "miss", "dr", "prof", "sir", "late", "lt"),
    *(
        "shri",
        "sri",
        "shree",
        "sh",
        "smt",
        "shrimati",
        "srimati",
        "shreemati",
        "sushri",
        "ku",
        "km",
    ),
    *("thiru", "tmt", "pt", "pandit", "haji", "janab", "ji", "sr", "sra", "srta", "don", "dona"),
    *("श्री", "श्रीमती", "श्रीमति", "सुश्री", "कु", "डा", "डॉ", "स्व", "पं", "पंडित", "हाजी", "जी"),
]
# What follows is someone else's name: "wife of", "son of".
RELATION = r"\s(?:[wsdc] ?/ ?o|wife of|son of|daughter of|पत्नी|पुत्री|पुत्र)(?:[\s.:-].*)?$"
ABBREVIATIONS = {"mohd": "mohammad", "md": "mohammad", "pd": "prasad", "kr": "kumar"}

# Each list is applied in order to one word. The first comes before other scripts become Latin.
AS_WRITTEN = [
    ("chh?", "\N{DEVANAGARI LETTER CA}"),
    ("c(?=[eiy])", "s"),
    ("ck|c|q", "k"),
    ("x", "ks"),
    ("ez$", "es"),
    ("ao$", "av"),
    ("ज्ञ", "gy"),
    ("[ऋृ]", "ri"),
    # The sign for a nasal, in the scripts of northern and central India.
    ("[ंঁংਂੰંଂ]", "n"),
]
IN_LATIN = [
    ("ee", "i"),
    ("oo|ou", "u"),
    ("[vw]", "b"),
    ("z", "j"),
    ("f", "p"),
    ("ngh?$", "n"),
    ("er$", "ar"),
    # Hindi does not write the last vowel of Rajendra or Krishna.
    ("(?<=dr|tr|sn|hn)a$", ""),
    ("[ey]", "i"),
    ("o", "u"),
    ("(?<=.)h$", ""),
]
# Courtesy names, which a register adds or leaves out, apart or joined on. As IN_LATIN leaves them.
COURTESY = r"(?:^|(?<=...))(?:dibi|bai|bin|bahin|big[ua]?m|khatun|kumari|bibi)$"
# Hindi writes no short a, and typists disagree about every h. Then doubled letters become one.
SILENT = "[ah]"
NASAL = "m(?=[bp])"
VOWELS = "iu"
# From this many consonants on, one vowel may differ.
LONG_NAME = 5
MOST_WORDS = 5
