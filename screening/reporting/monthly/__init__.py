"""The monthly report, which is safe to pass on."""
