"""What a careful analyst would look at in a fit. `report.py` gathers it."""
