"""How the programme is going: the dashboard and the monthly report."""
