"""The bundled memory model with a calibration, or base rates, of its own."""

from modeling.catalogue import bundled, parse

RATES = {
    "source": "Invented Valley Survey, 2020",
    "female": [None, 5, 8, 12, 20, 30, 40],
    "male": [2, 4, 7, None, 18, 25, None],
}
MARGINS = {"intercept_margin": 0.3, "slope_margin": 0.1, "correlation": 0.4}


def local_model(intercept=None, slope=1, rates=None):
    terms = None if intercept is None else {"intercept": intercept, "slope": slope, **MARGINS}
    return parse("memory", bundled("memory").document | {"calibration": terms, "base_rates": rates})
