"""The monthly report: exact for the programme, or with small counts hidden for publishing."""
