"""Invented names, each in several spellings."""

SAME = [
    ("Lakshmi", "Laxmi", "लक्ष्मी", "Smt. Laxmi Devi", "লক্ষ্মী"),
    ("Kamla", "Kamala", "Smt. Kamla", "कमला", "श्रीमती कमला बाई", "Kamla W/O Ram Lal"),
    ("शान्ति", "शांति", "Shanti", "Santhi"),
    ("चाँद", "चांद", "Chand"),
    ("José Pérez", "Jose Perez", "PEREZ, JOSE"),
    ("Ramkali", "Ram Kali", "Raam Kalee", "रामकली"),
    ("Ram Singh Yadav", "Yadav Ram Singh", "राम सिंह यादव", "Ramsingh Yadaw"),
    ("Sita", "Seeta", "Seetha", "सीता", "సీతా"),
    ("Vijay Kumar", "Bijay Kumar", "विजय कुमार", "Vijai Kr."),
    ("Devendra", "Devender", "देवेन्द्र", "देवेंद्र"),
    ("Ramesh", "रमेश", "Ramesh ji"),
    ("Kamal", "कमल"),
    ("Gita", "गीता"),
    ("Suresh", "सुरेश"),
    ("Amba", "अंबा", "अम्बा"),
    ("Razia Sultana", "Rajiya Sultana", "रज़िया सुल्ताना"),
    ("Person 1",),
    ("Person 11",),
]
